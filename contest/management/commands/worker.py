import threading
import warnings
from argparse import ArgumentParser
from typing import Any

from celery.exceptions import SecurityWarning
from django.db import connection

from contest.jobs.lanes import LANES
from contest.management.base import SiteCommand, migrate
from contest.management.supervisor import end_with_supervisor, supervise


class Command(SiteCommand):
    help = "Run the background work: a process for quick jobs and one for slow jobs."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--lane", choices=LANES, help="run only that process")

    def handle(self, *args: Any, lane: str | None, **options: Any) -> None:
        end_with_supervisor()
        migrate()
        connection.close()
        if lane is None:
            supervise({f"{each} worker": ["worker", "--lane", each] for each in LANES})
            return
        # Imported here to keep the supervisor small.
        from contest.celery import app
        from contest.jobs.dispatcher import dispatch_forever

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
