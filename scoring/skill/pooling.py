"""The weighted mean of the forecasts that stand at each instant."""

from dataclasses import dataclass

import numpy as np

from scoring.arrays import Floats, Ints
from scoring.question import Question
from scoring.skill.model import SkillModel
from scoring.skill.scales import scale_of
from scoring.timeline import Timeline
from scoring.times import DAY

PERIODS = 8
ARRIVAL_POWER = 0.25
_HOUR = DAY // 24
_CELLS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Pool:
    """A row for each instant at which a forecast stands; `rows` says which instants those are."""

    rows: Ints
    mean: Floats
    context: Floats


def review_times(question: Question) -> Ints:
    """Where the equal periods of the scheduled time meet. The actual close would be a peek."""
    length = question.close_time - question.open_time
    return question.open_time + np.arange(1, PERIODS) * length // PERIODS


def pool_at(question: Question, peers: Timeline, model: SkillModel, instants: Ints) -> Pool:
    """`instants` must be in order."""
    scale = scale_of(question.type)
    counts = peers.count_at(instants)
    occupied = counts.nonzero()[0]
    instants, reviews = instants[occupied], review_times(question)

    rows, start, end = _cut_at_reviews(peers, reviews, model)
    hours = (peers.start - question.open_time) / _HOUR
    earlier = peers.start.searchsorted(peers.start)
    recency = (1 + hours) ** scale.recency_power * (1 + earlier) ** ARRIVAL_POWER
    weights = recency[rows] * model.weights_at(peers.forecaster[rows], start)
    terms = np.vstack([np.ones(len(peers)), scale.terms(peers.values).T])
    joins, leaves = instants.searchsorted(start), instants.searchsorted(end)
    sums = np.empty((len(terms), len(instants)))
    at_once = _CELLS_AT_ONCE // (len(rows) + len(instants) + 1) + 1
    for first in range(0, len(terms), at_once):
        block = slice(first, first + at_once)
        amounts = terms[block].take(rows, axis=1) * weights
        sums[block] = _standing_sums(amounts, joins, leaves, len(instants))

    context = np.ones((len(instants), 3))
    context[:, 1] /= counts[occupied]
    context[:, 2] = reviews.searchsorted(instants, side="right") / PERIODS
    return Pool(occupied, (sums[1:] / sums[0]).T, context)


def _cut_at_reviews(peers: Timeline, reviews: Ints, model: SkillModel) -> tuple[Ints, Ints, Ints]:
    """The row, start and end of each stretch over which a forecast keeps one weight."""
    if not len(peers):
        return np.arange(0), peers.start, peers.end
    bounds = np.concatenate([peers.start[:1], reviews.clip(min=peers.start[0])])
    stages = model.stage_at(bounds)
    # A review with no new outcome behind it would change no weight.
    cuts = bounds[1:][stages[1:] > stages[:-1]]
    start = np.maximum(peers.start[:, None], np.concatenate([bounds[:1], cuts]))
    end = np.minimum(peers.end[:, None], np.concatenate([cuts, [peers.end.max()]]))
    stands = start < end
    return stands.nonzero()[0], start[stands], end[stands]


def _standing_sums(amounts: Floats, joins: Ints, leaves: Ints, steps: int) -> Floats:
    """Each line of `amounts` summed, at each step, over the columns that joined and have not left.

    Whole parts are summed apart, and so exactly. Otherwise a heavy forecast that was withdrawn
    would leave its rounding error on the light ones that remain.
    """
    whole = np.rint(amounts)
    parts = np.concatenate([whole, amounts - whole])
    offsets = np.arange(len(parts))[:, None] * (steps + 1)
    joined, left = (
        np.bincount((offsets + step).ravel(), parts.ravel(), len(parts) * (steps + 1))
        for step in (joins, leaves)
    )
    sums = (joined - left).reshape(len(parts), steps + 1)[:, :-1].cumsum(axis=1)
    return sums[: len(amounts)] + sums[len(amounts) :]
