"""How forecasts, times and resolutions are spelt in the API, where it differs from storage."""

from scoring import QuestionType
from scoring.arrays import Floats
from scoring.times import SECOND

_TAILS = {"below": "below_lower_bound", "above": "above_upper_bound"}
_STORED_TAILS = {spelt: stored for stored, spelt in _TAILS.items()}


def forecast_values(kind: QuestionType, values: Floats) -> list[float]:
    """[no, yes], a probability for each option, or the CDF."""
    numbers = values.tolist()
    return [1 - numbers[0], numbers[0]] if kind.width == 1 else numbers


def seconds(micros: int) -> float:
    return micros / SECOND


def spell_resolution(kind: QuestionType, stored: str) -> str:
    return _TAILS.get(stored, stored) if kind.ranged else stored


def read_resolution(kind: QuestionType, spelt: str) -> str:
    return _STORED_TAILS.get(spelt, spelt) if kind.ranged else spelt
