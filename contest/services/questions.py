"""Writing questions."""

from collections.abc import Sequence
from itertools import count

from django.db import transaction
from django.utils import timezone

import scoring
from contest.models import Contest, Event, Job, Question, User
from contest.services import audit, staleness
from scoring import InvalidInput
from scoring.times import to_datetime

MAX_QUESTIONS = 10_000
_TIMES = {
    "open_time": "opening",
    "close_time": "close",
    "spot_time": "spot time",
    "reveal_time": "reveal time",
}
_TEXTS = {
    "title": "title",
    "description": "background",
    "resolution_criteria": "criteria",
    "unit": "unit",
}


def from_scoring(spec: scoring.Question) -> Question:
    """An unsaved question, from one that was read from a file."""
    times = {name: getattr(spec, name) for name in (*_TIMES, "resolved_time")}
    question = Question(
        key=spec.id,
        title=spec.title or spec.id,
        description=spec.description,
        resolution_criteria=spec.resolution_criteria,
        unit=spec.unit,
        categories=list(spec.categories),
        weight=spec.weight,
        resolution=spec.resolution,
        **{name: to_datetime(micros) for name, micros in times.items() if micros is not None},
    )
    question.set_type(spec.type)
    if not question.resolution:
        question.due_time, question.resolved_time = question.resolved_time, None
    return question


@transaction.atomic
def add(contest: Contest, actor: User | None, questions: Sequence[Question]) -> None:
    """Those with no key get the next free number."""
    staleness.touch(contest)
    taken = set(contest.questions.values_list("key", flat=True))
    if len(taken) + len(questions) > MAX_QUESTIONS:
        raise InvalidInput(f"A contest can have at most {MAX_QUESTIONS:,} questions.")
    for question in questions:
        if question.key in taken:
            raise InvalidInput(f"The contest already has a question with the id “{question.key}”.")
    numbers = count(len(taken) + 1)
    taken |= {question.key for question in questions}
    for question in questions:
        question.contest = contest
        question.key = question.key or next(str(n) for n in numbers if str(n) not in taken)
        question.is_draft = question.is_draft and not question.resolution
        question.for_scoring()
    Question.objects.bulk_create(questions, batch_size=200)
    if resolved := [question for question in questions if question.resolution]:
        text = f"Added questions that were already resolved: {len(resolved):,}."
        audit.record(contest, actor, Event.Kind.RESOLUTION, text)
        staleness.rescore(contest, resolved)


def lock(question: Question) -> Question:
    """Start a change to one question. Returns it as it is now."""
    staleness.touch(question.contest)
    return question.contest.questions.select_for_update(no_key=True).get(pk=question.pk)


@transaction.atomic
def update(
    stale: Question,
    actor: User,
    changes: dict[str, object],
    kind: scoring.QuestionType | None = None,
) -> Question:
    """Set the fields named in `changes`. After the first forecast, the audit log says so."""
    question = lock(stale)
    is_locked = question.is_locked
    if kind is not None and kind != question.type:
        if is_locked:
            raise InvalidInput("The type, options and bounds are locked by the first forecast.")
        question.set_type(kind)
    if is_locked and changes.get("is_draft"):
        raise InvalidInput("A question that has been forecast or resolved cannot become a draft.")
    notes = _describe_changes(question, changes)
    if question.is_draft:
        question.published = timezone.now()
    for name, value in changes.items():
        setattr(question, name, value)
    question.for_scoring()
    question.save()
    if is_locked and notes:
        audit.record(question.contest, actor, Event.Kind.QUESTION, " ".join(notes), question)
        staleness.rescore(question.contest, [question])
    return question


@transaction.atomic
def publish_drafts(contest: Contest) -> int:
    staleness.touch(contest)
    return contest.questions.filter(is_draft=True).update(is_draft=False, published=timezone.now())


@transaction.atomic
def clarify(question: Question, actor: User, text: str) -> None:
    if question.is_draft:
        raise InvalidInput("Nobody can see a draft. Edit it instead.")
    staleness.touch(question.contest)
    audit.record(question.contest, actor, Event.Kind.CLARIFICATION, text, question)


@transaction.atomic
def delete(stale: Question) -> None:
    question = lock(stale)
    if question.is_locked:
        raise InvalidInput("A question that has been forecast or resolved stays. Annul it instead.")
    Job.objects.filter(kind__in=(Job.Kind.SCORES, Job.Kind.CROWD), target=question.pk).delete()
    question.delete()
    staleness.rerank(question.contest)


def _describe_changes(question: Question, changes: dict[str, object]) -> list[str]:
    def spell(value: object) -> str:
        if isinstance(value, int | float):
            return f"{value:g}"
        return audit.spell_time(question.contest, value)  # type: ignore[arg-type]

    changed = {name for name, value in changes.items() if value != getattr(question, name)}
    return [
        f"Changed the {label} from {spell(getattr(question, name))} to {spell(changes[name])}."
        for name, label in (_TIMES | {"weight": "weight"}).items()
        if name in changed
    ] + [
        f"Edited the {label}. It read: “{getattr(question, name)}”"
        for name, label in _TEXTS.items()
        if name in changed
    ]
