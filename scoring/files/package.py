"""Look inside an XLSX file before calamine does.

Calamine allocates a sheet's whole rectangle at once, and ends the process if it cannot. Nor does
it say which cells are formatted as percents, though that tells 80% from 0.8.
"""

import io
import re
import zipfile
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cache
from itertools import islice, pairwise
from xml.etree import ElementTree
from xml.parsers import expat

from scoring.errors import InvalidInput
from scoring.files.limits import MAX_CELLS, MAX_UNPACKED_BYTES, size_fault

_BUILT_IN_PERCENTS = {"9", "10"}
_LITERALS = re.compile(r'"[^"]*"|[\\_*].')
# Calamine reserves room for as many strings as this claims.
_STRING_COUNT = re.compile(rb"uniqueCount(?=\s*=\s*[\"'][^\"']{8})")
_STRING = re.compile(rb"<(?:[\w.-]{1,30}:)?si[\s/>]")
# What libraries write for a formula that no spreadsheet has worked out yet.
_UNWORKED = re.compile(rb'(?<!t="str")><f>[^<]*</f>(?:<v ?/>|<v></v>)?</c>')
_STRINGS = "xl/sharedstrings.xml"
_INDEXES = ("_rels/.rels", "xl/workbook.xml", "xl/_rels/workbook.xml.rels", "xl/styles.xml")
_MAX_INDEX_BYTES = 30_000_000
_MAX_STRINGS = 5_000_000
_TOO_LARGE = (
    f"The workbook unpacks to more than {MAX_UNPACKED_BYTES // 10**6} MB, which is the limit."
)


@dataclass
class Survey:
    """`percents` has the percent-formatted cells, as columns by row, counted from 0.

    `text_bytes` counts a shared string once for each cell that uses it.
    """

    height: int = 0
    width: int = 0
    text_bytes: int = 0
    has_unworked_formulas: bool = False
    percents: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))


def inspect(data: bytes) -> tuple[io.BytesIO, dict[str, Survey]]:
    """A copy of the workbook with only the parts that were checked, and a survey of each sheet."""
    parts = _unpack(data)
    parts[_STRINGS] = _STRING_COUNT.sub(b"unused", parts.get(_STRINGS, b"<sst></sst>"), count=1)
    styles, string_sizes = _percent_styles(parts), _string_sizes(parts[_STRINGS])
    links = _tree(parts, "xl/_rels/workbook.xml.rels")
    paths = {link.get("Id"): link.get("Target", "").lower() for link in links}
    surveys, kept = {}, {*_INDEXES, _STRINGS}
    cells = text_bytes = 0
    for sheet in _tree(parts, "xl/workbook.xml").iterfind(".//{*}sheet"):
        link = next(value for name, value in sheet.items() if name.endswith("}id"))
        path = "xl/" + paths[link].lstrip("/").removeprefix("xl/")
        if sheet.get("state", "visible") != "visible" or path in kept:
            continue
        kept.add(path)
        survey = surveys[sheet.attrib["name"]] = _survey(parts[path], styles, string_sizes)
        cells += survey.height * survey.width
        text_bytes += survey.text_bytes
        if cells > MAX_CELLS or text_bytes > MAX_UNPACKED_BYTES:
            raise InvalidInput(_TOO_LARGE)
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as archive:
        for path in kept & parts.keys():
            archive.writestr(path.replace("sharedstrings", "sharedStrings"), parts.pop(path))
    copy.seek(0)
    return copy, surveys


def _unpack(data: bytes) -> dict[str, bytes]:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
            raise InvalidInput(_TOO_LARGE)
        parts = {}
        for member in members:
            if member.filename.lower().endswith((".xml", ".rels")):
                # Asking for the stated size keeps a member that lies about it from unpacking.
                with archive.open(member) as part:
                    parts[member.filename.lower().replace("\\", "/")] = part.read(member.file_size)
        return parts


def _tree(parts: dict[str, bytes], path: str) -> ElementTree.Element:
    if len(parts[path]) > _MAX_INDEX_BYTES:
        raise InvalidInput("The workbook has too many styles or sheets. Save it as CSV.")
    return ElementTree.fromstring(parts[path])


def _percent_styles(parts: dict[str, bytes]) -> set[str]:
    if "xl/styles.xml" not in parts:
        return set()
    styles = _tree(parts, "xl/styles.xml")
    formats = _BUILT_IN_PERCENTS | {
        each.attrib["numFmtId"]
        for each in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in _LITERALS.sub("", each.get("formatCode", ""))
    }
    cell_styles = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return {str(number) for number, style in cell_styles if style.get("numFmtId") in formats}


def _string_sizes(xml: bytes) -> list[int]:
    starts = [match.start() for match in islice(_STRING.finditer(xml), _MAX_STRINGS + 1)]
    if len(starts) > _MAX_STRINGS:
        raise InvalidInput(_TOO_LARGE)
    return [end - start for start, end in pairwise([*starts, len(xml)])]


def _survey(xml: bytes, percent_styles: set[str], string_sizes: list[int]) -> Survey:
    survey = Survey(has_unworked_formulas=b"<f>" in xml and bool(_UNWORKED.search(xml)))
    column_number = cache(_column_number)
    row = column = 0
    cell: dict[str, str] = {}

    def count_string(index: str) -> None:
        if index.strip().isdecimal():
            survey.text_bytes += string_sizes[int(index)]

    def start(tag: str, attributes: dict[str, str]) -> None:
        nonlocal row, column, cell
        if ":" in tag:
            tag = tag.partition(":")[2]
        if tag == "c":
            if reference := attributes.get("r"):
                letters = reference.rstrip("0123456789")
                row, column = int(reference[len(letters) :]), column_number(letters)
            else:
                column += 1
            cell = attributes
            parser.CharacterDataHandler = count_string if cell.get("t") == "s" else None
        elif tag in ("v", "is"):
            if row > survey.height or column > survey.width:
                survey.height, survey.width = max(row, survey.height), max(column, survey.width)
                if fault := size_fault(survey.height, survey.width):
                    raise InvalidInput(fault)
            if cell.get("s", "0") in percent_styles:
                survey.percents[row - 1].append(column - 1)
        elif tag == "row":
            row, column = int(attributes.get("r", row + 1)), 0

    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = start
    parser.Parse(xml, True)
    return survey


def _column_number(letters: str) -> int:
    """
    >>> _column_number("A"), _column_number("AB")
    (1, 28)
    """
    if not re.fullmatch("[A-Za-z]{1,6}", letters):
        raise ValueError(letters)
    return sum((int(letter, 36) - 9) * 26**place for place, letter in enumerate(letters[::-1]))
