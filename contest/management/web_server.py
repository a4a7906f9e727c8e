"""The web server. Its processes import this module before Django is set up."""

from typing import Any

from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels

from contest.management.supervisor import end_with_supervisor


def run_web_server(address: str, port: int, processes: int) -> None:
    end_with_supervisor()
    Granian(
        "contest.wsgi:application",
        address=address,
        port=port,
        interface=Interfaces.WSGI,
        workers=processes,
        # Each thread holds a database connection, and more only contend for the interpreter.
        blocking_threads=4,
        blocking_threads_idle_timeout=600,
        # In a rush, people wait their turn rather than being turned away.
        backpressure_timeout=10_000,
        websockets=False,
        respawn_failed_workers=True,
        respawn_interval=1,
        workers_kill_timeout=5,
        log_level=LogLevels.error,
    ).serve(target_loader=_load_site, wrap_loader=False)


def _load_site() -> Any:
    """Runs in each web process, which could otherwise outlive both of its ancestors."""
    end_with_supervisor()
    from contest.wsgi import application

    return application
