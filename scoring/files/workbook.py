"""Rows of an XLSX file, as the text that a CSV file would hold."""

import zipfile
import zlib
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from itertools import islice
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, CellError

from scoring.errors import InvalidInput
from scoring.files.header import SEARCHED_ROWS, Recogniser, find_header
from scoring.files.package import Survey, inspect
from scoring.files.problems import FileError
from scoring.files.source import Source

_DAMAGED = "The file is damaged, or is not an XLSX workbook. Save it as XLSX or CSV."
# The standard library reports a damaged archive in all of these ways.
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    OSError,
    RuntimeError,
    StopIteration,
    CalamineError,
    ElementTree.ParseError,
    expat.ExpatError,
    LookupError,
    ValueError,
)


def workbook_rows(
    source: Source, recognise: Recogniser, notes: list[str]
) -> tuple[Iterator[list[str]], int]:
    """The rows of the visible sheet that has the best header, and that header's position."""
    try:
        copy, surveys = inspect(source.data)
        with CalamineWorkbook.from_filelike(copy) as book:
            sheets = [
                book.get_sheet_by_name(name, load_merged_cells=False)
                for name, survey in surveys.items()
                if survey.height
            ]
    except InvalidInput as error:
        raise FileError.of(source.name, str(error)) from None
    except _DAMAGE:
        raise FileError.of(source.name, _DAMAGED) from None
    headers = {
        sheet: find_header(
            list(islice(_rows(source, sheet, surveys[sheet.name]), SEARCHED_ROWS)), recognise
        )
        for sheet in sheets
        if sheet.height
    }
    if not headers:
        return iter(()), 0
    best = max(headers, key=lambda sheet: headers[sheet].recognised)
    if len(headers) > 1:
        notes.append(f"Of the sheets in {source.name}, only “{best.name}” was read.")
    if surveys[best.name].has_unworked_formulas:
        cause = "Some formulas have no saved result. Open the workbook and save it again."
        raise FileError.of(source.name, cause)
    return _rows(source, best, surveys[best.name]), headers[best].position


def _rows(source: Source, sheet: CalamineSheet, survey: Survey) -> Iterator[list[str]]:
    # Calamine starts at the first row, but at the first column that is in use.
    margin: list[Any] = [""] * (sheet.start or (0, 0))[1]
    spell = lru_cache(maxsize=10_000, typed=True)(_spell)
    for position, row in enumerate(_cells(source, sheet)):
        cells = margin + row
        texts = [cell.value if type(cell) is CellError else spell(cell) for cell in cells]
        for column in survey.percents.get(position, ()):
            if column < len(cells) and type(cells[column]) in (int, float):
                texts[column] = spell(cells[column], True)
        yield texts


def _cells(source: Source, sheet: CalamineSheet) -> Iterator[Any]:
    try:
        yield from sheet.iter_rows(preserve_errors=True)
    except BaseException as error:
        # An absurd date makes Rust panic, and that exception's class cannot be imported.
        if type(error).__name__ != "PanicException":
            raise
        raise FileError.of(source.name, _DAMAGED) from None


def _spell(cell: object, as_percent: bool = False) -> str:
    """
    >>> _spell(7.0), _spell(0.07, as_percent=True), _spell(True)
    ('7', '7%', 'True')
    """
    if as_percent:
        return f"{Decimal(str(cell)).scaleb(2):f}%"
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    return str(cell).replace("\0", "")
