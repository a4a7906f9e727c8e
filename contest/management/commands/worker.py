import os
import signal
import threading
import warnings
from argparse import ArgumentParser
from contextlib import nullcontext
from typing import Any

from django.core.management import CommandError
from django.db import connection

from contest.jobs.lanes import LANES
from contest.management.base import SiteCommand, migrate
from contest.management.broker import check_redis
from contest.management.supervisor import end_with_supervisor, is_supervised, supervise
from contest.models import Job
from contest.services.checkpoints import checkpointing


class Command(SiteCommand):
    help = "Run the background work: a process for quick jobs and one for slow jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--lane", choices=LANES, help="run only that process")
        parser.add_argument(
            "--check", action="store_true", help="only check that the database and Redis answer"
        )

    def handle(self, *args: Any, lane: str | None, check: bool, **options: Any) -> None:
        if check:
            Job.objects.exists()
            if not check_redis():
                raise CommandError("Redis does not answer. Check REDIS_URL.")
            return
        end_with_supervisor()
        if not is_supervised():
            check_redis()
            migrate()
            connection.close()
        with nullcontext() if is_supervised() else checkpointing():
            if lane:
                _work(lane)
            else:
                supervise({f"{each} worker": ["worker", "--lane", each] for each in LANES})


def _work(lane: str) -> None:
    # Imported here to keep the supervisor small.
    from celery.exceptions import SecurityWarning
    from celery.signals import worker_ready
    from celery.worker import state

    from contest.celery import app
    from contest.jobs.dispatcher import dispatch_forever

    if connection.vendor == "postgresql":
        # On a shared host, people's requests come first. Not on SQLite, where a worker that waits
        # for a core may be holding the only write lock.
        os.nice(10)

    @worker_ready.connect
    def stop_quietly(**_: Any) -> None:
        """Celery's own handler does the same, and announces it on the terminal."""
        signal.signal(signal.SIGTERM, lambda *_: setattr(state, "should_stop", 0))

    # It warns of pickled messages, which this worker does not accept.
    warnings.simplefilter("ignore", SecurityWarning)
    threading.Thread(target=dispatch_forever, args=[lane], daemon=True).start()
    app.Worker(
        pool="solo",
        concurrency=1,
        queues=[lane],
        quiet=True,
        loglevel="WARNING",
        redirect_stdouts=False,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
