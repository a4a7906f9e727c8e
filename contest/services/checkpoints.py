"""Folding SQLite's write-ahead log into the database, safely.

Up to SQLite 3.51.2, a checkpoint that races with a commit on another connection can corrupt the
database (the "WAL-reset bug"). So automatic checkpoints are off, and this one runs while another
connection holds the write lock. Asking for a FULL or RESTART checkpoint would not do: when it
cannot get that lock in time, it carries on without it. The checkpoint on closing the last
connection has the whole file to itself.
"""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from django.db import DatabaseError, connection, transaction

log = logging.getLogger(__name__)

_EVERY_SECONDS = 1
# 16 MB. Past this, writers are kept waiting while readers leave the log.
_LONG_LOG_FRAMES = 4000
_MAX_WAIT_SECONDS = 0.25

_last_modified = 0


def checkpoint() -> None:
    """Does nothing on PostgreSQL, inside a transaction, or if nothing was written since."""
    global _last_modified
    path = Path(f"{connection.settings_dict['NAME']}-wal")
    if connection.vendor != "sqlite" or connection.in_atomic_block or not path.exists():
        return
    if (modified := path.stat().st_mtime_ns) == _last_modified:
        return
    with closing(connection.copy()) as second, second.cursor() as cursor, transaction.atomic():
        deadline = time.monotonic() + _MAX_WAIT_SECONDS
        while True:
            _, frames, copied = cursor.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
            if frames == copied or frames < _LONG_LOG_FRAMES or time.monotonic() > deadline:
                break
            time.sleep(0.01)
        if frames == copied >= _LONG_LOG_FRAMES:
            # The next writer starts the log afresh only if nobody is reading it. New readers no
            # longer need it, but on a busy site there are always some who began earlier.
            time.sleep(max(deadline - time.monotonic(), 0))
    if frames == copied:
        _last_modified = modified


@contextmanager
def checkpointing() -> Iterator[None]:
    """Keep the log short meanwhile, whichever processes write to it."""
    stop = threading.Event()

    def repeat() -> None:
        while not stop.wait(_EVERY_SECONDS):
            try:
                checkpoint()
            except (DatabaseError, OSError) as error:
                log.warning("Cannot fold SQLite's log into the database: %s", error)
        connection.close()

    thread = threading.Thread(target=repeat)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join()
