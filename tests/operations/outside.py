"""Looking at a running site from outside: its pages, its database and its processes."""

import json
import sqlite3
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from urllib.parse import urlencode

import psutil
import psycopg

from tests.site import stop


@dataclass
class Reply:
    status: int
    headers: object
    text: str


class Visitor:
    """Keeps cookies and follows no redirects."""

    def __init__(self, site, headers=()):
        self.port, self.headers = site.port, dict(headers)
        self.cookies = SimpleCookie()

    def get(self, path):
        return self._ask("GET", path)

    def post_json(self, path, body):
        return self._ask("POST", path, json.dumps(body), "application/json")

    def submit(self, path, **fields):
        self.get(path)
        form = urlencode({"csrfmiddlewaretoken": self.cookies["csrftoken"].value, **fields})
        return self._ask("POST", path, form, "application/x-www-form-urlencoded")

    def _ask(self, method, path, body=None, kind="text/plain"):
        cookie = "; ".join(f"{name}={each.coded_value}" for name, each in self.cookies.items())
        headers = {"Content-Type": kind, "Cookie": cookie, **self.headers}
        link = HTTPConnection("127.0.0.1", self.port, 90)
        with closing(link):
            link.request(method, path, body, headers)
            response = link.getresponse()
            for line in response.headers.get_all("Set-Cookie", ()):
                self.cookies.load(line)
            return Reply(response.status, response.headers, response.read().decode())


def database_file(site):
    return site.folder / "data" / "foretally.sqlite3"


def connect(site):
    if url := site.environment.get("DATABASE_URL"):
        return psycopg.connect(url, autocommit=True)
    connection = sqlite3.connect(database_file(site), timeout=30, isolation_level=None)
    connection.execute("PRAGMA wal_autocheckpoint=0")
    return connection


def query(site, sql):
    with closing(connect(site)) as connection:
        cursor = connection.execute(sql)
        return cursor.fetchall() if cursor.description else []


def call(site, function, *arguments):
    """Run a function from these tests in a process with the site's settings. JSON both ways."""
    module, name = function.__module__, function.__name__
    code = f"import json; from {module} import {name}; print(json.dumps({name}(*{arguments!r})))"
    return json.loads(site.run("shell", "--no-imports", "-c", code).stdout)


def family(process):
    root = psutil.Process(process.pid)
    return [root, *root.children(recursive=True)]


def among(processes, word):
    """Those with that word in their command line."""
    return [each for each in alive(processes) if word in each.cmdline()]


def alive(processes):
    living = []
    for each in processes:
        with suppress(psutil.NoSuchProcess):
            if each.is_running() and each.status() != psutil.STATUS_ZOMBIE:
                living.append(each)
    return living


def kill(processes):
    for each in processes:
        with suppress(psutil.NoSuchProcess):
            each.kill()


@contextmanager
def running(site, *arguments):
    process = site.start(*arguments)
    try:
        yield process
    finally:
        stop(process)
