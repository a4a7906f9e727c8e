"""Forecasting and withdrawing: the one way in for pages and the API."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db import connection, transaction
from django.utils import timezone

from contest.models import Job, Question, User
from contest.models.forecast import pack_values
from contest.selectors import forecasts as own
from contest.selectors import sql
from contest.selectors.visibility import may_enter
from contest.services import audit, entrants, outbox, staleness
from scoring import InvalidInput
from scoring.arrays import Floats
from scoring.times import to_datetime, to_micros

UNKNOWN = "There is no such question."
_DECIDING = (
    "id, is_draft, resolution, resolved_time, held_since, open_time, close_time, last_forecast,"
    " type_name, type_settings, contest_id"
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
    by_contest: dict[int, list[int]] = {}
    for index, answer in enumerate(answers):
        by_contest.setdefault(answer.question.contest_id, []).append(index)
    for indexes in by_contest.values():
        if not may_enter(user, answers[indexes[0]].question.contest):
            raise Refused(dict.fromkeys(indexes, UNKNOWN))
    data = [_packed(answer, index) for index, answer in enumerate(answers)]

    with transaction.atomic():
        now = _lock_and_stamp(answers)
        time, entries = to_micros(now), []
        for _, indexes in sorted(by_contest.items()):
            contest = answers[indexes[0]].question.contest
            entrant, is_disqualified = entrants.enter(contest, user)
            if is_disqualified:
                raise NotAllowed(dict.fromkeys(indexes, "You are disqualified from this contest."))
            chosen = [(answers[index], data[index]) for index in indexes]
            if new := _changes(user, chosen, only_changes):
                staleness.request(Job.Kind.CROWD, {each.question.pk for each, _ in new}, contest.pk)
                outbox.queue_receipt(user, contest, now)
                entries += [
                    (each.question.pk, entrant, time, packed, _as_json(each.percentiles))
                    for each, packed in new
                ]
        _append(entries, time)
    return len(entries)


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

    lock = " FOR NO KEY UPDATE" if connection.features.has_select_for_no_key_update else ""
    ids = sql.among({answer.question.pk for answer in answers})
    query = f"SELECT {_DECIDING} FROM contest_question WHERE id {ids} ORDER BY id{lock}"
    locked = {question.pk: question for question in Question.objects.raw(query)}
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


def _changes(
    user: User, answers: Sequence[tuple[Answer, bytes]], only_changes: bool
) -> list[tuple[Answer, bytes]]:
    compared = [answer.question for answer, data in answers if only_changes or not data]
    standing = own.standing(user, compared) if compared else {}
    current = {pk: bytes(forecast.data) for pk, forecast in standing.items()}
    changes = []
    for answer, data in answers:
        if (data and not only_changes) or data != current.get(answer.question.pk, b""):
            current[answer.question.pk] = data
            changes.append((answer, data))
    return changes


def _as_json(percentiles: Sequence[tuple[float, float]] | None) -> str | None:
    return None if percentiles is None else json.dumps(percentiles)


def _append(entries: Sequence[tuple[int, int, int, bytes, str | None]], time: int) -> None:
    """In plain SQL, which halves the time that the questions stay locked."""
    if not entries:
        return
    with connection.cursor() as cursor:
        cursor.execute(
            "INSERT INTO contest_forecast (question_id, entrant_id, time, data, percentiles)"
            " VALUES " + ", ".join(["(%s, %s, %s, %s, %s)"] * len(entries)),
            [value for entry in entries for value in entry],
        )
        ids = sql.among({entry[0] for entry in entries})
        cursor.execute(f"UPDATE contest_question SET last_forecast = %s WHERE id {ids}", [time])
