"""Marking results out of date. Call it in the transaction that changed their input."""

import time
from collections.abc import Iterable

from django.db import connection, transaction
from django.db.models import F

from contest.models import Contest, Job, Question

_ROWS_PER_STATEMENT = 500


def request(kind: Job.Kind, targets: Iterable[int], contest_id: int | None) -> None:
    """Raise each job's wanted version. A flag would lose a write made while the job runs."""
    now, ordered = time.time(), sorted(targets)
    with connection.cursor() as cursor:
        for first in range(0, len(ordered), _ROWS_PER_STATEMENT):
            batch = ordered[first : first + _ROWS_PER_STATEMENT]
            # The ORM's upsert can set a column, but not add to it.
            cursor.execute(
                "INSERT INTO contest_job (kind, target, contest_id, stale_since, wanted_version,"
                " stored_version, due_at, state, attempts, error) VALUES "
                + ", ".join(["(%s, %s, %s, %s, 1, 0, 0, 'idle', 0, '')"] * len(batch))
                + " ON CONFLICT (kind, target) DO UPDATE"
                " SET wanted_version = contest_job.wanted_version + 1,"
                " stale_since = COALESCE(contest_job.stale_since, excluded.stale_since)",
                [value for target in batch for value in (kind.value, target, contest_id, now)],
            )


def rescore(contest: Contest, questions: Iterable[Question] | None = None) -> None:
    """Recompute everything that rests on these questions, by default all of the contest's."""
    ids = (
        list(contest.questions.values_list("pk", flat=True))
        if questions is None
        else [question.pk for question in questions]
    )
    request(Job.Kind.SCORES, ids, contest.pk)
    if questions is None:
        rerank(contest)
    request(Job.Kind.CROWD, ids, contest.pk)


@transaction.atomic
def rebuild(contest: Contest) -> None:
    touch(contest)
    rescore(contest)


def rerank(contest: Contest) -> None:
    request(Job.Kind.LEADERBOARD, [contest.pk], contest.pk)


def touch(contest: Contest) -> None:
    """Start an organiser's change: take the contest's lock, and retire what was drawn from it."""
    Contest.objects.filter(pk=contest.pk).update(revision=F("revision") + 1)
    contest.refresh_from_db()
