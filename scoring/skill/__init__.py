"""The Skill Prediction: forecasts pooled and extremised."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from scoring.arrays import Floats, Ints
from scoring.question import Question
from scoring.timeline import Series, Timeline
from scoring.types import LOWEST


@dataclass(frozen=True, eq=False)
class SkillModel:
    """Every field is an array. Row i + 1 of `coefficients` holds after `time[i]`."""

    time: Ints
    coefficients: Floats

    @classmethod
    def prior(cls) -> Self:
        return cls(np.empty(0, np.int64), np.array([[1.5]]))


def learn_skill(timelines: Sequence[tuple[Question, Timeline]]) -> SkillModel:
    return SkillModel.prior()


def skill_history(
    question: Question, timeline: Timeline, model: SkillModel, instants: Ints | None = None
) -> Series:
    """The Skill Prediction at `instants`, or at every change. NaN while no forecast stands."""
    kind, peers = question.type, timeline.peers()
    if instants is None:
        instants = peers.changes()
        instants = instants[instants < question.actual_close]
    terms = peers.values if kind.ranged else np.log(kind.probabilities(peers.values))
    steps = np.zeros((len(instants) + 1, terms.shape[1]))
    np.add.at(steps, np.searchsorted(instants, peers.start), terms)
    np.subtract.at(steps, np.searchsorted(instants, peers.end), terms)
    counts = peers.count_at(instants)[:, None]
    pooled = steps.cumsum(axis=0)[:-1] / np.maximum(counts, 1)
    if not kind.ranged:
        odds = np.exp(model.coefficients[0, 0] * pooled)
        shares = odds / odds.sum(axis=1, keepdims=True)
        pooled = kind.from_probabilities(LOWEST + (1 - LOWEST * shares.shape[1]) * shares)
    return Series(instants, np.where(counts > 0, pooled, np.nan))
