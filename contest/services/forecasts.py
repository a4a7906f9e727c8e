"""Forecasting and withdrawing: the one way in for pages and the API."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import transaction
from django.utils import timezone

from contest.models import Entrant, Forecast, Job, Question, User
from contest.models.forecast import pack_values
from contest.selectors import forecasts as own
from contest.selectors.visibility import may_enter
from contest.services import audit, entrants, outbox, staleness
from scoring import InvalidInput
from scoring.arrays import Floats
from scoring.times import to_datetime, to_micros

UNKNOWN = "There is no such question."
_DECIDING = (
    *("contest", "is_draft", "resolution", "resolved_time", "held_since", "open_time"),
    *("close_time", "last_forecast", "type_name", "type_settings"),
)


@dataclass(frozen=True)
class Answer:
    """`values` of None withdraws. `percentiles` are the points that a CDF was made from."""

    question: Question
    values: Sequence[float] | Floats | None
    percentiles: Sequence[tuple[float, float]] | None = None


class Refused(InvalidInput):
    """`messages` says why answers cannot be saved, by their place among the answers."""

    def __init__(self, messages: dict[int, str]) -> None:
        super().__init__(next(iter(messages.values())))
        self.messages = messages


class NotOpen(Refused):
    pass


class NotAllowed(Refused):
    pass


def submit(user: User, answers: Sequence[Answer], *, only_changes: bool = False) -> int:
    """Save all of the answers or none of them, and return how many made an entry.

    Withdrawing what does not stand does nothing, nor, with `only_changes`, does repeating it.
    """
    data = [_packed(answer, index) for index, answer in enumerate(answers)]
    by_contest: dict[int, list[int]] = {}
    for index, answer in enumerate(answers):
        by_contest.setdefault(answer.question.contest_id, []).append(index)
    for indexes in by_contest.values():
        if not may_enter(user, answers[indexes[0]].question.contest):
            raise Refused(dict.fromkeys(indexes, UNKNOWN))

    with transaction.atomic():
        now = _lock_and_stamp(answers)
        forecasts = []
        for _, indexes in sorted(by_contest.items()):
            chosen = [(answers[index], data[index]) for index in indexes]
            contest = answers[indexes[0]].question.contest
            entrant = entrants.enter(contest, user)
            if entrant.disqualified:
                raise NotAllowed(dict.fromkeys(indexes, "You are disqualified from this contest."))
            if new := _entries(entrant, chosen, to_micros(now), only_changes):
                staleness.request(Job.Kind.CROWD, {each.question_id for each in new}, contest.pk)
                outbox.queue_receipt(user, contest, now)
                forecasts += new
        Forecast.objects.bulk_create(forecasts)
        changed = Question.objects.filter(pk__in={each.question_id for each in forecasts})
        changed.update(last_forecast=to_micros(now))
    return len(forecasts)


def why_not_open(question: Question, now: datetime) -> str:
    """Empty if the question takes forecasts at that moment."""
    match question.status_at(now):
        case Question.Status.OPEN:
            return ""
        case Question.Status.RESOLVED:
            return "This question has been resolved, so it takes no more forecasts."
        case Question.Status.CLOSED:
            closed = audit.spell_time(question.contest, question.actual_close)
            return f"This question closed on {closed}, so it takes no more forecasts."
        case Question.Status.UPCOMING:
            opens = audit.spell_time(question.contest, question.open_time)
            return f"This question does not open until {opens}."
    return "This question has not been published."


def _packed(answer: Answer, index: int) -> bytes:
    try:
        values = None if answer.values is None else answer.question.type.validate(answer.values)
    except InvalidInput as error:
        raise Refused({index: str(error)}) from error
    return pack_values(values)


def _lock_and_stamp(answers: Sequence[Answer]) -> datetime:
    """Lock the questions, then read the clock, so that no answer slips past a close."""
    questions = Question.objects.filter(pk__in=[answer.question.pk for answer in answers])
    locked = {each.pk: each for each in questions.select_for_update(no_key=True).only(*_DECIDING)}
    # Hosts' clocks differ a little, and a forecast must never be stamped before an earlier one.
    latest = max((each.last_forecast or 0 for each in locked.values()), default=0)
    now = max(timezone.now(), to_datetime(latest + 1))
    not_open = {}
    for index, answer in enumerate(answers):
        question = locked.get(answer.question.pk)
        if question is None:
            raise Refused({index: UNKNOWN})
        if question.type != answer.question.type:
            raise Refused({index: "The question's options or range have just been changed."})
        question.contest = answer.question.contest
        if reason := why_not_open(question, now):
            not_open[index] = reason
    if not_open:
        raise NotOpen(not_open)
    return now


def _entries(
    entrant: Entrant, answers: Sequence[tuple[Answer, bytes]], time: int, only_changes: bool
) -> list[Forecast]:
    compared = [answer.question for answer, data in answers if only_changes or not data]
    standing = own.standing(entrant, compared) if compared else {}
    current = {pk: bytes(forecast.data) for pk, forecast in standing.items()}
    entries = []
    for answer, data in answers:
        pk = answer.question.pk
        if (only_changes or not data) and data == current.get(pk, b""):
            continue
        current[pk] = data
        entries.append(
            Forecast(
                question_id=pk,
                entrant_id=entrant.pk,
                time=time,
                data=data,
                percentiles=answer.percentiles,
            )
        )
    return entries
