"""Totals, ranks and percentiles."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scoring.arrays import Floats, Ints, Table, ratio
from scoring.prizes import share_prizes
from scoring.rule import Rule
from scoring.scores import Scores

TIE = 1e-9


@dataclass(frozen=True, eq=False)
class ScoredQuestion:
    weight: float
    ranged: bool
    scores: Scores


@dataclass(frozen=True, eq=False)
class Standings(Table):
    """A row for everyone with a score, best first.

    `rank` is 0 for the unranked. `place` is the rank that a row has, or would have had.
    `percentile` runs from 0 to 100. `brier` is the mean over questions that are not ranged.
    """

    forecaster: Ints
    rank: Ints
    place: Ints
    total: Floats
    answered: Ints
    coverage: Floats
    percentile: Floats
    brier: Floats
    prize_share: Floats
    prize_cents: Ints

    def of(self, forecaster: int) -> int | None:
        """Which row a forecaster is in."""
        rows = np.flatnonzero(self.forecaster == forecaster)
        return int(rows[0]) if len(rows) else None


def rank_forecasters(
    questions: Sequence[ScoredQuestion], rule: Rule, unranked: ArrayLike = ()
) -> Standings:
    """Rank by `rule`. `questions` is every scored question, answered or not."""
    scores = Scores.stack([Scores.none(), *(question.scores for question in questions)])
    sizes = [len(question.scores) for question in questions]
    weight = np.repeat(np.array([question.weight for question in questions], float), sizes)
    has_brier = np.repeat(np.array([not question.ranged for question in questions], bool), sizes)
    forecasters, rows = np.unique(scores.forecaster, return_inverse=True)

    def add_up(values: np.ndarray) -> Floats:
        return np.bincount(rows, values).astype(float)

    total = add_up(weight * scores.named(rule.score))
    if rule.total == "mean":
        total = ratio(total, add_up(weight))
    answered = np.bincount(rows)
    is_ranked = (
        (forecasters >= 0)
        & (answered >= rule.min_answers)
        & ~np.isin(forecasters, unranked)
        & ~np.isnan(total)
    )
    merit = np.nan_to_num(-total if rule.lowest_wins else total, nan=-np.inf)
    place, percentile = places(merit, merit[is_ranked])
    rank = place * is_ranked
    share, cents = share_prizes(total, rank, rule)
    standings = Standings(
        forecaster=forecasters,
        rank=rank,
        place=place,
        total=total,
        answered=answered,
        coverage=ratio(add_up(weight * scores.coverage), sum(q.weight for q in questions)),
        percentile=percentile,
        brier=ratio(add_up(scores.error * has_brier), add_up(has_brier)),
        prize_share=share,
        prize_cents=cents,
    )
    # Rounding keeps tied rows in order of number, whatever noise lies between their totals.
    return standings.take(np.lexsort((forecasters, -merit.round(8), place)))


def places(merit: Floats, rivals: Floats) -> tuple[Ints, Floats]:
    """Each merit's rank among `rivals` (higher is better), and the percent of them who did worse.

    >>> totals = np.array([9.0, 5, 5, 1])
    >>> [column.tolist() for column in places(totals, totals)]
    [[1, 2, 2, 4], [75.0, 25.0, 25.0, 0.0]]
    """
    ordered = np.sort(rivals)
    better = len(ordered) - np.searchsorted(ordered, merit + TIE, side="right")
    worse = np.searchsorted(ordered, merit - TIE, side="left")
    return better + 1, ratio(100.0 * worse, len(ordered))
