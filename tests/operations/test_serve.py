"""`serve` as people meet it: starting, stopping, and behind a proxy."""

import signal
import socket
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.operations.outside import Visitor, alive, among, family, kill, query, running
from tests.site import Site, wait_until

PROXIED = {"Host": "contest.example", "X-Forwarded-Proto": "https"}
PASSWORD = "a long password"


def assert_nothing_is_left(site, processes):
    wait_until(lambda: not alive(processes))
    socket.create_server(("127.0.0.1", site.port)).close()


def started(process):
    """All of it, once both web processes are there."""
    wait_until(lambda: len(among(family(process), "--multiprocessing-fork")) == 2)
    return family(process)


def test_ctrl_c_stops_everything_cleanly(tmp_path):
    site = Site(tmp_path)
    with site.serving() as process:
        everything = started(process)
        assert Visitor(site).get(site.setup_link.removeprefix(site.url)).status == 200
    assert process.returncode == 0
    assert_nothing_is_left(site, everything)
    assert "Traceback" not in site.log
    assert stat.S_IMODE((tmp_path / "data/secret-key").stat().st_mode) == 0o600


@pytest.mark.parametrize("also", ["nothing", pytest.param("--child", marks=pytest.mark.slow)])
def test_killing_the_supervisor_leaves_no_orphan(tmp_path, also):
    site = Site(tmp_path)
    with site.serving() as process:
        everything = started(process)
        doomed = [everything[0], *among(everything, also)]
        for each in doomed:
            each.send_signal(signal.SIGSTOP)
        kill(doomed)
        assert_nothing_is_left(site, everything)


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["sqlite", "production"])
def test_processes_that_start_together_migrate_once(new_site, kind):
    site = new_site(kind)
    with (
        running(site, "worker") as one,
        running(site, "worker") as two,
        site.serving("--no-worker"),
    ):
        wait_until(lambda: all(len(among(family(each), "--lane")) == 2 for each in (one, two)))
    repeats = "SELECT name FROM django_migrations GROUP BY app, name HAVING COUNT(*) > 1"
    assert query(site, repeats) == []
    assert "Error" not in site.log


def test_a_database_from_a_newer_version_is_left_alone(tmp_path):
    site = Site(tmp_path)
    site.run("migrate")
    row = "('contest', '9999_later', '2030-01-01')"
    query(site, f"INSERT INTO django_migrations (app, name, applied) VALUES {row}")
    assert "newer Foretally" in site.run("recompute", check=False).stderr


@pytest.fixture(scope="module")
def behind_https(tmp_path_factory):
    site = Site(tmp_path_factory.mktemp("https"), FORETALLY_URL="https://contest.example")
    with site.serving("--no-worker", "--processes", 1):
        yield site


def through_proxy(site, address):
    origin = {"Origin": "https://contest.example"}
    return Visitor(site, {**PROXIED, **origin, "X-Forwarded-For": address})


def test_behind_a_trusted_proxy_pages_are_hardened(behind_https):
    visitor = through_proxy(behind_https, "192.0.2.1")
    reply = visitor.submit("/accounts/signup/", username="Ann", password1=PASSWORD)
    assert reply.status == 302
    assert visitor.cookies["sessionid"]["secure"] is visitor.cookies["csrftoken"]["secure"] is True
    headers = visitor.get("/").headers
    assert "max-age=31536000" in headers["Strict-Transport-Security"]
    assert "default-src 'none'" in headers["Content-Security-Policy"]
    assert "unsafe" not in headers["Content-Security-Policy"]
    assert Visitor(behind_https, PROXIED).get("/").status == 200


def test_plain_http_is_sent_to_https_except_for_the_health_check(behind_https):
    visitor = Visitor(behind_https, {"X-Forwarded-Proto": "http"})
    assert visitor.get("/scoring/").headers["Location"] == "https://contest.example/scoring/"
    assert Visitor(behind_https).get("/healthz").status == 200


def test_a_proxy_that_does_not_say_https_is_reported(behind_https):
    assert Visitor(behind_https).get("/").status == 301
    assert "no X-Forwarded-Proto" in behind_https.log


def test_another_host_is_refused_with_advice(behind_https):
    assert Visitor(behind_https, {**PROXIED, "Host": "other.example"}).get("/").status == 400
    assert "'other.example'. If people use that address, set FORETALLY_URL" in behind_https.log


def test_guessing_a_password_is_held_back_from_any_address(behind_https):
    through_proxy(behind_https, "192.0.2.1").submit(
        "/accounts/signup/", username="Bo", password1=PASSWORD
    )
    for number in range(10):
        visitor = through_proxy(behind_https, f"192.0.2.{number + 1}")
        assert "not correct" in visitor.submit("/accounts/login/", login="Bo", password="no").text
    assert "Too many" in visitor.submit("/accounts/login/", login="Bo", password=PASSWORD).text


def test_an_untrusted_proxy_is_explained_and_does_not_loop(tmp_path):
    settings = {"FORETALLY_URL": "https://contest.example", "FORETALLY_TRUSTED_PROXIES": "10.0.0.5"}
    site = Site(tmp_path, **settings)
    with site.serving("--no-worker", "--processes", 1):
        reply = through_proxy(site, "192.0.2.1").get("/")
    assert reply.status == 500
    assert "FORETALLY_TRUSTED_PROXIES" in reply.text
    assert "request from 127.0.0.1" in site.log


def test_a_failing_page_is_logged_without_its_code(tmp_path):
    site = Site(tmp_path)
    with site.serving("--no-worker", "--processes", 1):
        query(site, "ALTER TABLE contest_entrant RENAME TO gone")
        assert Visitor(site).get("/claim/7/hunter2/").status == 500
    assert "Internal Server Error: /claim/7/***/" in site.log
    assert "no such table" in site.log
    assert "hunter2" not in site.log


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["sqlite", "postgres"])
def test_a_class_of_200_behind_one_address_signs_up_at_once(new_site, kind):
    key = "0123456789abcdef" * 4
    site = new_site(kind, FORETALLY_URL="https://contest.example", FORETALLY_SECRET_KEY=key)

    def arrive(number):
        pupil = through_proxy(site, "192.0.2.1")
        return pupil.submit("/accounts/signup/", username=f"No {number}", password1=PASSWORD).status

    with site.serving("--no-worker"), ThreadPoolExecutor(50) as pool:
        assert list(pool.map(arrive, range(200))) == [302] * 200
    assert query(site, "SELECT COUNT(*) FROM contest_user") == [(200,)]
