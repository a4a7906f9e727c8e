import math
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Floats
from scoring.errors import InvalidInput
from scoring.types.base import Outcome
from scoring.types.ranged import TAIL_POSITIONS, Ranged

MAX_DISCRETE_OUTCOMES = 1000


@dataclass(frozen=True)
class Discrete(Ranged):
    """Each whole number from `minimum` to `maximum` is the middle of one bin."""

    name = "discrete"
    label = "Whole number"

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.minimum % 1 or self.maximum % 1:
            raise InvalidInput("The bounds must be whole numbers.", "min")
        if self.bins > MAX_DISCRETE_OUTCOMES:
            message = f"With over {MAX_DISCRETE_OUTCOMES:,} outcomes, make the question numeric."
            raise InvalidInput(message, "max")
        if self.zero_point is not None:
            raise InvalidInput("A whole-number question cannot have a log scale.", "scale")

    @property
    def bins(self) -> int:
        return int(self.maximum - self.minimum) + 1

    @property
    def span(self) -> tuple[float, float]:
        return self.minimum - 0.5, self.maximum + 0.5

    def _parse_outcome(self, text: str) -> str:
        resolution = super()._parse_outcome(text)
        if resolution not in TAIL_POSITIONS and float(resolution) % 1:
            raise InvalidInput(f"“{text}” is not a whole number.")
        return resolution

    def describe_value(self, value: float) -> str:
        return f"{math.ceil(value - 0.5):,}"

    def error(self, values: Floats, outcome: Outcome) -> Floats:
        happened = np.arange(1, self.width) >= outcome.index
        return np.square(values[:, 1:] - happened).mean(axis=1)
