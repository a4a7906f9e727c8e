import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import IO, Any

from django.core.management import CommandError

from contest.jobs.errors import JobFailed
from contest.jobs.runner import catch_up
from contest.management import terminal
from contest.management.backups.load import load
from contest.management.base import SiteCommand, migrate
from contest.models import Contest
from contest.services.checkpoints import checkpoint
from scoring.results import Progress


class Command(SiteCommand):
    help = "Load a backup into an empty database, all or nothing, and compute its results."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="what `backup` wrote, or - to pipe")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with terminal.progress_bars() as progress:
            try:
                if str(file) == "-":
                    rows = load(sys.stdin.buffer, lambda: None)
                else:
                    with file.open("rb") as stream:
                        rows = _load_file(stream, file.stat().st_size, progress)
            except OSError as error:
                message = f"Cannot read {file}: {error.strerror}."
                raise CommandError(terminal.plain(message)) from error
            checkpoint()
            migrate()
            failures = []
            for contest in Contest.objects.filter(is_ready=True):
                try:
                    catch_up(contest, progress)
                except JobFailed as error:
                    failures.append(f"{contest.slug}: {error} Workers will try again.")
        print(terminal.plain("\n".join([f"Restored {rows:,} rows.", *failures])))


def _load_file(stream: IO[bytes], size: int, progress: Progress) -> int:
    # A named pipe has no size, and cannot tell its position.
    return load(stream, lambda: progress("Restoring", stream.tell() if size else 0, size))
