from collections.abc import Sequence
from typing import Any

from rest_framework import serializers

from contest.api import finding
from contest.api.endpoints import Empty, UserRequest, endpoint
from contest.api.errors import Refusal
from contest.api.fields import Id, Number, NumberOrText, Numbers, NumbersByName
from contest.models import Question, User
from contest.services.forecasts import UNKNOWN, Answer, NotAllowed, NotOpen, Refused, submit
from scoring import Binary, Date, InvalidInput, MultipleChoice, QuestionType, Ranged
from scoring.percentiles import MAX_POINTS, cdf_from_percentiles

MAX_BATCH = 1000
_BATCH: dict[str, Any] = {"many": True, "allow_empty": False, "max_length": MAX_BATCH}
_UNUSED: dict[str, Any] = {"required": False, "allow_null": True}
_KEYS: dict[str, type[QuestionType]] = {
    "probability_yes": Binary,
    "probability_yes_per_category": MultipleChoice,
    "continuous_cdf": Ranged,
    "percentiles": Ranged,
}


class Percentile(serializers.Serializer):
    percentile = Number(help_text="A probability between 0 and 1: 0.5 for the median.")
    value = NumberOrText(help_text="In the question's units. A date is Unix seconds or ISO 8601.")


class Withdrawal(serializers.Serializer):
    question = Id()


class NewForecast(Withdrawal):
    """Give one of the four kinds of value. The others may be null."""

    probability_yes = Number(**_UNUSED, help_text="Binary: from 0.001 to 0.999.")
    probability_yes_per_category = NumbersByName(
        **_UNUSED, help_text="Multiple choice: every option's probability, adding up to 1."
    )
    continuous_cdf = Numbers(
        **_UNUSED, help_text="On a range: the CDF at each point of `scaling.continuous_range`."
    )
    percentiles = serializers.ListSerializer[Any](
        child=Percentile(),
        max_length=MAX_POINTS,
        **_UNUSED,
        help_text="On a range: a few points, from which the site makes a smooth, valid CDF.",
    )


_EXAMPLE = {"question": 1, "probability_yes": 0.7}


@endpoint("POST", body=NewForecast(**_BATCH), example=_EXAMPLE, status=201, refusals=[403, 405])
def forecast(request: UserRequest, body: list[dict[str, Any]]) -> Empty:
    """Forecast on up to 1,000 questions.

    All are saved, or none. Each replaces your earlier forecast on its question.
    """
    answers, fields, faults = [], [], {}
    for index, (question, item) in enumerate(zip(_find(request.user, body), body, strict=True)):
        key = "question"
        try:
            key = _key(question.type, item)
            answers.append(_answer(question, key, item[key]))
        except InvalidInput as error:
            faults[f"{index}.{error.field or key}"] = str(error)
        fields.append(key)
    if faults:
        raise Refusal(400, faults)
    return _save(request.user, answers, fields)


@endpoint("POST", body=Withdrawal(**_BATCH), status=201, refusals=[403, 405])
def withdraw(request: UserRequest, body: list[dict[str, Any]]) -> Empty:
    """Withdraw forecasts.

    The time for which they stood still counts. Where none stands, nothing happens.
    """
    answers = [Answer(question, None) for question in _find(request.user, body)]
    return _save(request.user, answers, ["question"] * len(answers))


def _find(user: User, items: Sequence[dict[str, Any]]) -> list[Question]:
    """This comes before any check of the values, whose messages would describe the question."""
    ids = [item["question"] for item in items]
    found = finding.published_questions(user, set(ids))
    if unknown := {f"{index}.question": UNKNOWN for index, pk in enumerate(ids) if pk not in found}:
        raise Refusal(400, unknown)
    return [found[pk] for pk in ids]


def _key(kind: QuestionType, item: dict[str, Any]) -> str:
    """The one key that holds the forecast."""
    fitting = [key for key, takes in _KEYS.items() if isinstance(kind, takes)]
    given = [key for key in _KEYS if item.get(key) is not None]
    if len(given) == 1 and given[0] in fitting:
        return given[0]
    at_fault = next((key for key in given if key not in fitting), fitting[0])
    wanted = " or ".join(fitting)
    raise InvalidInput(f"A {kind.name} question takes {wanted}, and no other value.", at_fault)


def _answer(question: Question, key: str, given: Any) -> Answer:
    kind = question.type
    if isinstance(kind, MultipleChoice):
        if given.keys() != set(kind.options):
            raise InvalidInput(f"Give exactly these options: {' | '.join(kind.options)}")
        return Answer(question, [given[option] for option in kind.options])
    if isinstance(kind, Ranged) and key == "percentiles":
        points = sorted((point["percentile"], _value(kind, point["value"])) for point in given)
        return Answer(question, cdf_from_percentiles(kind, points), points)
    return Answer(question, given if kind.ranged else [given])


def _value(kind: Ranged, given: float | str) -> float:
    """Read as typed text is, so that it is held to the same limits."""
    if isinstance(given, str):
        return kind.parse_value(given)
    if not isinstance(kind, Date):
        return kind.parse_value(repr(given))
    try:
        return kind.parse_value(kind.spell_value(given))
    except OverflowError as error:
        raise InvalidInput(f"{given:g} is not a date in Unix seconds.") from error


def _save(user: User, answers: Sequence[Answer], fields: Sequence[str]) -> Empty:
    try:
        submit(user, answers)
    except Refused as refused:
        status = {NotOpen: 405, NotAllowed: 403}.get(type(refused), 400)
        messages = {
            f"{index}.{fields[index] if status == 400 and text != UNKNOWN else 'question'}": text
            for index, text in refused.messages.items()
        }
        raise Refusal(status, messages) from refused
    return {}
