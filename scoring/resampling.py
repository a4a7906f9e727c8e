"""How much of a result is luck: draw the questions again, with replacement, and look again.

All of it assumes that questions are independent. Seeds are fixed, so figures repeat.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Floats, Ints, Table, ratio
from scoring.leaderboard import TIE, ScoredQuestion, Standings
from scoring.rule import Rule

RESAMPLES = 1000
SEED = 2023
_BATCH = 50


@dataclass(frozen=True, eq=False)
class RankRanges(Table):
    """For each ranked entrant, by number: the 5th and 95th percentile of rank, and wins."""

    forecaster: Ints
    low: Ints
    high: Ints
    first_share: Floats

    @classmethod
    def none(cls) -> "RankRanges":
        nobody = np.empty(0, np.int64)
        return cls(nobody, nobody, nobody, np.empty(0))

    def rows_of(self, forecasters: Ints) -> Ints:
        """Which row each forecaster is in, or -1."""
        found = np.isin(forecasters, self.forecaster)
        return np.where(found, np.searchsorted(self.forecaster, forecasters), -1)


def draws(size: int, resamples: int = RESAMPLES) -> Iterator[Floats]:
    """Batches of resamples, each a row of how many times each of `size` items was drawn."""
    random = np.random.default_rng(SEED)
    for _ in range(resamples // _BATCH):
        picks = random.integers(size, size=(_BATCH, size)) + size * np.arange(_BATCH)[:, None]
        counts = np.bincount(picks.ravel(), minlength=_BATCH * size)
        yield counts.reshape(_BATCH, size).astype(float)


def rank_ranges(
    questions: Sequence[ScoredQuestion], standings: Standings, rule: Rule
) -> RankRanges:
    ranked = np.sort(standings.forecaster[standings.rank > 0])
    if not len(ranked):
        return RankRanges.none()
    # Single precision would break ties, so this is as large as questions times entrants.
    points = np.zeros((len(questions), len(ranked)))
    weights = np.zeros_like(points) if rule.total == "mean" else None
    for row, question in enumerate(questions):
        scores = question.scores
        counted = np.isin(scores.forecaster, ranked)
        columns = np.searchsorted(ranked, scores.forecaster[counted])
        points[row, columns] = question.weight * scores.named(rule.score)[counted]
        if weights is not None:
            weights[row, columns] = question.weight

    batches = []
    for counts in draws(len(questions)):
        totals = counts @ points if weights is None else ratio(counts @ points, counts @ weights)
        batches.append(_ranks(totals if rule.lowest_wins else -totals))
    ranks = np.concatenate(batches).T.copy()
    ranks.sort(axis=1)
    return RankRanges(
        forecaster=ranked,
        low=ranks[:, RESAMPLES // 20].astype(np.int64),
        high=ranks[:, -1 - RESAMPLES // 20].astype(np.int64),
        first_share=(ranks == 1).mean(axis=1),
    )


def _ranks(costs: Floats) -> np.ndarray:
    """Each row's ranks, lowest cost first. Ties share one, and NaN comes last."""
    costs = np.nan_to_num(costs, nan=1e300)
    order = costs.argsort(axis=1)
    steps_up = np.diff(np.take_along_axis(costs, order, axis=1), prepend=-np.inf) > TIE
    in_order = np.maximum.accumulate(
        steps_up * np.arange(1, costs.shape[1] + 1, dtype="i4"), axis=1
    )
    ranks = np.empty_like(in_order)
    np.put_along_axis(ranks, order, in_order, axis=1)
    return ranks
