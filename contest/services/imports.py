"""Storing forecasts that were read from a file, all or nothing, in short transactions.

They are written under new, inactive entrants, whom nothing counts. One small transaction then
switches those entrants on. An import never attaches forecasts to an account.
"""

from collections.abc import Iterable, Sequence
from itertools import repeat

import numpy as np
from django.db import connection, transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

import scoring
from contest.display.text import count_text
from contest.models import Contest, Entrant, Event, Forecast, Question, Upload, User
from contest.models.contest import new_code
from contest.models.forecast import NUMBER
from contest.services import audit, bulk, contests, entrants, questions, staleness
from contest.services.checkpoints import checkpoint
from scoring import InvalidInput
from scoring.results import Progress, no_progress
from scoring.times import to_micros

# Each transaction holds SQLite's one write lock for well under a tenth of a second.
_ENTRANTS_AT_ONCE = 500
_FORECASTS_AT_ONCE = 10_000
_NUMBERS_AT_ONCE = 500_000

_COLUMNS = {"question_id": "int8", "entrant_id": "int8", "time": "int8", "data": "bytea"}

Row = tuple[int, int, int, bytes]


def import_contest(
    contest: Contest, data: scoring.Contest, progress: Progress = no_progress
) -> None:
    """Create an unsaved contest with all that is in `data`. Until it is whole, nobody sees it."""
    for abandoned in Contest.objects.filter(slug=contest.slug, is_ready=False):
        contests.delete(abandoned)
    contest.set_rule(data.rule)
    contest.is_ready = False
    contests.create(contest, None)
    try:
        made = [questions.from_scoring(spec) for spec in data.questions]
        questions.add(contest, None, made)
        staged = stage(contest, made, data, None, progress)
        with transaction.atomic():
            activate(contest, None, staged, data)
            Contest.objects.filter(pk=contest.pk).update(is_ready=True)
    except BaseException:
        contests.delete(contest)
        raise
    contest.is_ready = True


def stage(
    contest: Contest,
    asked: Sequence[Question],
    data: scoring.Contest,
    upload: Upload | None,
    progress: Progress,
) -> list[int]:
    """Write the entrants and their forecasts, switched off. Returns the entrants' ids."""
    _lock_types(contest, asked, data)
    rows = [
        Entrant(
            contest=contest,
            upload=upload,
            is_active=False,
            name=each.name,
            is_bot=each.is_bot,
            unranked=each.unranked,
            group=each.group,
            email=each.email.lower(),
            claim_code=new_code(),
        )
        for each in data.entrants.values()
    ]
    for first in range(0, len(rows), _ENTRANTS_AT_ONCE):
        Entrant.objects.bulk_create(rows[first : first + _ENTRANTS_AT_ONCE])
    ids = np.zeros(max(data.entrants, default=0) + 1, np.int64)
    ids[list(data.entrants)] = [row.pk for row in rows]

    total, done, numbers = sum(map(len, data.entries)), 0, 0
    batch: list[Row] = []
    for question, entries in zip(asked, data.entries, strict=True):
        step = min(_FORECASTS_AT_ONCE, _NUMBERS_AT_ONCE // question.type.width)
        # A log may be in any order, and pages take someone's last row for their latest.
        order = np.argsort(entries.time, kind="stable")
        for first in range(0, len(entries), step):
            part = entries.take(order[first : first + step])
            batch += _rows(question.pk, ids[part.forecaster], part)
            done, numbers = done + len(part), numbers + part.values.size
            if len(batch) >= _FORECASTS_AT_ONCE or numbers >= _NUMBERS_AT_ONCE or done == total:
                bulk.insert("contest_forecast", _COLUMNS, batch)
                batch, numbers = [], 0
                checkpoint()
                progress("Storing forecasts", done, total)
    if connection.vendor == "postgresql":
        # Until autovacuum comes round, pages' queries would be planned for the tables as they were.
        with connection.cursor() as cursor:
            cursor.execute("ANALYZE contest_forecast, contest_entrant, contest_question")
    return [row.pk for row in rows]


@transaction.atomic
def activate(
    contest: Contest,
    actor: User | None,
    staged: Sequence[int],
    data: scoring.Contest,
) -> None:
    staleness.touch(contest)
    taken = set(contest.entrants.filter(is_active=True).values_list("name", flat=True))
    imported = {each.name for each in data.entrants.values()}
    for pk, each in zip(staged, data.entrants.values(), strict=True):
        if each.name in taken:
            name = entrants.free_name(contest, each.name, also_taken=imported)
            Entrant.objects.filter(pk=pk).update(name=name)
            imported.add(name)
    switched = sum(
        Entrant.objects.filter(pk__in=staged[first : first + 10_000]).update(is_active=True)
        for first in range(0, len(staged), 10_000)
    )
    if switched != len(staged):
        raise RuntimeError("Another worker has taken over this import.")
    forecasts = count_text(sum(map(len, data.entries)), "forecast")
    text = f"Imported {forecasts} from {count_text(len(staged), 'entrant')}."
    audit.record(contest, actor, Event.Kind.IMPORT, text)
    staleness.rescore(contest)


def discard(contest: Contest, staged: QuerySet[Entrant]) -> None:
    """Delete what an import that never finished had written."""
    if not staged.exists():
        return
    while batch := list(staged.values_list("pk", flat=True)[:200]):
        Entrant.objects.filter(pk__in=batch).delete()
    with transaction.atomic():
        staleness.touch(contest)
        list(contest.questions.select_for_update(no_key=True).values_list("pk"))
        has_forecasts = Exists(Forecast.objects.filter(question=OuterRef("pk")))
        contest.questions.exclude(has_forecasts).update(last_forecast=None)
        staleness.rescore(contest)


@transaction.atomic
def _lock_types(contest: Contest, asked: Sequence[Question], data: scoring.Contest) -> None:
    """Mark the questions as forecast first, so that their options and bounds stay as read."""
    staleness.touch(contest)
    answered = {q.pk: q.type for q, each in zip(asked, data.entries, strict=True) if len(each)}
    current = contest.questions.select_for_update(no_key=True).only(
        "contest", "type_name", "type_settings"
    )
    if {question.pk: question.type for question in current if question.pk in answered} != answered:
        raise InvalidInput("A question was changed while the file was being read. Try again.")
    unlocked = contest.questions.filter(pk__in=answered, last_forecast=None)
    unlocked.update(last_forecast=to_micros(timezone.now()))


def _rows(question: int, people: np.ndarray, entries: scoring.Entries) -> Iterable[Row]:
    packed = np.ascontiguousarray(entries.values, NUMBER)
    data = packed.view(f"V{packed.shape[1] * NUMBER.itemsize}").ravel().tolist()
    for row in np.flatnonzero(entries.withdrawn).tolist():
        data[row] = b""
    return zip(repeat(question), people.tolist(), entries.time.tolist(), data)
