"""Rows of a CSV file, whatever separates its cells."""

import csv
import io
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from scoring.files.header import SEARCHED_ROWS, Recogniser, find_header
from scoring.files.problems import FileError

# On a tie the rarer character wins: a single column of titles may well hold commas.
_DELIMITERS = "\t;,"
_SAMPLE_BYTES = 6_000_000


def find_delimiter(data: bytes, recognise: Recogniser) -> tuple[str, int]:
    """The delimiter that makes the best header, and that header's position."""
    sample = data[:_SAMPLE_BYTES]
    trials = {delimiter: _try(sample, delimiter, recognise) for delimiter in _DELIMITERS}
    delimiter = max(trials, key=lambda each: trials[each][0])
    return delimiter, trials[delimiter][1]


def csv_rows(name: str, data: bytes, delimiter: str) -> Iterator[list[str]]:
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
