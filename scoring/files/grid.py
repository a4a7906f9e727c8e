"""A file as a header and rows of text, whichever way it was saved."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from scoring.arrays import Ints
from scoring.files.delimited import csv_rows
from scoring.files.header import Recogniser
from scoring.files.limits import size_fault
from scoring.files.problems import FileError, Problem, Problems
from scoring.files.source import Source
from scoring.files.text import clean, key, shown
from scoring.files.workbook import workbook_rows
from scoring.results import Progress, no_progress

_BATCH_CELLS = 20_000
_OLD_WORKBOOK = b"\xd0\xcf\x11\xe0"
_TOTALS = {"total", "totals", "grandtotal", "sum", "average", "mean", "median"}
_FIGURE = re.compile(r"-?[\d.,]+%?")


class Distinct(NamedTuple):
    """Cells, with each different text held once so that it is parsed once."""

    codes: Ints
    texts: list[str]

    @classmethod
    def of(cls, cells: np.ndarray) -> "Distinct":
        codes, texts = pd.factorize(cells)
        return cls(codes, texts.tolist())


@dataclass(frozen=True, eq=False)
class Grid:
    """`cells` has the data rows that are not empty, and `numbers` their place in the file.

    `delimiter` is "" for a workbook.
    """

    file: str
    header: list[str]
    header_number: int
    cells: np.ndarray
    numbers: Ints
    delimiter: str
    notes: list[str]

    def __len__(self) -> int:
        return len(self.cells)

    def label(self, column: int) -> str:
        return shown(self.header[column]) or f"number {column + 1}"

    def samples(self, column: int, most: int = 200) -> list[str]:
        """The first cells of a column that are not empty."""
        return list(islice(filter(None, self.cells[:, column]), most))

    def joined(self, columns: list[int], rows: Ints | slice) -> np.ndarray:
        """Cells such as a first and a last name, or a date and a clock time, as one text."""
        if len(columns) == 1:
            return self.cells[rows, columns[0]]
        cells = self.cells[:, columns][rows].tolist()
        return np.array([" ".join(row).strip() for row in cells], object)

    def problem(self, row: int | None, column: int | None, cause: str, option: str = "") -> Problem:
        """`row` counts data rows, and None means the header."""
        number = self.header_number if row is None else int(self.numbers[row])
        label = "" if column is None else self.label(column)
        return Problem(self.file, number, label, cause, option)


def read_grid(
    source: Source, encoding: str, recognise: Recogniser, progress: Progress = no_progress
) -> Grid:
    notes: list[str] = []
    if source.data.startswith(_OLD_WORKBOOK):
        cause = "The workbook is in the old XLS format, or has a password. Save it as XLSX or CSV."
        raise FileError.of(source.name, cause)
    if source.data.startswith(b"PK\x03\x04"):
        delimiter, lines = "", 0
        rows, position = workbook_rows(source, recognise, notes)
    else:
        encoding = encoding or source.encoding()
        if encoding == "cp1252":
            notes.append(f"{source.name} was read as Windows-1252 text.")
        rows, position, delimiter, lines = csv_rows(source.name, source.utf8(encoding), recognise)

    if any(cell.strip() for row in list(islice(rows, position)) for cell in row):
        notes.append(f"The header of {source.name} is row {position + 1}. Rows above were ignored.")
    header = [clean(cell) for cell in next(rows, [])]
    if not any(header):
        raise FileError.of(source.name, "The file is empty, or has no header near the top.")

    blocks, done = [], 0
    for block in _blocks(rows, len(header)):
        blocks.append(block)
        done += len(block[0])
        if fault := size_fault(done, len(header)):
            raise FileError.of(source.name, fault)
        progress("Reading", done, max(lines, done))
    progress("Reading", max(lines, done), max(lines, done))
    cells, filled, overfull = (np.concatenate(part) for part in zip(*blocks, strict=True))
    numbers = position + 2 + np.arange(len(cells))

    problems = Problems()
    cause = f"The row has more cells than the header. Put quotes around any with “{delimiter}”."
    problems.add_each(numbers[overfull], lambda number: Problem(source.name, number, "", cause))
    problems.check()
    kept = np.flatnonzero(filled)
    while len(kept) and _is_footer(cells[kept[-1]]):
        notes.append(f"Row {numbers[kept[-1]]} of {source.name} is a footer, and was ignored.")
        kept = kept[:-1]
    return Grid(source.name, header, position + 1, cells[kept], numbers[kept], delimiter, notes)


def _blocks(rows: Iterator[list[str]], width: int) -> Iterator[tuple[Any, ...]]:
    """Batches of clean cells, with which rows hold anything, and which hold too much."""
    size = max(_BATCH_CELLS // width, 1)
    while True:
        flat: list[str] = []
        overfull = []
        for row in islice(rows, size):
            if len(row) != width:
                if any(cell.strip() for cell in row[width:]):
                    overfull.append(len(flat) // width)
                row = list(islice(chain(row, [""] * width), width))
            flat += row
        codes, distinct = Distinct.of(np.array(flat, object))
        # Equal cells share one string, which is most of the memory saved.
        texts = np.array([clean(text) for text in distinct], object)
        codes = codes.reshape(-1, width)
        filled = texts.astype(bool)[codes].any(axis=1)
        yield texts[codes], filled, np.isin(np.arange(len(codes)), overfull)
        if len(codes) < size:
            return


def _is_footer(row: np.ndarray) -> bool:
    """A row of totals, or the end of a code block that was copied with the table."""
    label, *rest = filter(None, row)
    if not rest:
        return bool(label == "```")
    return key(label) in _TOTALS and all(_FIGURE.fullmatch(cell) for cell in rest)
