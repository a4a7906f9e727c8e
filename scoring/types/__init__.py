"""The five question types. To add one, subclass `QuestionType` and list it in `TYPES`."""

from typing import Any

from scoring.errors import InvalidInput
from scoring.types.base import HIGHEST, LOWEST, VOID_RESOLUTIONS, Outcome, QuestionType, percent
from scoring.types.choice import Binary, MultipleChoice
from scoring.types.date import Date
from scoring.types.discrete import Discrete
from scoring.types.ranged import Numeric, Ranged

__all__ = [
    "HIGHEST",
    "LOWEST",
    "TYPES",
    "VOID_RESOLUTIONS",
    "Binary",
    "Date",
    "Discrete",
    "MultipleChoice",
    "Numeric",
    "Outcome",
    "QuestionType",
    "Ranged",
    "percent",
    "question_type",
]

TYPES: dict[str, type[QuestionType]] = {
    kind.name: kind for kind in (Binary, MultipleChoice, Numeric, Discrete, Date)
}


def question_type(name: str, **settings: Any) -> QuestionType:
    """
    >>> question_type("discrete", minimum=0, maximum=10).width
    12
    """
    if name not in TYPES:
        raise InvalidInput(f"“{name}” is not a question type: {', '.join(TYPES)}.", "type")
    return TYPES[name](**settings)
