"""Axes with ticks at round numbers and dates."""

import math
from datetime import UTC, datetime

import numpy as np

from contest.display.plot import Axis, Tick
from scoring import Date, Discrete, Ranged
from scoring.times import DAY, SECOND, to_datetime, to_iso, to_micros

_MINUTE, _HOUR = 60 * SECOND, 3600 * SECOND
_TIME_STEPS = (
    *(count * _MINUTE for count in (1, 2, 5, 10, 15, 30)),
    *(count * _HOUR for count in (1, 2, 3, 6, 12)),
    *(count * DAY for count in (1, 2, 4, 7, 14)),
)
_MONTH_STEPS = (1, 2, 3, 6, *(12 * years for years in (1, 2, 5, 10, 20, 50, 100, 200, 500, 2000)))
_MOST_TICKS = 5


def round_numbers(low: float, high: float, least_step: float = 0) -> list[float]:
    """
    >>> round_numbers(-3, 48)
    [0, 10, 20, 30, 40]
    """
    rough = max((high - low) / (_MOST_TICKS + 0.5), least_step) or 1
    power = 10 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough)
    first, last = math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9)
    return [count * step for count in range(first, last + 1)]


def short_number(value: float) -> str:
    """
    >>> [short_number(each) for each in (0.1 + 0.2, 2030, 86_500_000)]
    ['0.3', '2030', '86.5M']
    """
    for size, suffix in ((1e12, "T"), (1e9, "B"), (1e6, "M")):
        if size <= abs(value) < size * 1000:
            return f"{value / size:.8g}{suffix}"
    return f"{value:,.10g}" if abs(value) >= 10_000 else f"{value + 0.0:.10g}"


def number_axis(low: float, high: float, title: str = "", least_step: float = 0) -> Axis:
    if high - low < 1e-9:
        low, high = low - 0.5, high + 0.5
    ticks = [Tick(value, short_number(value)) for value in round_numbers(low, high, least_step)]
    return Axis(low, high, ticks, title)


def percent_axis(title: str = "") -> Axis:
    return Axis(0, 1, [Tick(quarter / 4, f"{quarter * 25}%") for quarter in range(5)], title)


def time_axis(start: int, end: int) -> Axis:
    return Axis(start, end, _time_ticks(start, end))


def range_axis(kind: Ranged, unit: str = "", low: float = 0, high: float = 1) -> Axis:
    """From one position to another, labelled in the question's own units."""
    first, last = kind.value_at([low, high]).tolist()
    if isinstance(kind, Date):
        times = _time_ticks(round(first * SECOND), round(last * SECOND))
        labelled = [(tick.value / SECOND, tick.label) for tick in times]
    else:
        values = round_numbers(first, last, least_step=isinstance(kind, Discrete))
        if kind.zero_point is not None and first > 0 and last / first >= 6:
            values = _round_multiples(first, last)
        labelled = [(value, short_number(value)) for value in values]
    ticks = [Tick(float(kind.position(value)), label) for value, label in labelled]
    notes = [unit, "log scale" if kind.zero_point is not None else ""]
    return Axis(low, high, ticks, ", ".join(filter(None, notes)))


def _round_multiples(low: float, high: float) -> list[float]:
    powers = 10.0 ** np.arange(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    factors = (1, 2, 5) if high / low <= 50 else (1, 3) if high / low <= 1000 else (1,)
    values = np.outer(powers, factors).ravel()
    inside = values[(values >= low * 0.999999) & (values <= high * 1.000001)].tolist()
    return inside[:: math.ceil(len(inside) / (_MOST_TICKS + 2))]


def _time_ticks(start: int, end: int) -> list[Tick]:
    for step in _TIME_STEPS:
        if end - start <= step * _MOST_TICKS:
            times = range(-(-start // step) * step, end + 1, step)
            if step < DAY:
                return [Tick(t, f"{to_datetime(t):%H:%M} UTC", to_iso(t)) for t in times]
            return [Tick(t, f"{to_datetime(t).day} {to_datetime(t):%b}") for t in times]
    first, last = (moment.year * 12 + moment.month - 1 for moment in map(to_datetime, (start, end)))
    step = next(step for step in _MONTH_STEPS if last - first <= step * _MOST_TICKS)
    months = [
        datetime(month // 12, month % 12 + 1, 1, tzinfo=UTC)
        for month in range(-(-first // step) * step, last + 1, step)
    ]
    return [
        Tick(to_micros(month), f"{month:%b %Y}" if step < 12 else str(month.year))
        for month in months
        if to_micros(month) >= start
    ]
