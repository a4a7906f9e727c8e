"""Finding stale results and handing them to Celery. Any number of dispatchers may run."""

import logging
import time

from django.conf import settings
from django.db import close_old_connections, transaction
from django.db.models import F

from contest.jobs.kinds import HANDLERS
from contest.jobs.runner import LEASE_SECONDS, stale_jobs
from contest.jobs.tasks import run_job
from contest.models import Job
from contest.services import staleness
from contest.services.checkpoints import checkpoint

log = logging.getLogger(__name__)

TICK_SECONDS = 0.1
CHECKPOINT_SECONDS = 1
# Few enough that queued jobs start well within their lease.
MAX_IN_FLIGHT = 64


def claim(lane: str) -> list[int]:
    """Lease the jobs that are due. The attempt counts now, so one that kills its worker shows."""
    now = time.time()
    kinds = [kind for kind, handler in HANDLERS.items() if handler.lane == lane]
    stale = stale_jobs().filter(kind__in=kinds)
    due = stale.filter(due_at__lte=now).order_by("stale_since")
    if not due.exists():
        return []
    with transaction.atomic():
        room = MAX_IN_FLIGHT - stale.filter(due_at__gt=now).exclude(state=Job.State.IDLE).count()
        free = due.select_for_update(skip_locked=True).values_list("pk", flat=True)
        ids = list(free[: max(room, 0)])
        Job.objects.filter(pk__in=ids).update(
            state=Job.State.QUEUED, due_at=now + LEASE_SECONDS, attempts=F("attempts") + 1
        )
    return ids


def dispatch(lane: str) -> None:
    for job_id in claim(lane):
        # If this fails, the leases run out and the jobs are claimed again.
        run_job.apply_async((job_id,), queue=lane)


def dispatch_forever(lane: str) -> None:
    is_mail_started = not settings.MAIL_ENABLED
    next_checkpoint = 0.0
    while True:
        try:
            if not is_mail_started:
                staleness.request(Job.Kind.MAIL, [0], None)
                is_mail_started = True
            if time.monotonic() > next_checkpoint:
                next_checkpoint = time.monotonic() + CHECKPOINT_SECONDS
                checkpoint()
            dispatch(lane)
            time.sleep(TICK_SECONDS)
        except Exception as error:
            log.warning("Cannot dispatch jobs; trying again. %s: %s", type(error).__name__, error)
            close_old_connections()
            time.sleep(1)
