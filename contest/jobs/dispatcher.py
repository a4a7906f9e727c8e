"""Finding stale results and handing them to Celery. Any number of dispatchers may run."""

import logging
import time

from django.conf import settings
from django.db import close_old_connections, transaction

from contest.jobs.kinds import HANDLERS
from contest.jobs.runner import LEASE_SECONDS, stale_jobs
from contest.jobs.tasks import run_job
from contest.models import Job
from contest.services import staleness

log = logging.getLogger(__name__)

TICK_SECONDS = 0.1
_WARN_EVERY_SECONDS = 30
# Few enough that queued jobs start well within their lease.
MAX_IN_FLIGHT = 64


def claim(lane: str) -> list[int]:
    """Lease the jobs that are due."""
    now = time.time()
    kinds = [kind for kind, handler in HANDLERS.items() if handler.lane == lane]
    stale = stale_jobs().filter(kind__in=kinds)
    # A job that kills its worker takes the queue behind it along, so it goes last.
    due = stale.filter(due_at__lte=now).order_by("attempts", "stale_since")
    if not due.exists():
        return []
    with transaction.atomic():
        room = MAX_IN_FLIGHT - stale.filter(due_at__gt=now).exclude(state=Job.State.IDLE).count()
        free = due.select_for_update(skip_locked=True).values_list("pk", flat=True)
        ids = list(free[: max(room, 0)])
        Job.objects.filter(pk__in=ids).update(state=Job.State.QUEUED, due_at=now + LEASE_SECONDS)
    return ids


def dispatch(lane: str) -> None:
    ids = claim(lane)
    for sent, job_id in enumerate(ids):
        try:
            run_job.apply_async((job_id,), queue=lane)
        except Exception:
            # Otherwise they would sit out their leases after Redis is back.
            Job.objects.filter(pk__in=ids[sent:], state=Job.State.QUEUED).update(
                state=Job.State.IDLE, due_at=0
            )
            raise


def dispatch_forever(lane: str) -> None:
    is_mail_started = not settings.MAIL_ENABLED
    next_warning = 0.0
    while True:
        try:
            if not is_mail_started:
                staleness.request(Job.Kind.MAIL, [0], None)
                is_mail_started = True
            dispatch(lane)
            time.sleep(TICK_SECONDS)
        except Exception as error:
            if time.monotonic() > next_warning:
                next_warning = time.monotonic() + _WARN_EVERY_SECONDS
                log.warning(
                    "Cannot dispatch jobs; still trying. %s: %s", type(error).__name__, error
                )
            close_old_connections()
            time.sleep(1)
