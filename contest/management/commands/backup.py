import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO, Any

from django.core.management import CommandError
from django.utils import timezone

from contest.management import terminal
from contest.management.backups.dump import dump
from contest.management.backups.format import is_backup
from contest.management.base import SiteCommand


class Command(SiteCommand):
    help = "Write everything that the site holds to one file. The site can stay up."

    def add_arguments(self, parser: ArgumentParser) -> None:
        where = parser.add_mutually_exclusive_group()
        where.add_argument(
            "file", nargs="?", type=Path, help="a file, a folder (default: this one), or - to pipe"
        )
        where.add_argument("--out", type=Path, metavar="FILE", help="the same")

    def handle(self, *args: Any, file: Path | None, out: Path | None, **options: Any) -> None:
        path = file or out or Path()
        try:
            if str(path) == "-":
                if sys.stdout.isatty():
                    raise CommandError("Send the backup to a file or a pipe, not to the terminal.")
                dump(sys.stdout.buffer, lambda *_: None)
                sys.stdout.buffer.flush()
                return
            if path.is_dir():
                path /= f"foretally-{timezone.now():%Y%m%d-%H%M%S}.backup"
            with _replacing(path) as stream, terminal.progress_bars() as progress:
                rows = dump(stream, progress)
        except OSError as error:
            raise CommandError(terminal.plain(f"Cannot write {path}: {error.strerror}.")) from error
        print(terminal.plain(f"Backed up {rows:,} rows to {path}."))


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    """Only a whole backup takes the name, and only from an earlier backup or an empty file."""
    if path.exists() and not (path.is_file() and _may_replace(path)):
        raise CommandError(
            terminal.plain(f"{path} exists and is not a backup. Choose another name.")
        )
    path.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=path.parent, prefix=".writing-") as scratch:
        draft = Path(scratch) / "backup"
        draft.touch(0o600)
        with draft.open("wb") as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        draft.replace(path)


def _may_replace(path: Path) -> bool:
    with path.open("rb") as stream:
        return not path.stat().st_size or is_backup(stream)
