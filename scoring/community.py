"""The Community Prediction: standing forecasts combined, with more weight on recent ones."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from scoring.arrays import Bools, Floats, Ints
from scoring.question import Question
from scoring.timeline import Series, Timeline
from scoring.types.choice import Choice

CHART_POINTS = 120
# Instants worked on together: enough to share the cost of a call, few enough to stay in cache.
_BLOCK = 48
# In a large crowd most forecasts are old, and together hold less than this share of the weight.
_LARGE_CROWD = 400
_SLIGHT = 1e-5


def community_history(question: Question, timeline: Timeline) -> Series:
    """The Community Prediction at every change."""
    peers = timeline.peers()
    instants = peers.changes()[:-1]
    if len(peers) and peers.end.max() < question.actual_close:
        instants = np.append(instants, peers.end.max())
    return community_at(question, timeline, instants)


def community_at(question: Question, timeline: Timeline, instants: Ints) -> Series:
    kind, peers, shape = question.type, timeline.peers(), (question.type.width,)
    if not isinstance(kind, Choice) or len(peers) < _LARGE_CROWD:
        return Series(instants, _combine(peers, instants, kind.aggregate, shape))
    # The oldest forecasts can seldom move a median, so they are read only where they might.
    values = _combine(peers, instants, partial(kind.aggregate, doubt=_SLIGHT), shape, _SLIGHT)
    in_doubt = np.isnan(values[:, 0])
    values[in_doubt] = _combine(peers, instants[in_doubt], kind.aggregate, shape)
    return Series(instants, values)


@dataclass(frozen=True, eq=False)
class CrowdSummary:
    """What a question page draws. The history is thinned, but exact at each of its instants.

    `quartiles` is instants by lines by (lower quartile, centre, upper quartile): one line per
    option, or one in all. On a range it holds positions. `latest` is the last Community
    Prediction, and `histogram` counts the forecasts behind it by 5% steps of their first number.
    """

    time: Ints
    forecasters: Ints
    quartiles: Floats
    latest: Floats
    histogram: Ints


def summarise_crowd(question: Question, timeline: Timeline) -> CrowdSummary:
    kind, peers = question.type, timeline.peers()
    instants = chart_instants(question, timeline)
    standing = peers.values[peers.end == question.actual_close, 0]
    lines = 1 if kind.ranged else kind.width
    return CrowdSummary(
        time=instants,
        forecasters=peers.count_at(instants),
        quartiles=_combine(peers, instants, kind.quartiles, (lines, 3)),
        latest=community_at(question, timeline, np.array([question.actual_close - 1])).values[0],
        histogram=np.bincount((standing * 20 + 1e-9).astype(int).clip(max=19), minlength=20),
    )


def chart_instants(question: Question, timeline: Timeline) -> Ints:
    """At most `CHART_POINTS` changes, the first and last among them, spread by time and count."""
    changes = timeline.peers().changes()
    changes = changes[changes < question.actual_close]
    if len(changes) <= CHART_POINTS:
        return changes
    times = np.linspace(changes[0], changes[-1], CHART_POINTS * 3 // 4).astype(np.int64)
    by_time = np.searchsorted(changes, times, side="right").clip(min=1) - 1
    by_count = np.linspace(0, len(changes) - 1, CHART_POINTS // 4).astype(np.int64)
    return changes[np.union1d(by_time, by_count)]


def _combine(
    peers: Timeline,
    instants: Ints,
    combine: Callable[[Floats, Floats], Floats],
    shape: tuple[int, ...],
    omit: float = 0,
) -> Floats:
    """Combine what stands at each instant, less old forecasts with up to `omit` of the weight."""
    combined = np.full((len(instants), *shape), np.nan)
    counts = peers.count_at(instants)
    occupied = np.flatnonzero(counts)
    # The k-th oldest weighs exp(√k), scaled so that a huge crowd cannot overflow.
    roots = np.sqrt(np.arange(counts.max(initial=0) + 1))
    by_rank = np.exp(roots - roots[-1] / 2)
    by_rank[0] = 0
    for first in range(0, len(occupied), _BLOCK):
        block = occupied[first : first + _BLOCK]
        times = instants[block]
        started = np.searchsorted(peers.start, times[-1], side="right")
        rows = np.flatnonzero(peers.end[:started] > times[0])
        if omit:
            rows = rows[_omissible(peers.made[rows], counts[block].min(), omit) :]
        stands = (peers.start[rows] <= times[:, None]) & (times[:, None] < peers.end[rows])
        weights = _weights(peers.made[rows], stands, counts[block], by_rank)
        combined[block] = combine(peers.values[rows], weights.T)
    return combined


def _omissible(made: Ints, standing: int, share: float) -> int:
    """How many of the oldest forecasts surely hold under `share` of the weight, ties kept whole."""
    # The oldest k of N hold at most exp(√k − √N) of it.
    oldest = int(max(math.sqrt(standing) + math.log(share), 0) ** 2)
    return int(np.searchsorted(made, made[oldest]))


def _weights(made: Ints, stands: Bools, counts: Ints, by_rank: Floats) -> Floats:
    """Recency weights, as instants by forecasts, for the newest of the `counts` that stand."""
    ranks = stands.cumsum(axis=1)
    ranks += counts[:, None] - ranks[:, -1:]
    ranks *= stands
    weights = by_rank.take(ranks)
    pairs = counts <= 2
    weights[pairs] = stands[pairs]

    same_as_next = np.append(made[1:] == made[:-1], False)
    if same_as_next.any():
        tied = np.flatnonzero(same_as_next | np.roll(same_as_next, 1))
        _, firsts, sizes = np.unique(made[tied], return_index=True, return_counts=True)
        sharing = stands[:, tied]
        totals = np.add.reduceat(weights[:, tied], firsts, axis=1)
        sharers = np.add.reduceat(sharing, firsts, axis=1, dtype=np.int64)
        weights[:, tied] = np.repeat(totals / np.maximum(sharers, 1), sizes, axis=1) * sharing
    return weights
