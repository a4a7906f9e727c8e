"""A real site for tests and benchmarks: `foretally` as separate processes, on loopback."""

import os
import re
import signal
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

MANAGE = Path(__file__).parents[1] / "manage.py"
_SETTINGS = ("FORETALLY_", "DJANGO_", "DATABASE_URL", "REDIS_URL", "EMAIL_URL")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=30):
    """Returns the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} s"
        time.sleep(0.05)
    return value


class Site:
    """`settings` are environment variables. With none, it is the default: SQLite in `folder`."""

    def __init__(self, folder, command=(sys.executable, MANAGE), **settings):
        self.folder, self.command, self.port = Path(folder), command, free_port()
        self.folder.mkdir(parents=True, exist_ok=True)
        self.url = f"http://127.0.0.1:{self.port}"
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(_SETTINGS)}
        self.environment = inherited | {"FORETALLY_DATA_DIR": str(self.folder / "data")} | settings

    def run(self, *arguments, check=True):
        result = subprocess.run(
            [*self.command, *map(str, arguments)],
            env=self.environment,
            cwd=self.folder,
            capture_output=True,
            text=True,
            check=False,
        )
        assert result.returncode == 0 or not check, result.stderr
        return result

    def start(self, *arguments):
        with (self.folder / "log").open("a") as log:
            command = [*self.command, *map(str, arguments)]
            return subprocess.Popen(
                command, env=self.environment, cwd=self.folder, stdout=log, stderr=log
            )

    @property
    def log(self):
        path = self.folder / "log"
        return path.read_text() if path.exists() else ""

    @property
    def setup_link(self):
        return re.findall(r"http\S+/setup/\S+", self.log)[-1]

    def serve(self, *arguments):
        """Returns the process once the site answers."""
        earlier = self.log.count("is running at")
        process = self.start("serve", "--port", self.port, *arguments)
        try:
            wait_until(lambda: self.log.count("is running at") > earlier or process.poll(), 90)
            assert process.poll() is None, self.log
        except BaseException:
            stop(process)
            raise
        return process

    @contextmanager
    def serving(self, *arguments):
        process = self.serve(*arguments)
        try:
            yield process
        finally:
            stop(process)


def stop(process):
    """As Ctrl-C would."""
    process.send_signal(signal.SIGINT)
    process.wait(20)
