"""The default database is safe from SQLite's WAL-reset bug, and its log stays short."""

import re
import sqlite3
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from django.db import connection
from django.db.backends.signals import connection_created

from contest.services.checkpoints import checkpoint
from tests import build
from tests.operations import inside
from tests.operations.outside import call, connect, database_file, query
from tests.site import MANAGE, Site


def watch_a_checkpoint():
    """Each connection's settings, and whether another could write as each checkpoint began."""
    settings, could_write = [], []
    path = connection.settings_dict["NAME"]

    def spy(statement):
        if "wal_checkpoint" in statement:
            with closing(sqlite3.connect(path, timeout=0)) as rival:
                try:
                    could_write.append(bool(rival.execute("BEGIN IMMEDIATE")))
                except sqlite3.OperationalError:
                    could_write.append(False)

    def on_connect(connection, **_):
        names = ("journal_mode", "synchronous", "wal_autocheckpoint")
        settings.append([connection.connection.execute(f"PRAGMA {n}").fetchone()[0] for n in names])
        connection.connection.set_trace_callback(spy)

    connection.close()
    connection_created.connect(on_connect)
    build.user("Ann")
    is_in_file = [b"Ann" in _bytes_of(path)]
    checkpoint()
    return settings, could_write, [*is_in_file, b"Ann" in _bytes_of(path)]


def _bytes_of(path):
    """Through another process: closing the file in this one would drop SQLite's locks."""
    return subprocess.check_output(["cat", path])


def test_no_connection_checkpoints_by_itself_and_ours_holds_the_write_lock(tmp_path):
    site = Site(tmp_path)
    site.run("migrate")
    settings, could_write, is_in_file = call(site, watch_a_checkpoint)
    assert settings == [["wal", 2, 0]] * 2
    assert could_write == [False]
    assert is_in_file == [False, True]


def test_nothing_else_connects_or_checkpoints():
    pattern = re.compile(r"import sqlite3|wal_checkpoint|wal_autocheckpoint")
    sources = (MANAGE.parent / "contest").rglob("*.py")
    assert {path.name for path in sources if pattern.search(path.read_text())} == {
        "settings.py",
        "checkpoints.py",
    }


@pytest.mark.slow
@pytest.mark.parametrize("options", [(), ("--no-worker",)], ids=["with workers", "without"])
def test_the_log_stays_short_while_readers_are_always_active(tmp_path, options):
    site, stop, sizes = Site(tmp_path), threading.Event(), []

    def read(seconds):
        with closing(connect(site)) as reader:
            while not stop.is_set():
                reader.execute("BEGIN")
                reader.execute("SELECT COUNT(*) FROM contest_uploadchunk").fetchall()
                sizes.append(database_file(site).with_suffix(".sqlite3-wal").stat().st_size)
                time.sleep(seconds)
                reader.execute("COMMIT")

    with site.serving(*options), ThreadPoolExecutor() as pool:
        readers = [pool.submit(read, seconds) for seconds in (0.031, 0.043, 0.059)]
        try:
            call(site, inside.write_megabytes, 300)
        finally:
            stop.set()
        for reader in readers:
            reader.result()
    assert 1e6 < max(sizes) < 100e6
    assert query(site, "PRAGMA integrity_check") == [("ok",)]
