"""From a post as an organiser's script sends it to an unsaved question."""

from datetime import datetime
from typing import Any

from rest_framework import serializers

from contest.api.fields import Id, Number, Time
from contest.models import Question
from scoring import Discrete, InvalidInput, MultipleChoice, QuestionType, Ranged, question_type
from scoring.types import TYPES
from scoring.types.choice import MAX_OPTIONS

_OPTIONAL: dict[str, Any] = {"allow_null": True, "default": None}
_TIMES = {
    "open_time": "open_time",
    "close_time": "scheduled_close_time",
    "due_time": "scheduled_resolve_time",
    "reveal_time": "cp_reveal_time",
}
# The API's name for each field that a refusal can name.
API_NAMES = _TIMES | {
    "title": "title",
    "resolution_criteria": "resolution_criteria",
    "weight": "question_weight",
    "options": "options",
    "min": "scaling.range_min",
    "max": "scaling.range_max",
    "scale": "scaling.zero_point",
    "bins": "inbound_outcome_count",
}


def _longest(name: str) -> int:
    return Question._meta.get_field(name).max_length or 0  # type: ignore[union-attr]


def _text(name: str) -> serializers.CharField:
    return serializers.CharField(max_length=_longest(name), allow_blank=True, **_OPTIONAL)


class Schedule(serializers.Serializer):
    open_time = Time(**_OPTIONAL)
    scheduled_close_time = Time(**_OPTIONAL)
    scheduled_resolve_time = Time(**_OPTIONAL)
    cp_reveal_time = Time(**_OPTIONAL, help_text="The crowd is hidden until then.")


class NewScaling(serializers.Serializer):
    range_min = Number(**_OPTIONAL, help_text="Unix seconds for a date. -0.5 for a discrete 0.")
    range_max = Number(**_OPTIONAL)
    zero_point = Number(**_OPTIONAL, help_text="Below `range_min`, for a log scale.")


class NewQuestion(Schedule):
    type = serializers.ChoiceField(list(TYPES))
    title = _text("title")
    description = _text("description")
    resolution_criteria = _text("resolution_criteria")
    fine_print = _text("resolution_criteria")
    unit = _text("unit")
    scheduled_close_time = Time()
    question_weight = Number(**_OPTIONAL)
    options = serializers.ListField(
        child=serializers.CharField(), max_length=MAX_OPTIONS, **_OPTIONAL
    )
    scaling = NewScaling(**_OPTIONAL)
    inbound_outcome_count = serializers.IntegerField(**_OPTIONAL)
    open_lower_bound = serializers.BooleanField(**_OPTIONAL)
    open_upper_bound = serializers.BooleanField(**_OPTIONAL)


class NewPost(serializers.Serializer):
    default_project = Id(help_text="The contest's id.")
    title = _text("title")
    question = NewQuestion()


def schedule_fields(given: dict[str, Any]) -> dict[str, object]:
    return {name: given[spelt] for name, spelt in _TIMES.items() if given[spelt]}


def draft(post: dict[str, Any], now: datetime) -> Question:
    given = post["question"]
    if not (title := given["title"] or post["title"]):
        raise InvalidInput("Give the question a title.", "title")
    criteria = "\n\n".join(filter(None, (given["resolution_criteria"], given["fine_print"])))
    if len(criteria) > (most := _longest("resolution_criteria")):
        message = f"With the fine print, the criteria can have up to {most:,} characters."
        raise InvalidInput(message, "resolution_criteria")
    question = Question(
        title=title,
        description=given["description"] or "",
        resolution_criteria=criteria,
        unit=given["unit"] or "",
        weight=1 if given["question_weight"] is None else given["question_weight"],
        is_draft=True,
        **{"open_time": now} | schedule_fields(given),
    )
    question.set_type(_type(given))
    return question


def _type(given: dict[str, Any]) -> QuestionType:
    kind = TYPES[given["type"]]
    if kind is MultipleChoice:
        return MultipleChoice(tuple(given["options"] or ()))
    return _range(kind, given) if issubclass(kind, Ranged) else question_type(kind.name)


def _range(kind: type[Ranged], given: dict[str, Any]) -> Ranged:
    scaling = given["scaling"] or {}
    for bound in ("min", "max"):
        if scaling.get(f"range_{bound}") is None:
            raise InvalidInput(f"A {kind.name} question needs both ends of its range.", bound)
        if kind is Discrete and scaling[f"range_{bound}"] % 1 != 0.5:
            message = "Outcomes are whole numbers, with half a step beyond: 0 to 3 is -0.5 to 3.5."
            raise InvalidInput(message, bound)
    margin = 0.5 if kind is Discrete else 0
    made = kind(
        minimum=scaling["range_min"] + margin,
        maximum=scaling["range_max"] - margin,
        open_lower=bool(given["open_lower_bound"]),
        open_upper=bool(given["open_upper_bound"]),
        zero_point=scaling["zero_point"],
    )
    if given["inbound_outcome_count"] not in (None, made.bins):
        raise InvalidInput(f"This range has {made.bins} outcomes or bins.", "bins")
    return made
