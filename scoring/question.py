from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from scoring.arrays import Bools, Floats, Ints, Table
from scoring.errors import InvalidInput
from scoring.types import VOID_RESOLUTIONS, Outcome, QuestionType

MAX_WEIGHT = 1_000_000


@dataclass(frozen=True)
class Question:
    """Times are in microseconds. `resolution` is as `type.parse_resolution` spells it, or ""."""

    id: str
    type: QuestionType
    open_time: int
    close_time: int
    resolution: str = ""
    resolved_time: int | None = None
    spot_time: int | None = None
    weight: float = 1.0
    title: str = ""
    description: str = ""
    unit: str = ""
    categories: tuple[str, ...] = ()
    reveal_time: int | None = None
    resolution_criteria: str = ""

    def __post_init__(self) -> None:
        if self.close_time <= self.open_time:
            raise InvalidInput("A question must close after it opens.", "close_time")
        if self.spot_time is not None and self.spot_time <= self.open_time:
            raise InvalidInput("The spot time must be after the opening.", "spot_time")
        if not 0 <= self.weight <= MAX_WEIGHT:
            raise InvalidInput(f"A weight must be from 0 to {MAX_WEIGHT:,}.", "weight")

    @property
    def known_time(self) -> int:
        """When the outcome became known: the scheduled close, unless stated."""
        return self.close_time if self.resolved_time is None else self.resolved_time

    @property
    def actual_close(self) -> int:
        return min(self.close_time, self.known_time) if self.resolution else self.close_time

    @property
    def is_scored(self) -> bool:
        return bool(self.resolution) and self.resolution not in VOID_RESOLUTIONS

    @cached_property
    def outcome(self) -> Outcome:
        if not self.is_scored:
            raise InvalidInput(f"Question {self.id} has no outcome to score.")
        return self.type.outcome(self.type.parse_resolution(self.resolution))


@dataclass(frozen=True, eq=False)
class Entries(Table):
    """One question's forecasts and withdrawals, in the order that they were entered.

    Forecasters are numbers from 0 up. A withdrawal is a row of NaN in `values`.
    """

    forecaster: Ints
    time: Ints
    values: Floats

    @classmethod
    def none(cls, width: int) -> Self:
        return cls(np.empty(0, np.int64), np.empty(0, np.int64), np.empty((0, width)))

    @property
    def withdrawn(self) -> Bools:
        return np.isnan(self.values[:, 0])
