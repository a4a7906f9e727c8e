"""What is wrong with a file, and where."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from scoring.errors import InvalidInput
from scoring.files.summary import Summary

MAX_LISTED = 100


@dataclass(frozen=True)
class Problem:
    """`row` is as a spreadsheet numbers it, or None where the whole file is at fault.

    `option` names the field of `ReadOptions` that would settle the matter.
    """

    file: str
    row: int | None
    column: str
    cause: str
    option: str = ""

    def __str__(self) -> str:
        """
        >>> print(Problem("a.csv", 2, "value", "Too high."))
        a.csv, row 2, column “value”: Too high.
        """
        row = f", row {self.row}" if self.row else ""
        column = f", column “{self.column}”" if self.column else ""
        return f"{self.file}{row}{column}: {self.cause}"


class FileError(InvalidInput):
    """`problems` holds the first of `count`. `summary` is what was understood until then."""

    def __init__(self, problems: Sequence[Problem], count: int = 0) -> None:
        self.problems = sorted(problems, key=lambda problem: problem.row or 0)[:MAX_LISTED]
        self.count = max(count, len(problems))
        self.summary: Summary | None = None
        lines = [str(problem) for problem in self.problems]
        if self.count > len(lines):
            lines.append(f"…and {self.count - len(lines):,} more.")
        super().__init__("\n".join(lines))

    @classmethod
    def of(cls, file: str, cause: str, row: int | None = None, option: str = "") -> Self:
        return cls([Problem(file, row, "", cause, option)])


class Problems:
    """Gathers problems, so that one attempt reports many."""

    def __init__(self) -> None:
        self._listed: list[Problem] = []
        self._count = 0

    def __bool__(self) -> bool:
        return self._count > 0

    def add(self, problem: Problem) -> None:
        self._listed.append(problem)
        self._count += 1

    def add_each(self, items: np.ndarray, describe: Callable[[int], Problem]) -> None:
        """Count every item, but describe no more than can be listed."""
        self._listed += map(describe, items[:MAX_LISTED].tolist())
        self._count += len(items)

    def check(self) -> None:
        if self:
            raise FileError(self._listed, self._count)
