"""Folding SQLite's write-ahead log into the database, safely.

Up to SQLite 3.51.2, a checkpoint that races with a commit on another connection can corrupt the
database (the "WAL-reset bug"). So automatic checkpoints are off, and this one runs while another
connection holds the write lock. Asking for a FULL or RESTART checkpoint would not do: when it
cannot get that lock in time, it carries on without it. The checkpoint on closing the last
connection has the whole file to itself.
"""

import sqlite3
from contextlib import closing
from pathlib import Path

from django.db import connection, transaction

_last_modified = 0


def checkpoint() -> None:
    """Does nothing on PostgreSQL, inside a transaction, or if nothing was written since."""
    global _last_modified
    path = connection.settings_dict["NAME"]
    log = Path(f"{path}-wal")
    if connection.vendor != "sqlite" or connection.in_atomic_block or not log.exists():
        return
    if (modified := log.stat().st_mtime_ns) == _last_modified:
        return
    with closing(sqlite3.connect(path)) as second, transaction.atomic():
        _, frames, copied = second.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchone()
    if frames == copied:
        _last_modified = modified
