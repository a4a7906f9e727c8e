from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, ClassVar

import numpy as np

from scoring.arrays import Bools, Floats
from scoring.errors import InvalidInput

LOWEST = 0.001
HIGHEST = 0.999
VOID_RESOLUTIONS = ("annulled", "ambiguous")

# Which rows break a rule, and the message for it.
Check = tuple[Bools | np.bool_, str]


@dataclass(frozen=True)
class Outcome:
    """`index` is the outcome's option, bin or tail; `position` its place on a range, 0 to 1."""

    index: int
    position: float = 0.0


@dataclass(frozen=True)
class QuestionType(ABC):
    """All that differs between kinds of question. `values` always has a row per forecast."""

    name: ClassVar[str]
    label: ClassVar[str]
    ranged: ClassVar[bool] = False
    peer_scale: ClassVar[float] = 100.0

    @property
    @abstractmethod
    def width(self) -> int:
        """How many numbers make one forecast."""

    def settings(self) -> dict[str, Any]:
        """The JSON-ready arguments from which `question_type` builds this again."""
        return asdict(self)

    def faults(self, values: Floats) -> dict[int, str]:
        """Why each invalid row is invalid."""
        not_numbers = ~np.isfinite(values).all(axis=1)
        with np.errstate(all="ignore"):
            checks = [(not_numbers, "A forecast must be made of numbers."), *self._checks(values)]
        return {
            row: message
            for failed, message in reversed(checks)
            for row in np.flatnonzero(failed).tolist()
        }

    def validate(self, forecast: Sequence[float] | Floats) -> Floats:
        """Return one forecast as an array, or raise `InvalidInput`."""
        values = np.asarray(forecast, dtype=float)
        if values.shape != (self.width,):
            numbers = "1 number" if self.width == 1 else f"{self.width} numbers"
            raise InvalidInput(f"This question takes {numbers}, not {values.size}.")
        if faults := self.faults(values[None]):
            raise InvalidInput(faults[0])
        return values

    def parse_resolution(self, text: str) -> str:
        """The stored spelling of a resolution, or `InvalidInput` if it cannot be the outcome."""
        text = text.strip()
        if text.casefold() in VOID_RESOLUTIONS:
            return text.casefold()
        return self._parse_outcome(text)

    def describe_resolution(self, resolution: str) -> str:
        if resolution in VOID_RESOLUTIONS:
            return resolution.capitalize()
        return self._describe_outcome(resolution)

    @abstractmethod
    def _checks(self, values: Floats) -> list[Check]:
        """Every rule for a forecast, the most basic first."""

    @abstractmethod
    def _parse_outcome(self, text: str) -> str: ...

    @abstractmethod
    def _describe_outcome(self, resolution: str) -> str: ...

    @abstractmethod
    def outcome(self, resolution: str) -> Outcome:
        """Place a resolution that `parse_resolution` returned."""

    @abstractmethod
    def probabilities(self, values: Floats) -> Floats:
        """The probability of every option, or of the lower tail, every bin and the upper tail."""

    @abstractmethod
    def from_probabilities(self, probabilities: Floats) -> Floats:
        """The inverse of `probabilities`."""

    @abstractmethod
    def baseline(self, log_score: Floats, outcome: Outcome) -> Floats: ...

    @abstractmethod
    def error(self, values: Floats, outcome: Outcome) -> Floats:
        """The Brier score, or the CRPS on a range."""

    @abstractmethod
    def aggregate(self, values: Floats, weights: Floats) -> Floats:
        """One Community Prediction for each column of `weights` (forecasts by instants)."""

    @abstractmethod
    def quartiles(self, values: Floats, weights: Floats) -> Floats:
        """What a chart draws: instants by lines by (lower quartile, centre, upper quartile)."""

    @abstractmethod
    def centre(self, values: Floats, outcome: Outcome) -> Floats:
        """One number per forecast: the probability of Yes or of the outcome, or the median."""

    @abstractmethod
    def describe_centre(self, centre: float) -> str: ...

    @abstractmethod
    def describe(self, forecast: Floats) -> str:
        """One forecast in a few words."""


def percent(probability: float) -> str:
    """
    >>> percent(0.5), percent(0.0251)
    ('50%', '2.5%')
    """
    return f"{round(probability * 100, 1):g}%"
