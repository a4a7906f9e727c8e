"""Questions with a fixed list of outcomes."""

import math
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Floats
from scoring.errors import InvalidInput
from scoring.quantiles import weighted_quantiles
from scoring.types.base import (
    HIGHEST,
    LOWEST,
    VOID_RESOLUTIONS,
    Check,
    Outcome,
    QuestionType,
    percent,
)

MAX_OPTIONS = 100
MAX_OPTION_LENGTH = 200
_SUM_TOLERANCE = 1e-5
# 99.9 / 100 is not exactly 0.999.
_ROUNDING = 1e-12
_YES_OR_NO = {"yes": "yes", "true": "yes", "1": "yes", "no": "no", "false": "no", "0": "no"}


@dataclass(frozen=True)
class Choice(QuestionType):
    def _checks(self, values: Floats) -> list[Check]:
        outside = (values < LOWEST - _ROUNDING) | (values > HIGHEST + _ROUNDING)
        return [(outside.any(axis=1), "A probability must be from 0.1% to 99.9% (0.001 to 0.999).")]

    def baseline(self, log_score: Floats, outcome: Outcome) -> Floats:
        return 100 * (log_score / math.log(max(self.width, 2)) + 1)

    def error(self, values: Floats, outcome: Outcome) -> Floats:
        misses = self.probabilities(values).copy()
        misses[:, outcome.index] -= 1
        return np.square(misses).sum(axis=1) / 2

    def aggregate(self, values: Floats, weights: Floats, doubt: float = 0) -> Floats:
        """NaN where a missing share of the weight, `doubt`, could have moved a median."""
        return self._from_medians(self._quantiles(values, weights, (0.5,), doubt)[:, :, 0])

    def quartiles(self, values: Floats, weights: Floats) -> Floats:
        quartiles = self._quantiles(values, weights, (0.25, 0.5, 0.75))
        quartiles[:, :, 1] = self._from_medians(quartiles[:, :, 1])
        return quartiles

    def describe_centre(self, centre: float) -> str:
        return percent(centre)

    def _from_medians(self, medians: Floats) -> Floats:
        return medians

    def _quantiles(
        self, values: Floats, weights: Floats, levels: tuple[float, ...], doubt: float = 0
    ) -> Floats:
        lines = [weighted_quantiles(line, weights, levels, doubt) for line in values.T]
        return np.stack(lines, axis=1)


@dataclass(frozen=True)
class Binary(Choice):
    """A forecast is one number, the probability of Yes."""

    name = "binary"
    label = "Yes or no"

    @property
    def width(self) -> int:
        return 1

    def _parse_outcome(self, text: str) -> str:
        if text.casefold() not in _YES_OR_NO:
            raise InvalidInput(f"“{text}” is not yes, no, annulled or ambiguous.")
        return _YES_OR_NO[text.casefold()]

    def _describe_outcome(self, resolution: str) -> str:
        return resolution.capitalize()

    def outcome(self, resolution: str) -> Outcome:
        return Outcome(int(resolution == "yes"))

    def probabilities(self, values: Floats) -> Floats:
        return np.hstack([1 - values, values])

    def from_probabilities(self, probabilities: Floats) -> Floats:
        return probabilities[:, 1:]

    def centre(self, values: Floats, outcome: Outcome) -> Floats:
        return values[:, 0]

    def describe(self, forecast: Floats) -> str:
        return percent(forecast[0])


@dataclass(frozen=True)
class MultipleChoice(Choice):
    """A forecast is a probability for each option."""

    options: tuple[str, ...]

    name = "multiple_choice"
    label = "Multiple choice"

    def __post_init__(self) -> None:
        object.__setattr__(self, "options", tuple(option.strip() for option in self.options))
        if not 2 <= len(self.options) <= MAX_OPTIONS:
            raise InvalidInput(f"Give from 2 to {MAX_OPTIONS} options.", "options")
        folded = [option.casefold() for option in self.options]
        for option in self.options:
            if not 0 < len(option) <= MAX_OPTION_LENGTH or "|" in option:
                message = f"An option needs 1 to {MAX_OPTION_LENGTH} characters, and no “|”."
                raise InvalidInput(message, "options")
            if folded.count(option.casefold()) > 1:
                raise InvalidInput(f"The option “{option}” is listed twice.", "options")
            if option.casefold() in VOID_RESOLUTIONS:
                message = f"“{option}” means that a question is not scored. Reword that option."
                raise InvalidInput(message, "options")

    @property
    def width(self) -> int:
        return len(self.options)

    def _checks(self, values: Floats) -> list[Check]:
        off = np.abs(values.sum(axis=1) - 1) > _SUM_TOLERANCE + _ROUNDING
        return [*super()._checks(values), (off, "The options' probabilities must add up to 100%.")]

    def _parse_outcome(self, text: str) -> str:
        for option in self.options:
            if option.casefold() == text.casefold():
                return option
        raise InvalidInput(f"“{text}” is not one of the options: {', '.join(self.options)}.")

    def _describe_outcome(self, resolution: str) -> str:
        return resolution

    def outcome(self, resolution: str) -> Outcome:
        return Outcome(self.options.index(resolution))

    def probabilities(self, values: Floats) -> Floats:
        return values

    def from_probabilities(self, probabilities: Floats) -> Floats:
        return probabilities

    def centre(self, values: Floats, outcome: Outcome) -> Floats:
        return values[:, outcome.index]

    def describe(self, forecast: Floats) -> str:
        favourite = int(np.argmax(forecast))
        return f"{self.options[favourite]} {percent(forecast[favourite])}"

    def rescale(self, shares: Floats) -> Floats:
        """Scale what each option has above the floor so that every row adds up to 1."""
        excess = np.maximum(shares - LOWEST, 0)
        excess[excess.sum(axis=1) < _ROUNDING] = 1
        return LOWEST + (1 - LOWEST * self.width) * excess / excess.sum(axis=1, keepdims=True)

    def _from_medians(self, medians: Floats) -> Floats:
        return self.rescale(medians)
