"""How a file was understood, for the terminal and the upload preview."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

import numpy as np

from scoring.files.text import shown

_EXAMPLES = 5
_TALLIES = {
    "skipped": "Skipped, with no answer",
    "moved": "Moved to the limits of 0.1% and 99.9%",
    "late": "Made at or after the close, so kept but not scored",
    "repeated": "Repeats from one person, where the latest stands",
}


class ColumnUse(NamedTuple):
    """`role` is as in `ReadOptions.columns`."""

    index: int  # type: ignore[assignment]
    header: str
    role: str
    sample: str


@dataclass(frozen=True)
class Tally:
    """How often something happened, and the first few rows where it did."""

    count: int = 0
    rows: list[int] = field(default_factory=list)

    @classmethod
    def of(cls, rows: np.ndarray) -> Self:
        return cls(len(rows), np.flatnonzero(np.bincount(rows))[:_EXAMPLES].tolist())

    def __str__(self) -> str:
        """
        >>> print(Tally.of(np.array([7, 3, 7])))
        3 (see rows 3, 7)
        """
        rows = ", ".join(map(str, self.rows))
        return f"{self.count:,} (see row{'s' * (len(self.rows) > 1)} {rows})"


@dataclass
class Summary:
    """`layout` is "log" or "sheet". `scale` is "percent", "probability", or "" if it is moot."""

    file: str
    layout: str
    columns: list[ColumnUse]
    scale: str = ""
    forecasts: int = 0
    entrants: int = 0
    skipped: Tally = field(default_factory=Tally)
    moved: Tally = field(default_factory=Tally)
    late: Tally = field(default_factory=Tally)
    repeated: Tally = field(default_factory=Tally)
    ignored_columns: list[str] = field(default_factory=list)
    questions_without_column: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def lines(self) -> list[str]:
        found = f"{counted(self.forecasts, 'forecast')} from {counted(self.entrants, 'entrant')}"
        lines = [f"Read {self.file} as a {self.layout}{f': {found}' if self.forecasts else ''}."]
        for role, label in (("name", "Names"), ("email", "Email addresses"), ("time", "Times")):
            headers = [column.header for column in self.columns if column.role == role]
            if headers and self.layout == "sheet":
                lines.append(f"{label} come from {listed(headers)}.")
        if self.scale:
            scales = {"percent": "percents (1 is 1%)", "probability": "probabilities (1 is 100%)"}
            lines.append(f"Numbers are {scales[self.scale]}.")
        for name, label in _TALLIES.items():
            if getattr(self, name).count:
                lines.append(f"{label}: {getattr(self, name)}.")
        if self.ignored_columns:
            lines.append(f"Ignored columns: {listed(self.ignored_columns)}.")
        if self.questions_without_column:
            lines.append(f"Questions with no column: {listed(self.questions_without_column)}.")
        return lines + self.notes


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def listed(texts: Sequence[str], most: int = 20) -> str:
    """
    >>> listed(["a", "b", "c"], most=2)
    '“a”, “b” and 1 more'
    """
    more = f" and {len(texts) - most:,} more" if len(texts) > most else ""
    return ", ".join(f"“{shown(text)}”" for text in texts[:most]) + more
