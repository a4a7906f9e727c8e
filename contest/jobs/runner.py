"""Running one job: read its version, compute outside any transaction, store if still newest."""

import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from django.core.exceptions import ObjectDoesNotExist
from django.db import DatabaseError, connection, transaction
from django.db.models import F, Q, QuerySet

from contest.jobs.errors import JobFailed
from contest.jobs.kinds import HANDLERS
from contest.models import Contest, Job
from contest.services.checkpoints import checkpoint
from scoring.results import Progress, no_progress

log = logging.getLogger(__name__)

# A worker that says nothing for this long is taken for dead, and its job is claimed again.
LEASE_SECONDS = 10
MAX_BACK_OFF_SECONDS = 16


def stale_jobs() -> QuerySet[Job]:
    return Job.objects.filter(stale_since__isnull=False)


def run(job_id: int) -> bool:
    """Returns False if the job failed. A repeated or late message finds nothing to do."""
    started = time.time()
    row = Job.objects.filter(pk=job_id)
    is_free = ~Q(state=Job.State.RUNNING) | Q(due_at__lte=started)
    free = row.filter(is_free, stale_since__isnull=False)
    # The attempt counts now, so that one which kills its worker shows too.
    lease = {"state": Job.State.RUNNING, "due_at": started + LEASE_SECONDS}
    if not free.update(**lease, attempts=F("attempts") + 1) or not (job := row.first()):
        return True
    try:
        with _renewing_lease(job):
            finish(job, compute(job), started)
    except Exception as error:
        log.exception("Job “%s” failed, and will be tried again", job)
        back_off = min(2 ** min(job.attempts, 10), MAX_BACK_OFF_SECONDS)
        # PostgreSQL cannot store a NUL, and an error may quote anything.
        message = f"{type(error).__name__}: {error}"[:500].replace("\0", "")
        row.update(state=Job.State.IDLE, due_at=time.time() + back_off, error=message)
        return False
    log.debug("Job “%s” took %.3f s", job, time.time() - started)
    return True


def compute(job: Job) -> Callable[[], object]:
    try:
        return HANDLERS[job.kind].compute(job.target)
    except ObjectDoesNotExist:
        # What the result was for has been deleted.
        return lambda: None


@transaction.atomic
def finish(job: Job, store: Callable[[], object], started: float) -> None:
    """Store a result that was computed from `job.wanted_version`, unless it is out of date."""
    handler, version = HANDLERS[job.kind], job.wanted_version
    if handler.locks_contest and job.contest_id:
        list(Contest.objects.filter(pk=job.contest_id).select_for_update(no_key=True).only("pk"))
    row = Job.objects.filter(pk=job.pk)
    versions = row.select_for_update().values_list("wanted_version", "stored_version")
    if not versions or version <= versions[0][1]:
        return
    is_latest = version == versions[0][0]
    stores = is_latest or not handler.latest_only
    row.update(
        stored_version=version if stores else versions[0][1],
        stale_since=None if is_latest else started if stores else job.stale_since,
        due_at=time.time() + handler.rest_seconds,
        state=Job.State.IDLE,
        attempts=0,
        error="",
    )
    if stores:
        store()


def catch_up(
    contest: Contest, progress: Progress = no_progress, kinds: Iterable[str] = Job.Kind
) -> None:
    """Bring a contest up to date in this process, sharing the work with any worker.

    Each kind of job runs once, in order, for what was wanted when its turn came. A failure is
    raised at the end, so that it holds up nothing else.
    """
    failed: list[Job] = []
    for kind in kinds:
        wanted = dict(
            stale_jobs().filter(contest=contest, kind=kind).values_list("pk", "wanted_version")
        )
        total = len(wanted)
        while wanted:
            for done, pk in enumerate(wanted, total - len(wanted) + 1):
                if not run(pk):
                    failed.append(Job.objects.get(pk=pk))
                progress(f"Computing: {kind}", done, total)
            stored = Job.objects.filter(
                pk__in=set(wanted) - {job.pk for job in failed}
            ).values_list("pk", "stored_version")
            if wanted := {pk: wanted[pk] for pk, version in stored if version < wanted[pk]}:
                time.sleep(0.05)
        checkpoint()
    if failed:
        raise JobFailed(f"Results could not be computed. Job “{failed[0]}”: {failed[0].error}")


@contextmanager
def _renewing_lease(job: Job) -> Iterator[None]:
    finished = threading.Event()

    def renew() -> None:
        running = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING)
        while not finished.wait(LEASE_SECONDS / 3):
            # If the database is away, the job itself will fail and say so.
            with suppress(DatabaseError):
                running.update(due_at=time.time() + LEASE_SECONDS)
            connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        finished.set()
