"""From a few typed percentiles to a whole forecast on a range.

A rising spline joins the points in log-odds and runs straight beyond them, so three even points
give a logistic bell. Closed bounds are first stretched away to infinity, so nothing piles up there.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from scoring.arrays import Floats
from scoring.errors import InvalidInput
from scoring.types import LOWEST, Discrete, Ranged

MIN_POINTS = 2
MAX_POINTS = 20
# Keeps steps clear of their limits, and positions on the right side of a bound, after rounding.
_MARGIN = 2e-9
# The least distance between two points, in position or log-odds, and the farthest position.
_GAP = 1e-6
_FAR = 1e4


def cdf_from_percentiles(kind: Ranged, points: Sequence[tuple[float, float]]) -> Floats:
    """A smooth, valid CDF through (probability, value) points, or `InvalidInput`.

    Points closer than the largest step allows are moved apart, away from the most central one.

    >>> from scoring import Numeric
    >>> kind = Numeric(0, 100)
    >>> kind.describe(cdf_from_percentiles(kind, [(0.1, 20), (0.5, 30), (0.9, 60)]))
    '30'
    """
    levels, positions = _read(kind, points)
    edges = np.linspace(0, 1, kind.width)

    # The rules put a little probability in every bin and open tail. The curve shapes the rest.
    least, most = kind.step_limits
    floor = LOWEST * kind.open_lower + (least + _MARGIN) * np.arange(kind.width)
    free = 1 - floor[-1] - LOWEST * kind.open_upper
    shares = (levels - np.interp(positions, edges, floor)) / free
    shares = np.maximum.accumulate(shares.clip(levels / 10, 1 - (1 - levels) / 10))
    shares = shares.clip(_GAP, 1 - _GAP)
    steepest = (most - least - 2 * _MARGIN) * kind.bins / free

    middle = int(np.abs(levels - 0.5).argmin())
    positions = _move_apart(kind, positions, shares, middle, steepest)
    curve = _curve(kind, positions, shares, edges)
    curve = _keep_in_reach(kind, curve, edges, positions, shares, steepest)
    cdf = floor + free * _spill_outwards(curve, edges, positions[middle], steepest)
    cdf[0] = cdf[0] if kind.open_lower else 0
    cdf[-1] = cdf[-1] if kind.open_upper else 1
    return cdf


def _read(kind: Ranged, points: Sequence[tuple[float, float]]) -> tuple[Floats, Floats]:
    """The points' probabilities and positions, in rising order."""
    if not MIN_POINTS <= len(points) <= MAX_POINTS:
        raise InvalidInput(f"Give from {MIN_POINTS} to {MAX_POINTS} values.")
    ordered = sorted(points)
    for level, value in ordered:
        _check_point(kind, level, value)
    for (level, value), (next_level, next_value) in pairwise(ordered):
        if level == next_level:
            raise InvalidInput(f"You have two values for {_percent(level)}. Keep one of them.")
        if value > next_value:
            raise InvalidInput(
                f"Your {_percent(next_level)} value ({kind.describe_value(next_value)}) cannot "
                f"come before your {_percent(level)} value ({kind.describe_value(value)}). "
                "A higher percentage needs a value at least as high."
            )
    levels, values = np.array(ordered, dtype=float).T
    positions = kind.position(values).clip(-_FAR, _FAR)
    if isinstance(kind, Discrete):
        # Percentiles that name the same outcome share out its bin.
        first = np.searchsorted(values, values, side="left")
        last = np.searchsorted(values, values, side="right") - 1
        positions += (levels - (levels[first] + levels[last]) / 2) / kind.bins
        return levels, positions
    # Nothing lies beyond a closed bound, so the bound itself stands for the whole end bin.
    if not kind.open_lower:
        positions[positions < _MARGIN] = 1 / kind.bins
    if not kind.open_upper:
        positions[positions > 1 - _MARGIN] = 1 - 1 / kind.bins
    return levels, positions


def _check_point(kind: Ranged, level: float, value: float) -> None:
    if not 0 < level < 1:
        raise InvalidInput("Each percentage must be above 0% and below 100%.")
    yours = f"Your {_percent(level)} value"
    if not np.isfinite(value):
        raise InvalidInput(f"{yours} is not a number.")
    position = float(kind.position(value))
    if position < -_MARGIN and not kind.open_lower:
        raise InvalidInput(f"{yours} is out of range: it cannot be {kind.describe_tail('below')}.")
    if position > 1 + _MARGIN and not kind.open_upper:
        raise InvalidInput(f"{yours} is out of range: it cannot be {kind.describe_tail('above')}.")
    if kind.zero_point is not None and value <= kind.zero_point:
        zero = kind.describe_value(kind.zero_point)
        raise InvalidInput(f"{yours} must be above {zero}, where this question's scale begins.")


