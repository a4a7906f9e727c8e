"""Ranking people across contests."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scoring.analysis import Cards
from scoring.arrays import Floats, Ints, Table
from scoring.leaderboard import places

LEAST_QUESTIONS = 10
# Everyone starts with this many questions scored 0, so a short lucky run counts for little.
PRIOR_QUESTIONS = 20


@dataclass(frozen=True, eq=False)
class PeerTotals(Table):
    """Unweighted, so that no organiser can make their own questions count for more."""

    forecaster: Ints
    total: Floats
    answered: Ints

    @classmethod
    def of(cls, cards: Cards, unranked: ArrayLike) -> "PeerTotals":
        totals = cls.add_up(cls(cards.forecaster, cards.peer, np.ones(len(cards), np.int64)))
        return totals.take(~np.isin(totals.forecaster, unranked))

    @classmethod
    def add_up(cls, rows: "PeerTotals") -> "PeerTotals":
        forecasters, index = np.unique(rows.forecaster, return_inverse=True)
        answered = np.bincount(index, rows.answered).astype(np.int64)
        return cls(forecasters, np.bincount(index, rows.total).astype(float), answered)


@dataclass(frozen=True, eq=False)
class Overall(Table):
    forecaster: Ints
    rank: Ints
    rating: Floats
    answered: Ints


def rank_overall(rows: PeerTotals) -> Overall:
    """By mean Peer score, shrunk towards 0, best first. A person may have several rows."""
    totals = PeerTotals.add_up(rows)
    totals = totals.take(totals.answered >= LEAST_QUESTIONS)
    rating = totals.total / (totals.answered + PRIOR_QUESTIONS)
    rank = places(rating, rating)[0]
    return Overall(totals.forecaster, rank, rating, totals.answered).take(
        rank.argsort(kind="stable")
    )
