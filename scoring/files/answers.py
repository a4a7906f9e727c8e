"""Logs and sheets as one list of answers, and each question's share of it as valid forecasts."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Bools, Floats, Ints, Table
from scoring.files.columns import Columns
from scoring.files.grid import Distinct, Grid
from scoring.files.limits import MAX_FORECASTS, MAX_NUMBERS
from scoring.files.matching import QuestionIndex
from scoring.files.problems import FileError, Problem, Problems
from scoring.files.scale import decide_scale
from scoring.files.summary import Tally, counted
from scoring.files.text import shown
from scoring.files.values import (
    NUMBERS,
    SKIP,
    UNREADABLE,
    from_percent,
    move_to_limits,
    parse_values,
)
from scoring.question import Question


@dataclass(frozen=True, eq=False)
class Places(Table):
    """For each answer: its cell in the grid, its question, and which distinct text it holds."""

    row: Ints
    column: Ints
    question: Ints
    text: Ints


class Answers:
    """`places` has every cell that is not a skip, in the order of the file."""

    def __init__(
        self,
        grid: Grid,
        columns: Columns,
        questions: Sequence[Question],
        index: QuestionIndex,
        problems: Problems,
    ) -> None:
        self._grid, self._questions, self._problems = grid, questions, problems
        by_column = {} if columns.is_log else columns.answers()
        used = np.array(list(by_column) or columns.having("value"))
        codes, self._texts = Distinct.of(grid.cells[:, used].ravel())
        self._values = parse_values(self._texts)
        codes = codes.reshape(len(grid), len(used))
        given = (self._values.kind != SKIP)[codes]
        if given.sum() > MAX_FORECASTS:
            cause = f"The file has more than {MAX_FORECASTS:,} forecasts, which is the limit."
            raise FileError.of(grid.file, cause)
        with_skips = grid.numbers[~given.all(axis=1)]
        self.skipped = Tally(int((~given).sum()), Tally.of(with_skips).rows)
        rows, across = given.nonzero()
        if columns.is_log:
            question = self._look_up(rows, columns.having("question")[0], index)
        else:
            question = np.array(list(by_column.values()))[across]
        self.places = Places(rows, used[across], question, codes[given]).take(question >= 0)
        self._widths = np.array([each.type.width for each in questions], np.int64)
        if self._widths[self.places.question].sum() > MAX_NUMBERS:
            cause = f"The forecasts hold more than {MAX_NUMBERS:,} numbers, which is the limit."
            raise FileError.of(grid.file, cause)
        self._readable = self._check_spelling()

    def choose_scale(self, chosen: str, people: Ints) -> str | None:
        """None where the file cannot tell, and "" where it makes no difference."""
        text = self.places.text
        is_ranged = np.array([each.type.ranged for each in self._questions], bool)
        scaled = self._readable & ~is_ranged[self.places.question]
        items = np.flatnonzero(scaled & ~self._values.has_percent[text])
        if chosen or not len(items):
            return chosen
        signed = int(scaled.sum()) - len(items)
        verdict = decide_scale(self._values.telling()[text[items]], people[items], signed)
        self._problems.add_each(
            items[verdict.doubted], lambda item: self._problem(item, f" {verdict.cause}", "scale")
        )
        return None if len(verdict.doubted) else verdict.scale

    def by_question(self) -> list[Ints]:
        question = self.places.question
        sizes = np.bincount(question, minlength=len(self._questions))
        return np.split(np.argsort(question, kind="stable"), sizes.cumsum())[:-1]

    def forecasts(self, question: Question, items: Ints, scale: str) -> tuple[Floats, Bools]:
        """A row for each item, of NaN for a withdrawal, and which were moved to a limit."""
        kind = question.type
        readable = self._readable[items]
        numeric = items[readable]
        texts = self.places.text[numeric]
        numbers = self._values.matrix(texts, kind.width)
        percents = self._values.has_percent[texts] | (scale == "percent" and not kind.ranged)
        numbers[percents] = from_percent(numbers[percents])
        values, moved = np.full((len(items), kind.width), np.nan), np.zeros(len(items), bool)
        moved[readable] = move_to_limits(kind, numbers)
        values[readable] = numbers
        faults = kind.faults(numbers)
        self._problems.add_each(
            np.array(sorted(faults), np.int64),
            lambda at: self._problem(numeric[at], f" is not a valid forecast. {faults[at]}"),
        )
        return values, moved

    def _problem(self, item: int, cause: str, option: str = "") -> Problem:
        places = self.places
        cause = f"“{shown(self._texts[places.text[item]])}”{cause}"
        return self._grid.problem(places.row[item], places.column[item], cause, option)

    def _look_up(self, rows: Ints, column: int, index: QuestionIndex) -> Ints:
        """The question that each row of a log names, or -1."""
        codes, texts = Distinct.of(self._grid.cells[rows, column])
        matches = [index.named(text) for text in texts]
        question = np.array([each[0] if len(each) == 1 else -1 for each in matches], np.int64)

        def describe(at: int) -> Problem:
            text, count = shown(texts[codes[at]]), len(matches[codes[at]]) or "none"
            cause = f"“{text}” is the id or title of {count} of the questions."
            return self._grid.problem(
                rows[at], column, cause if text else "The question is missing."
            )

        self._problems.add_each(np.flatnonzero(question[codes] < 0), describe)
        return question[codes]

    def _check_spelling(self) -> Bools:
        """Which answers hold as many numbers as their question takes."""
        kind, size = self._values.kind[self.places.text], self._values.size[self.places.text]
        width = self._widths[self.places.question]
        readable = (kind == NUMBERS) & (size == width)

        def describe(item: int) -> Problem:
            if width[item] == 1:
                return self._problem(item, " is not a probability such as 0.8 or 80%.")
            wanted = counted(int(width[item]), "number")
            return self._problem(item, f" is not the {wanted}, separated by “|”, that are needed.")

        faulty = (kind == UNREADABLE) | ((kind == NUMBERS) & ~readable)
        self._problems.add_each(np.flatnonzero(faulty), describe)
        return readable
