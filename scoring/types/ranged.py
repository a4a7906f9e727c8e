"""Questions whose outcome lies on a range. A forecast is a CDF at the edges of equal bins.

A *value* is in the question's units (Unix seconds for a date). A *position* is the same
point with the range rescaled to run from 0 to 1.
"""

import math
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import ArrayLike

from scoring.arrays import Floats
from scoring.errors import InvalidInput
from scoring.types.base import LOWEST, Check, Outcome, QuestionType

_LARGEST_VALUE = 1e100
_TAIL_BASELINE = 0.05
_BIN_ROUNDING = 1e-10
TAIL_POSITIONS = {"below": -math.inf, "above": math.inf}


@dataclass(frozen=True)
class Ranged(QuestionType):
    """`zero_point` is None on a linear scale. On a log scale it lies below `minimum`."""

    minimum: float
    maximum: float
    open_lower: bool = False
    open_upper: bool = False
    zero_point: float | None = None

    ranged = True
    peer_scale = 50.0
    _sides: ClassVar[dict[str, str]] = {"below": "below", "above": "above"}

    def __post_init__(self) -> None:
        for field, bound in (("min", self.minimum), ("max", self.maximum)):
            if not abs(bound) < _LARGEST_VALUE:
                raise InvalidInput("A bound must be a number under 1e100 in size.", field)
        if not self.maximum - self.minimum > 1e-9 * max(abs(self.maximum), 1e-90):
            raise InvalidInput("The maximum must be above the minimum.", "max")
        if self.zero_point is not None and not (
            self.zero_point < self.minimum and 1e-9 < self._log_span < math.inf
        ):
            raise InvalidInput(
                f"On a log scale the minimum must be above the zero point, {self.zero_point:g}.",
                "min",
            )

    @property
    def bins(self) -> int:
        return 200

    @property
    def width(self) -> int:
        return self.bins + 1

    @property
    def span(self) -> tuple[float, float]:
        """The values at positions 0 and 1."""
        return self.minimum, self.maximum

    @property
    def step_limits(self) -> tuple[float, float]:
        """The least and the most probability that one bin may hold."""
        return round(0.01 / self.bins, 9), round(40 / self.bins, 9)

    @property
    def _log_span(self) -> float:
        zero = self.zero_point or 0
        return math.log((self.maximum - zero) / (self.minimum - zero))

    def position(self, value: ArrayLike) -> Floats:
        """Minus infinity at or below a log scale's zero point."""
        low, high = self.span
        values = np.asarray(value, dtype=float)
        with np.errstate(divide="ignore", over="ignore"):
            if self.zero_point is None:
                return (values - low) / (high - low)
            multiples = np.maximum(values - self.zero_point, 0) / (low - self.zero_point)
            return np.log(multiples) / self._log_span

    def value_at(self, position: ArrayLike) -> Floats:
        low, high = self.span
        positions = np.asarray(position, dtype=float)
        if self.zero_point is None:
            return low + (high - low) * positions
        return self.zero_point + (low - self.zero_point) * np.exp(positions * self._log_span)

    def quantile_positions(self, cdfs: Floats, level: float) -> Floats:
        """Where each CDF reaches `level`: 0 or 1 if that happens beyond the range."""
        upper = np.clip((cdfs < level).sum(axis=1), 1, self.bins)
        rows = np.arange(len(cdfs))
        before, after = cdfs[rows, upper - 1], cdfs[rows, upper]
        return np.clip((upper - 1 + (level - before) / (after - before)) / self.bins, 0, 1)

    def parse_value(self, text: str) -> float:
        """Read a value as `spell_value` writes it."""
        try:
            value = float(text)
        except ValueError:
            value = math.nan
        if not abs(value) < _LARGEST_VALUE:
            raise InvalidInput(f"“{text}” is not a number.")
        return value

    def spell_value(self, value: float) -> str:
        """A value in full precision, for storage and files."""
        return repr(float(value)).removesuffix(".0")

    def describe_value(self, value: float) -> str:
        """A value rounded for reading, to about a thousandth of the range around it."""
        low, high = self.span
        scale = high - low if self.zero_point is None else abs(value - self.zero_point) or 1
        decimals = 2 - math.floor(math.log10(scale))
        text = f"{round(value, decimals) + 0.0:,.{max(decimals, 0)}f}"
        return text.rstrip("0").rstrip(".") if "." in text else text

    def _checks(self, values: Floats) -> list[Check]:
        cdfs = values.round(10)
        steps = np.diff(cdfs).round(9)
        first, last = cdfs[:, 0], cdfs[:, -1]
        least, most = self.step_limits
        smallest = np.format_float_positional(least)
        return [
            (first < LOWEST, "The lower bound is open, so the CDF must start at 0.001 or more.")
            if self.open_lower
            else (first != 0, "The lower bound is closed, so the CDF must start at 0."),
            (last > 1 - LOWEST, "The upper bound is open, so the CDF must end at 0.999 or less.")
            if self.open_upper
            else (last != 1, "The upper bound is closed, so the CDF must end at 1."),
            ((steps < least).any(axis=1), f"The CDF must rise by at least {smallest} each step."),
            ((steps > most).any(axis=1), f"The CDF may rise by at most {most:.9g} in one step."),
        ]

    def _parse_outcome(self, text: str) -> str:
        is_tail = text.casefold() in TAIL_POSITIONS
        resolution = text.casefold() if is_tail else self.spell_value(self.parse_value(text))
        index = self.outcome(resolution).index
        if index == 0 and not self.open_lower:
            beyond = self.describe_tail("below")
            raise InvalidInput(f"The lower bound is closed: the outcome cannot be {beyond}.")
        if index > self.bins and not self.open_upper:
            beyond = self.describe_tail("above")
            raise InvalidInput(f"The upper bound is closed: the outcome cannot be {beyond}.")
        return resolution

    def describe_tail(self, tail: str) -> str:
        """What lies "below" or "above" the range, as in “above 100” or “before 1 May 2030”."""
        bound = self.minimum if tail == "below" else self.maximum
        return f"{self._sides[tail]} {self._describe_exactly(bound)}"

    def _describe_outcome(self, resolution: str) -> str:
        if resolution in TAIL_POSITIONS:
            text = self.describe_tail(resolution)
            return text[0].upper() + text[1:]
        return self._describe_exactly(self.parse_value(resolution))

    def _describe_exactly(self, value: float) -> str:
        return f"{value:,.15g}"

    def outcome(self, resolution: str) -> Outcome:
        position = TAIL_POSITIONS.get(resolution) or float(
            self.position(self.parse_value(resolution))
        )
        in_bins = position * self.bins
        if in_bins < -_BIN_ROUNDING:
            return Outcome(0, 0.0)
        if in_bins > self.bins + _BIN_ROUNDING:
            return Outcome(self.bins + 1, 1.0)
        index = min(max(math.ceil(in_bins - _BIN_ROUNDING), 1), self.bins)
        return Outcome(index, min(max(position, 0.0), 1.0))

    def probabilities(self, values: Floats) -> Floats:
        return np.diff(values, prepend=0, append=1)

    def from_probabilities(self, probabilities: Floats) -> Floats:
        return probabilities[:, :-1].cumsum(axis=1)

    def baseline(self, log_score: Floats, outcome: Outcome) -> Floats:
        inside = 1 - _TAIL_BASELINE * (self.open_lower + self.open_upper)
        naive = inside / self.bins if 1 <= outcome.index <= self.bins else _TAIL_BASELINE
        return 50 * (log_score - math.log(naive))

    def error(self, values: Floats, outcome: Outcome) -> Floats:
        in_bins = outcome.position * self.bins
        whole = min(int(in_bins), self.bins - 1)
        part = in_bins - whole
        at_outcome = values[:, [whole]] * (1 - part) + values[:, [whole + 1]] * part
        before = _integral_of_square(values[:, : whole + 1]) + part * _integral_of_square(
            np.hstack([values[:, [whole]], at_outcome])
        )
        after = _integral_of_square(1 - values[:, whole + 1 :]) + (1 - part) * _integral_of_square(
            1 - np.hstack([at_outcome, values[:, [whole + 1]]])
        )
        return (before + after) / self.bins

    def aggregate(self, values: Floats, weights: Floats) -> Floats:
        return weights.T @ values / weights.sum(axis=0)[:, None]

    def quartiles(self, values: Floats, weights: Floats) -> Floats:
        cdfs = self.aggregate(values, weights)
        positions = [self.quantile_positions(cdfs, level) for level in (0.25, 0.5, 0.75)]
        return np.column_stack(positions)[:, None, :]

    def centre(self, values: Floats, outcome: Outcome) -> Floats:
        return self.quantile_positions(values, 0.5)

    def describe_centre(self, centre: float) -> str:
        if centre <= 0 and self.open_lower:
            return self._describe_outcome("below")
        if centre >= 1 and self.open_upper:
            return self._describe_outcome("above")
        return self.describe_value(float(self.value_at(centre)))

    def describe(self, forecast: Floats) -> str:
        return self.describe_centre(self.quantile_positions(forecast[None], 0.5)[0])


def _integral_of_square(edges: Floats) -> Floats:
    """Of the line through each row's points, set one unit apart."""
    left, right = edges[:, :-1], edges[:, 1:]
    return (left * left + left * right + right * right).sum(axis=1) / 3


@dataclass(frozen=True)
class Numeric(Ranged):
    name = "numeric"
    label = "Number"