def _percent(level: float) -> str:
    return f"{level * 100:.10g}%"


def _move_apart(
    kind: Ranged, positions: Floats, shares: Floats, middle: int, steepest: float
) -> Floats:
    """Leave room between points, and before a closed bound, for the probability that lies there."""
    in_range = (positions[:-1] <= 1) & (positions[1:] >= 0)
    room = np.append(0, (np.diff(shares) / steepest * in_range + _GAP).cumsum())
    moved = room + _level_outwards(positions - room, middle, np.minimum, np.maximum)
    gaps = _GAP * np.arange(1, len(shares) + 1)
    if not kind.open_lower:
        moved = np.maximum(moved, shares / steepest + gaps)
    if not kind.open_upper:
        moved = np.minimum(moved, 1 - (1 - shares) / steepest - gaps[::-1])
    return moved


def _level_outwards(values: Floats, middle: int, left: np.ufunc, right: np.ufunc) -> Floats:
    """Running extremes, from `middle` towards each end."""
    return np.append(left.accumulate(values[middle::-1])[:0:-1], right.accumulate(values[middle:]))


def _curve(kind: Ranged, positions: Floats, shares: Floats, edges: Floats) -> Floats:
    knots = _stretch(kind, positions)
    log_odds = np.log(shares / (1 - shares)) + _GAP * np.arange(len(shares))
    slopes = _slopes(knots, log_odds)
    # Under a slope of 1, the density would climb without limit towards a closed bound.
    slopes[0] = max(slopes[0], not kind.open_lower)
    slopes[-1] = max(slopes[-1], not kind.open_upper)
    return (1 + np.tanh(_spline(knots, log_odds, slopes, _stretch(kind, edges)) / 2)) / 2


def _stretch(kind: Ranged, positions: Floats) -> Floats:
    """Send each closed bound to infinity. Between two, a slope of 1 is a uniform forecast."""
    stretched = positions * (kind.open_lower or kind.open_upper)
    with np.errstate(divide="ignore"):
        if not kind.open_lower:
            stretched += np.log(positions)
        if not kind.open_upper:
            stretched -= np.log1p(-positions)
    return stretched


def _slopes(x: Floats, y: Floats) -> Floats:
    """At each knot, a geometric mean of the slopes on either side, which suits lopsided points."""
    rises = np.diff(y)
    logs = np.log(rises / np.diff(x))
    if len(logs) == 1:
        return np.exp(logs.repeat(2))
    inner = (logs[:-1] * rises[1:] + logs[1:] * rises[:-1]) / (rises[1:] + rises[:-1])
    # The ends carry on the trend, but only so far: a thin tail is costly when it is wrong.
    ends = logs[[0, -1]] + (logs[[0, -1]] - inner[[0, -1]]).clip(-1, 0.25)
    return np.exp(np.concatenate([ends[:1], inner, ends[1:]]))


def _spline(x: Floats, y: Floats, slopes: Floats, at: Floats) -> Floats:
    """A rational quadratic spline, which rises for any positive slopes, with straight ends."""
    inside = at.clip(x[0], x[-1])
    piece = np.searchsorted(x[1:-1], inside)
    run, rise = np.diff(x)[piece], np.diff(y)[piece]
    along = (inside - x[piece]) / run
    blend = along * (1 - along) * run / rise
    behind = along**2 + slopes[piece] * blend
    ahead = (1 - along) ** 2 + slopes[piece + 1] * blend
    beyond = (at - inside) * np.where(at < inside, slopes[0], slopes[-1])
    return y[piece] + rise * behind / (behind + ahead) + beyond


def _keep_in_reach(
    kind: Ranged, curve: Floats, edges: Floats, positions: Floats, shares: Floats, steepest: float
) -> Floats:
    """Never stray so far from a point or a closed bound that the largest steps cannot get there."""
    in_range = (positions >= 0) & (positions <= 1)
    climbs = steepest * (edges - positions[in_range, None])
    lowest = (shares[in_range, None] + np.minimum(climbs, 0)).max(axis=0, initial=0)
    highest = (shares[in_range, None] + np.maximum(climbs, 0)).min(axis=0, initial=1)
    curve = curve.clip(lowest, highest)
    if not kind.open_lower:
        curve = np.minimum(curve, steepest * edges)
    if not kind.open_upper:
        curve = np.maximum(curve, 1 - steepest * (1 - edges))
    return curve


def _spill_outwards(curve: Floats, edges: Floats, centre: float, steepest: float) -> Floats:
    """Pass what a bin cannot hold on to its neighbour, away from `centre`."""
    middle = int(np.searchsorted(edges[:-1], centre))
    ramp = steepest * edges
    return (ramp + _level_outwards(curve - ramp, middle, np.maximum, np.minimum)).clip(0, 1)
