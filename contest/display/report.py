"""One entrant's results, question by question, beside other people's."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from contest.display.text import score_text, share_text
from scoring import QuestionType, Rule
from scoring.analysis import Cards
from scoring.arrays import Floats
from scoring.track_record import head_to_head


class Asked(Protocol):
    @property
    def pk(self) -> int: ...
    @property
    def categories(self) -> list[str]: ...
    @property
    def type(self) -> QuestionType: ...


@dataclass(frozen=True, slots=True)
class Cell:
    forecast: str
    peer: str
    score: str
    sign: str


@dataclass(frozen=True, slots=True)
class Line:
    """`cells` has an item per person, the report's subject first; None where they skipped."""

    question: Asked
    outcome: str
    weight: float
    cells: list[Cell | None]


class Report:
    """`counted` has (resolution, weight) for each of `questions`; `cards` an item per person."""

    def __init__(
        self,
        questions: Sequence[Asked],
        counted: Sequence[tuple[str, float]],
        cards: Sequence[Cards],
        rule: Rule,
    ) -> None:
        self.questions, self.counted, self.rule = questions, counted, rule
        self.weights = np.array([weight for _, weight in counted], float)
        ids = np.array([question.pk for question in questions], np.int64)
        self.score, self.peer, self.centre = (
            np.array([_aligned(each, getattr(each, column), ids) for each in cards])
            for column in ("score", "peer", "centre")
        )

    def lines(self, rows: Sequence[int]) -> list[Line]:
        return [self._line(row) for row in rows]

    def best(self) -> list[Line]:
        return self.lines([row for row in np.argsort(-self.peer[0])[:3] if self.peer[0, row] > 0])

    def worst(self) -> list[Line]:
        return self.lines([row for row in np.argsort(self.peer[0])[:3] if self.peer[0, row] < 0])

    def skipped(self) -> list[Asked]:
        return [self.questions[row] for row in np.flatnonzero(np.isnan(self.peer[0])).tolist()]

    def totals(self) -> list[str]:
        return self._totals(list(range(len(self.questions))))

    def by_category(self) -> list[tuple[str, int, list[str]]]:
        """The name, the number of questions, and each person's total under the contest's rule."""
        rows = defaultdict(list)
        for row, question in enumerate(self.questions):
            for name in question.categories:
                rows[name].append(row)
        return [(name, len(rows[name]), self._totals(rows[name])) for name in sorted(rows)]

    def duel(self, other: int) -> str:
        """How the subject compares with the person in that column, in a sentence."""
        result = head_to_head(self.score[0], self.score[other], self.weights, self.rule)
        if result is None:
            return ""
        difference, low, high = (
            score_text(each, self.rule.score)
            for each in (result.difference, result.low, result.high)
        )
        verdict = "more than luck would usually explain"
        if result.too_few:
            verdict = "too few questions to tell skill from luck"
        elif result.low <= 0 <= result.high:
            verdict = "luck could explain the gap"
        return (
            f"A difference of {difference} (90% interval {low} to {high}), and ahead in"
            f" {share_text(result.share_ahead)} of resamples: {verdict}."
        )

    def _totals(self, rows: list[int]) -> list[str]:
        scores, weights = self.score[:, rows], self.weights[rows]
        totals = np.nansum(scores * weights, axis=1)
        if self.rule.total == "mean":
            answered = ~np.isnan(scores) @ weights
            totals = totals / np.where(answered > 0, answered, np.nan)
        return [score_text(total, self.rule.score) for total in totals]

    def _line(self, row: int) -> Line:
        question, (resolution, weight) = self.questions[row], self.counted[row]
        columns = (each[:, row].tolist() for each in (self.centre, self.peer, self.score))
        cells = [
            None
            if math.isnan(peer)
            else Cell(
                forecast=question.type.describe_centre(centre),
                peer=score_text(peer),
                score=score_text(score, self.rule.score),
                sign="gain" if peer > 0 else "loss" if peer < 0 else "",
            )
            for centre, peer, score in zip(*columns, strict=True)
        ]
        return Line(question, question.type.describe_resolution(resolution), weight, cells)


def _aligned(cards: Cards, column: Floats, ids: np.ndarray) -> Floats:
    """A value for each question id, NaN where there is no card."""
    values = np.full(len(ids), np.nan)
    _, own, theirs = np.intersect1d(ids, cards.question, return_indices=True)
    values[own] = column[theirs]
    return values
