"""Running the web server and the workers as children: restarted if they die, stopped together."""

import logging
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

from contest import paths

log = logging.getLogger(__name__)

_STOP_SECONDS = 8
_PARENT = "FORETALLY_SUPERVISOR"


def supervise(children: dict[str, list[str]], on_tick: Callable[[], None] = lambda: None) -> None:
    """`children` holds `foretally` arguments by name. Returns after SIGINT, SIGTERM or SIGHUP."""
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda *_: stop.set())
    running = {name: _start(arguments) for name, arguments in children.items()}
    started = dict.fromkeys(children, time.monotonic())
    try:
        while not stop.wait(0.1):
            on_tick()
            for name, child in running.items():
                if child.poll() is not None and time.monotonic() > started[name] + 2:
                    log.error(
                        "The %s stopped with status %s. Restarting it.", name, child.returncode
                    )
                    _signal_group(child, signal.SIGKILL)
                    running[name], started[name] = _start(children[name]), time.monotonic()
    finally:
        deadline = time.monotonic() + _STOP_SECONDS
        for child in running.values():
            child.terminate()
        for child in running.values():
            with suppress(subprocess.TimeoutExpired):
                child.wait(max(deadline - time.monotonic(), 0))
            _signal_group(child, signal.SIGKILL)
            child.wait()


def is_supervised() -> bool:
    return _PARENT in os.environ


def end_with_supervisor() -> None:
    """In a child: if the supervisor is killed outright, do not linger and hold the port."""

    def watch() -> NoReturn:
        # The supervisor holds the other end of standard input, and never writes to it.
        os.read(0, 1)
        os.killpg(0, signal.SIGKILL)
        raise SystemExit

    if is_supervised():
        threading.Thread(target=watch, daemon=True).start()


def _start(arguments: list[str]) -> subprocess.Popen[bytes]:
    environment = os.environ | {_PARENT: "1"}
    # -P keeps the working folder off the path, so a checkout has to be put there. An installed
    # package must not be: all of site-packages would come before the standard library.
    if (paths.PACKAGE.parent / "manage.py").exists():
        folders = [str(paths.PACKAGE.parent), os.environ.get("PYTHONPATH")]
        environment["PYTHONPATH"] = os.pathsep.join(filter(None, folders))
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "contest", *arguments],
        stdin=subprocess.PIPE,
        env=environment,
        # Its own group, so that Ctrl-C reaches only the supervisor.
        process_group=0,
    )


def _signal_group(child: subprocess.Popen[bytes], number: int) -> None:
    with suppress(ProcessLookupError, PermissionError):
        os.killpg(child.pid, number)
    if child.stdin:
        child.stdin.close()
