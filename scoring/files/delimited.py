"""Rows of a CSV file, whatever separates its cells."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from scoring.files.header import SEARCHED_ROWS, Recogniser, find_header
from scoring.files.limits import MAX_CELLS, TOO_MANY_CELLS, size_fault
from scoring.files.problems import FileError

# On a tie the rarer character wins: a single column of titles may well hold commas.
_DELIMITERS = "\t;,"
_LINE_END = re.compile(rb"[\r\n]")
_SAMPLE_BYTES = 6_000_000


def csv_rows(
    name: str, data: bytes, recognise: Recogniser
) -> tuple[Iterator[list[str]], int, str, int]:
    """The rows, the header's position, the delimiter that gave the best header, and the lines."""
    # A spreadsheet may save a million empty rows below the data.
    if end := _LINE_END.search(data, len(data.rstrip(b",;\t\r\n "))):
        data = data[: end.start()]
    lines = 1 + (data.count(b"\n") or data.count(b"\r"))
    if fault := size_fault(lines, 1):
        raise FileError.of(name, fault)
    trials = {each: _try(data[:_SAMPLE_BYTES], each, recognise) for each in _DELIMITERS}
    delimiter = max(trials, key=lambda each: trials[each][0])
    if data.count(delimiter.encode()) > MAX_CELLS:
        raise FileError.of(name, TOO_MANY_CELLS)
    return _rows(name, data, delimiter), trials[delimiter][1], delimiter, lines


def _rows(name: str, data: bytes, delimiter: str) -> Iterator[list[str]]:
    number = 0
    try:
        # Strict, because otherwise one stray quotation mark swallows the rows after it.
        for row in _reader(data, delimiter, strict=True):
            number += 1
            yield row
    except csv.Error as error:
        cause = "A cell starts with a quotation mark but does not end with one."
        if "limit" in str(error):
            cause = f"A cell is over {csv.field_size_limit():,} characters long, or its "
            cause += "quotation mark is never closed."
        raise FileError.of(name, cause, number + 1) from None


def _reader(data: bytes, delimiter: str, strict: bool) -> Iterator[list[str]]:
    lines = io.TextIOWrapper(io.BytesIO(data), "utf-8", errors="ignore", newline="")
    return csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=strict)


def _try(sample: bytes, delimiter: str, recognise: Recogniser) -> tuple[tuple[float, ...], int]:
    rows: list[list[str]] = []
    with suppress(csv.Error):
        rows.extend(islice(_reader(sample, delimiter, strict=False), SEARCHED_ROWS))
    header = find_header(rows, recognise)
    width, *widths = [len(row) for row in rows[header.position :] if any(row)] or [0]
    agreement = widths.count(width) / len(widths) if widths else 1
    return (header.recognised, width > 1 and agreement >= 0.5, agreement), header.position
