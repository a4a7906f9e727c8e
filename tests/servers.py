"""Real PostgreSQL and Redis servers for tests and benchmarks, on free loopback ports.

    with Postgres() as postgres, Redis() as redis:
        site = Site(folder, DATABASE_URL=postgres.new_database(), REDIS_URL=redis.url)

`python -m tests.servers COMMAND...` runs a command with DATABASE_URL set to a new PostgreSQL.
"""

import os
import pwd
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from itertools import count
from pathlib import Path

import psycopg
import redis

from tests.site import free_port, wait_until


class _Server:
    """`stop` and `start` keep the port and the data. Leaving the `with` block removes both."""

    def __init__(self, *options):
        self.options = options

    def __enter__(self):
        self.folder, self.port = Path(tempfile.mkdtemp(prefix="foretally-server-")), free_port()
        self.process, self._owner = None, {}
        try:
            self._prepare()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.stop()
        shutil.rmtree(self.folder)

    @property
    def log(self):
        return (self.folder / "log").read_text()

    def start(self):
        with (self.folder / "log").open("a") as log:
            self.process = subprocess.Popen(
                [*self._command(), *self.options],
                cwd=self.folder,
                stdout=log,
                stderr=log,
                **self._owner,
            )
        wait_until(lambda: self.process.poll() is not None or self._answers(), 60)
        assert self.process.poll() is None, self.log

    def stop(self, how=signal.SIGINT):
        if self.process:
            self.process.send_signal(signal.SIGCONT)
            self.process.send_signal(how)
            self.process.wait(60)

    def _prepare(self):
        pass


class Postgres(_Server):
    """`stop(signal.SIGQUIT)` is a crash: the next start recovers from the write-ahead log."""

    _numbers = count(1)

    @staticmethod
    def program(name="postgres"):
        """None if it is not installed. Debian keeps the server's programs off the PATH."""
        folders = [*os.get_exec_path(), *sorted(Path("/usr/lib/postgresql").glob("*/bin"))[::-1]]
        return shutil.which(name, path=os.pathsep.join(map(str, folders)))

    @property
    def url(self):
        return self._url_of("postgres")

    def new_database(self):
        """Returns the address of a new, empty database."""
        name = f"site{next(self._numbers)}"
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self._url_of(name)

    def _url_of(self, database):
        return f"postgres://foretally@127.0.0.1:{self.port}/{database}"

    def _prepare(self):
        if os.geteuid() == 0:
            # PostgreSQL refuses to run as root.
            nobody = pwd.getpwnam("nobody")
            os.chown(self.folder, nobody.pw_uid, nobody.pw_gid)
            self._owner = {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}
        options = ["--username=foretally", "--auth=trust", "--encoding=UTF8", "--locale=C.UTF-8"]
        subprocess.run(
            [self.program("initdb"), "--no-sync", *options, "data"],
            cwd=self.folder,
            stdout=subprocess.DEVNULL,
            check=True,
            **self._owner,
        )

    def _command(self):
        return [self.program(), "-D", "data", "-h", "127.0.0.1", "-p", str(self.port), "-k", ""]

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url):
            return True


class Redis(_Server):
    """It saves nothing, so a restart empties it."""

    @staticmethod
    def program():
        """None if it is not installed."""
        return shutil.which("redis-server")

    @property
    def url(self):
        return f"redis://127.0.0.1:{self.port}/0"

    def client(self):
        return redis.Redis.from_url(self.url)

    def _command(self):
        return [self.program(), "--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]

    def _answers(self):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.port)):
            return True


if __name__ == "__main__":
    with Postgres() as postgres:
        sys.exit(subprocess.call(sys.argv[1:], env=os.environ | {"DATABASE_URL": postgres.url}))
