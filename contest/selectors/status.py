import time
from dataclasses import dataclass

from django.conf import settings
from django.db import connection
from django.db.models import Count, Min, Q

from contest.models import Job, Mail

# A job that is running has one attempt. A second means that the first never finished.
_FAILING_ATTEMPTS = 2
_LISTED = 100


@dataclass(frozen=True)
class Status:
    pending: int
    oldest_seconds: float
    failing: list[Job]
    failing_mail: list[Mail]
    database: str
    broker: str


def site_status() -> Status:
    stale = Job.objects.filter(stale_since__isnull=False)
    # The mail job is always waiting for its next round.
    waiting = stale.exclude(kind=Job.Kind.MAIL).aggregate(
        count=Count("pk"), since=Min("stale_since")
    )
    failing = stale.filter(~Q(error="") | Q(attempts__gte=_FAILING_ATTEMPTS))
    return Status(
        pending=waiting["count"],
        oldest_seconds=max(time.time() - waiting["since"], 0) if waiting["count"] else 0,
        failing=list(failing.select_related("contest").order_by("stale_since")[:_LISTED]),
        failing_mail=list(Mail.objects.exclude(error="").order_by("-pk")[:_LISTED]),
        database=connection.display_name,
        broker="Redis" if settings.REDIS_URL else "each worker's memory",
    )
