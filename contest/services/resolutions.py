"""Resolving questions, correcting them and undoing it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import takewhile

from django.db import transaction
from django.utils import timezone

from contest.models import Contest, Event, Question, User
from contest.services import audit, questions, staleness
from scoring import InvalidInput
from scoring.times import to_datetime
from scoring.types import VOID_RESOLUTIONS

# Time to notice a mistake before entrants are mailed about it.
ANNOUNCE_AFTER = timedelta(minutes=15)
# A client's "now" may be a little ahead of the server's.
_CLOCK_SLACK = timedelta(minutes=1)
_REOPENED = "Reopened."


@dataclass(frozen=True)
class Verdict:
    """`known` is when the outcome became known. By default: now, or as first entered."""

    question: Question
    resolution: str
    known: datetime | None = None
    source: str = ""

    @property
    def outcome_text(self) -> str:
        kind = self.question.type
        try:
            return kind.describe_resolution(kind.parse_resolution(self.resolution))
        except InvalidInput:
            # The question was edited since. Confirming will say what is wrong.
            return self.resolution


def apply(verdict: Verdict, question: Question) -> None:
    """Check a verdict and set it on `question`, without saving. Previews use this too."""
    now = timezone.now()
    if question.is_draft:
        raise InvalidInput("Publish the question before resolving it.", "resolution")
    if verdict.known and verdict.known > now + _CLOCK_SLACK:
        raise InvalidInput("The outcome cannot have become known in the future.", "known")
    try:
        question.resolution = question.type.parse_resolution(verdict.resolution)
    except InvalidInput as error:
        raise InvalidInput(str(error), "resolution") from error
    is_too_early = verdict.known and verdict.known <= question.open_time
    if is_too_early and question.resolution not in VOID_RESOLUTIONS:
        raise InvalidInput(
            "That is before the question opened, so nobody would be scored."
            " Annul it, or correct its opening first.",
            "known",
        )
    question.resolved_time = (
        verdict.known
        or question.resolved_time
        or question.held_since
        or _after_every_forecast(question)
    )
    question.resolution_source = verdict.source
    question.held_since = None


@transaction.atomic
def resolve(
    contest: Contest, actor: User | None, verdicts: Sequence[Verdict], *, may_correct: bool = True
) -> int:
    """All or nothing. Returns how many changed: sending a verdict twice resolves once."""
    staleness.touch(contest)
    asked = contest.questions.filter(pk__in=[verdict.question.pk for verdict in verdicts])
    locked = {question.pk: question for question in asked.select_for_update(no_key=True)}
    changed = []
    for verdict in verdicts:
        question = locked[verdict.question.pk]
        if question.resolution and not may_correct:
            raise InvalidInput("This question is already resolved. Undo that first.", "resolution")
        was, before = question.outcome_text, _state(question)
        apply(verdict, question)
        if _state(question) == before:
            continue
        if question.outcome_text != was:
            question.announce_time = timezone.now() + ANNOUNCE_AFTER
        question.save()
        text = f"Corrected from “{was}” to" if was else "Resolved as"
        known = audit.spell_time(contest, question.resolved_time)
        text += f" “{question.outcome_text}”, known since {known}."
        text += f" Source: {verdict.source}" if verdict.source else ""
        audit.record(contest, actor, Event.Kind.RESOLUTION, text, question)
        changed.append(question)
    staleness.rescore(contest, changed)
    return len(changed)


@transaction.atomic
def undo(stale: Question, actor: User) -> None:
    question = questions.lock(stale)
    if not question.resolution:
        return
    text = f"Undid the resolution “{question.outcome_text}”."
    stopped = _stopped_taking_forecasts(question)
    question.held_since = stopped if stopped < question.close_time else None
    question.resolution = question.resolution_source = ""
    question.resolved_time = question.announce_time = None
    question.save()
    audit.record(question.contest, actor, Event.Kind.RESOLUTION, text, question)
    staleness.rescore(question.contest, [question])


@transaction.atomic
def close_early(stale: Question, actor: User) -> None:
    question = questions.lock(stale)
    if question.status == Question.Status.OPEN:
        question.held_since = _after_every_forecast(question)
        question.save()
        audit.record(question.contest, actor, Event.Kind.RESOLUTION, "Closed early.", question)


@transaction.atomic
def reopen(stale: Question, actor: User) -> None:
    question = questions.lock(stale)
    if question.held_since:
        question.held_since = None
        question.save()
        audit.record(question.contest, actor, Event.Kind.RESOLUTION, _REOPENED, question)


def _stopped_taking_forecasts(question: Question) -> datetime:
    """When it was really shut: a backdating is undone along with its outcome."""
    acts = question.events.filter(kind=Event.Kind.RESOLUTION).order_by("-pk")
    since_reopened = list(takewhile(lambda act: act.text != _REOPENED, acts))
    if not since_reopened:
        # It came resolved, from a file.
        return min(question.actual_close, timezone.now())
    return _after_every_forecast(question, since_reopened[-1].time)


def _after_every_forecast(question: Question, moment: datetime | None = None) -> datetime:
    return max(moment or timezone.now(), to_datetime((question.last_forecast or 0) + 1))


def _state(question: Question) -> tuple[object, ...]:
    return question.resolution, question.resolved_time, question.resolution_source
