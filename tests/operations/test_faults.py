"""Real processes and servers, broken under a stream of forecasts and resolutions."""

import signal
import time
from contextlib import contextmanager

import pytest

from tests.operations import inside
from tests.operations.outside import Visitor, alive, among, call, family, kill, query, running
from tests.operations.traffic import RECOVERY_SECONDS, Traffic
from tests.site import wait_until

pytestmark = pytest.mark.slow
both = pytest.mark.parametrize("kind", ["sqlite", "production"])


@contextmanager
def under_traffic(site, *options):
    """The fault goes in the `with` block. The stream runs before, during and after it."""
    traffic = Traffic(site)
    with site.serving(*options) as process:
        with traffic:
            traffic.flow()
            yield traffic, process
            traffic.flow()
        traffic.audit()


def freeze_mid_task(site, workers):
    def caught():
        for each in workers:
            each.suspend()
        if query(site, "SELECT 1 FROM contest_job WHERE state = 'running'"):
            return True
        for each in workers:
            each.resume()
        return False

    wait_until(caught, 60)


def kill_mid_task(site, workers):
    freeze_mid_task(site, workers)
    kill(workers)


@both
def test_a_worker_is_killed_mid_task(new_site, kind):
    site = new_site(kind)
    with under_traffic(site) as (traffic, process):
        kill_mid_task(site, among(family(process), "--lane"))
    assert traffic.faults == []
    assert "The quick worker stopped with status -9" in site.log


def test_other_workers_take_over_from_one_that_never_returns(new_site):
    site = new_site("production")
    traffic = Traffic(site)
    with site.serving("--no-worker"), running(site, "worker") as first, traffic:
        wait_until(lambda: query(site, "SELECT 1 FROM contest_leaderboard"), 60)
        doomed = family(first)
        kill_mid_task(site, doomed)
        with running(site, "worker"), running(site, "worker"):
            traffic.flow(200)
            traffic.stop()
            traffic.audit()
    assert traffic.faults == []


@both
def test_the_web_processes_are_killed(new_site, kind):
    with under_traffic(new_site(kind)) as (traffic, process):
        kill(among(family(process), "--multiprocessing-fork"))
        traffic.flow()
        kill(among(family(process), "--child"))
    assert traffic.faults


def test_all_of_embedded_serve_is_killed(new_site):
    site = new_site()
    traffic = Traffic(site)
    with site.serving() as first, traffic:
        traffic.flow()
        everything = family(first)
        kill_mid_task(site, everything)
        first.wait()
        wait_until(lambda: not alive(everything))
        with site.serving():
            traffic.flow()
            traffic.stop()
            traffic.audit()


@pytest.mark.parametrize("fault", ["stop", "freeze", "flush"])
def test_people_carry_on_while_redis_fails(new_site, redis, fault):
    site = new_site("production")
    with under_traffic(site) as (traffic, process):
        wait_until(lambda: query(site, "SELECT 1 FROM contest_leaderboard"), 60)
        if fault == "stop":
            # Mid-task, so that a message's acknowledgement is lost too.
            freeze_mid_task(site, workers := among(family(process), "--lane"))
            redis.stop(signal.SIGKILL)
            for each in workers:
                each.resume()
        if fault == "freeze":
            redis.process.send_signal(signal.SIGSTOP)
        # For longer than a lease.
        until = time.monotonic() + 12
        while time.monotonic() < until:
            if fault == "flush":
                with redis.client() as client:
                    client.flushall()
            for page in ("/healthz", "/contests/cup/", "/contests/cup/leaderboard/"):
                assert Visitor(site).get(page).status == 200
            time.sleep(0.1)
        traffic.flow()
        if fault == "stop":
            redis.start()
        redis.process.send_signal(signal.SIGCONT)
    assert traffic.faults == []
    assert fault == "flush" or "Cannot dispatch jobs" in site.log


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGQUIT], ids=["cleanly", "by a crash"])
def test_postgres_restarts(new_site, postgres, how):
    site = new_site("production")
    with under_traffic(site) as (traffic, _):
        postgres.stop(how)
        try:
            assert Visitor(site).get("/healthz").status == 503
            wait_until(lambda: len(traffic.faults) > 20)
        finally:
            postgres.start()


def test_tasks_come_twice_and_out_of_order(new_site):
    site = new_site("production")
    with running(site, "worker"), under_traffic(site) as (traffic, _):
        call(site, inside.deliver_again, 20)
    assert traffic.faults == []
    assert "Traceback" not in site.log


@both
def test_forecasts_race_closes_and_resolutions(new_site, kind):
    site = new_site(kind)
    with under_traffic(site) as (traffic, _):
        wait_until(lambda: sum(shut < time.time() for shut in traffic.shut.values()) == 16, 120)
    assert traffic.faults == []
    assert "Traceback" not in site.log


@both
def test_a_job_that_always_fails_holds_up_no_other(new_site, kind):
    site = new_site(kind)
    traffic = Traffic(site)
    question = traffic.open_question
    first = f"id = (SELECT MIN(id) FROM contest_forecast WHERE question_id = {question})"
    [(whole,)] = query(site, f"SELECT data FROM contest_forecast WHERE {first}")
    query(site, f"UPDATE contest_forecast SET data = substr(data, 1, 3) WHERE {first}")
    with site.serving():
        with traffic:
            traffic.flow(100)
        wait_until(lambda: traffic.stale_jobs() == [("crowd", question)], RECOVERY_SECONDS)
        wait_until(lambda: "ValueError" in traffic.as_admin().get("/site/status/").text)
        assert f"Crowd {question} in" in traffic.as_admin().get("/site/status/").text
        assert Visitor(site).get("/site/status/").status != 200

        literal = f"x'{whole.hex()}'" if kind == "sqlite" else f"'\\x{whole.hex()}'"
        query(site, f"UPDATE contest_forecast SET data = {literal} WHERE {first}")
        traffic.audit()
        assert "ValueError" not in traffic.as_admin().get("/site/status/").text
    assert traffic.faults == []


@both
def test_recompute_repairs_every_result_while_the_site_runs(new_site, kind):
    site = new_site(kind)
    traffic = Traffic(site)
    with site.serving():
        with traffic:
            traffic.flow()
        wait_until(lambda: not traffic.stale_jobs(), RECOVERY_SECONDS)
        for table in ("questionscores", "leaderboard", "scorecard", "analysis", "skillline"):
            query(site, f"DELETE FROM contest_{table}")
        query(site, "UPDATE contest_crowd SET summary = skill")
        site.run("recompute")
        traffic.audit()
