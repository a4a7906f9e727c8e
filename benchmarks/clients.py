"""A running site, and bounded loads on it from this process, over loopback."""

import json
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode

from django.conf import settings

from benchmarks.workloads import Account
from contest.models import Job
from tests.site import Site

_CSRF = "a" * 32
_PASSED_ON = ("DJANGO_SETTINGS_MODULE", "DATABASE_URL", "REDIS_URL")


class Call(NamedTuple):
    path: str
    headers: dict[str, str]
    body: str | None = None


def get(path: str, account: Account | None = None) -> Call:
    if account is None:
        return Call(path, {})
    cookies = f"sessionid={account.session}; csrftoken={_CSRF}"
    is_api = path.startswith("/api/")
    return Call(
        path, {"Authorization": f"Token {account.token}"} if is_api else {"Cookie": cookies}
    )


def post_json(path: str, account: Account, data: object) -> Call:
    headers = get(path, account).headers | {"Content-Type": "application/json"}
    return Call(path, headers, json.dumps(data))


def post_form(path: str, account: Account, fields: dict[str, object]) -> Call:
    headers = get(path, account).headers | {"Content-Type": "application/x-www-form-urlencoded"}
    return Call(path, headers, urlencode(fields | {"csrfmiddlewaretoken": _CSRF}))


def new_site() -> Site:
    return Site(settings.DATA_DIR.parent, **{name: os.environ[name] for name in _PASSED_ON})


@contextmanager
def connected(site: Site) -> Iterator[Callable[[Call], tuple[int, float]]]:
    """A function that makes a call on one kept connection, and returns its status and seconds."""
    with closing(HTTPConnection("127.0.0.1", site.port, timeout=60)) as connection:

        def send(call: Call) -> tuple[int, float]:
            started = time.perf_counter()
            body = call.body and call.body.encode()
            connection.request("POST" if body else "GET", call.path, body, call.headers)
            response = connection.getresponse()
            response.read()
            return response.status, time.perf_counter() - started

        yield send


def hammer(
    site: Site, next_call: Callable[[], Call], seconds: float, clients: int = 4
) -> list[float]:
    """Each client calls again as soon as it is answered. Returns every call's time."""
    deadline = time.perf_counter() + seconds

    def client(_: int) -> list[float]:
        times = []
        with connected(site) as send:
            while time.perf_counter() < deadline:
                status, took = send(call := next_call())
                if status >= 300:
                    raise SystemExit(f"{call.path} answered {status}.\n{site.log}")
                times.append(took)
        return times

    with ThreadPoolExecutor(clients) as pool:
        return [took for times in pool.map(client, range(clients)) for took in times]


def seconds_to_catch_up() -> float:
    started = time.perf_counter()
    while Job.objects.filter(stale_since__isnull=False).exists():
        if time.perf_counter() > started + 300:
            raise SystemExit("The workers never caught up.")
        time.sleep(0.03)
    return time.perf_counter() - started
