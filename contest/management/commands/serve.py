import os
import socket
from argparse import SUPPRESS, ArgumentParser
from http.client import HTTPConnection, HTTPException
from typing import Any

from django.conf import settings
from django.core.management import CommandError
from django.db import connection
from django.urls import reverse

from contest.environment import given_secret, read
from contest.jobs.lanes import LANES
from contest.management.base import SiteCommand, migrate
from contest.management.broker import check_redis
from contest.management.supervisor import supervise
from contest.management.web_server import run_web_server
from contest.services.accounts import setup_code
from contest.services.checkpoints import checkpointing

_EVERY_ADDRESS = {"0.0.0.0": "127.0.0.1", "::": "::1"}


class Command(SiteCommand):
    help = "Migrate, then run the site and its background work."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--demo", action="store_true", help="add generated contests, once")
        parser.add_argument("--host", default="127.0.0.1")
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--processes", type=int, default=2, help="web processes (default 2)")
        parser.add_argument("--no-worker", action="store_true", help="if `worker` runs elsewhere")
        parser.add_argument("--child", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, host: str, port: int, processes: int, **options: Any) -> None:
        if options["child"]:
            run_web_server(host, port, processes)
            return
        if processes < 1:
            raise CommandError("--processes must be at least 1.")
        if not 0 < port < 65536:
            raise CommandError("--port must be from 1 to 65535.")
        address = _claim_address(host, port)
        url = _site_url(address, port)
        # The children read that address as a setting, and must be able to start with it.
        given_secret(settings.GIVEN_SECRET, url, has_postgres=bool(settings.DATABASE_URL))
        check_redis()
        migrate()
        if options["demo"]:
            # Imported here because it loads pandas, which the supervisor has no use for.
            from contest.management.demo import create_demo

            create_demo()
        code = setup_code()
        connection.close()

        arguments = ["--host", address, "--port", str(port), "--processes", str(processes)]
        children = {"web server": ["serve", "--child", *arguments]}
        if not options["no_worker"]:
            children |= {f"{lane} worker": ["worker", "--lane", lane] for lane in LANES}
        greeting = [f"Foretally is running at {url}/ (Ctrl-C stops it)."]
        if not settings.DATABASE_URL:
            greeting.append(f"Its data is in {settings.DATA_DIR}.")
        if code:
            greeting.append(f"Create the first admin: {url}{reverse('first_admin', args=[code])}")

        def greet_when_ready() -> None:
            if greeting and _answers(_EVERY_ADDRESS.get(address, address), port):
                print("\n".join(greeting), flush=True)
                greeting.clear()

        with checkpointing():
            supervise(children, greet_when_ready)


def _claim_address(host: str, port: int) -> str:
    """The numeric address, if it is free: the web server would quietly share a port in use."""
    try:
        family, _, _, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        if host == "localhost":
            family, address = socket.AF_INET, ("127.0.0.1", port)
        socket.create_server((str(address[0]), port), family=family).close()
    except OSError as error:
        raise CommandError(
            f"Cannot listen on {host}:{port}. Try another --port. {error}"
        ) from error
    return str(address[0])


def _site_url(address: str, port: int) -> str:
    """Unless FORETALLY_URL says otherwise, the site is at the address that it listens on."""
    if not read("FORETALLY_URL"):
        if address in _EVERY_ADDRESS:
            raise CommandError(
                f"Set FORETALLY_URL to the address that people will use, such as"
                f" http://192.0.2.7:{port} or https://contest.example."
            )
        os.environ["FORETALLY_URL"] = (
            f"http://{f'[{address}]' if ':' in address else address}:{port}"
        )
    return read("FORETALLY_URL").rstrip("/")


def _answers(address: str, port: int) -> bool:
    probe = HTTPConnection(address, port, timeout=1)
    try:
        probe.request("GET", "/healthz", headers={"Host": "localhost"})
        return probe.getresponse().status == 200
    except (OSError, HTTPException):
        return False
    finally:
        probe.close()
