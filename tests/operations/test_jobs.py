"""The job protocol, step by step, in the orders that faults bring about."""

import time

import pytest

from contest.jobs import dispatcher, runner
from contest.jobs.errors import JobFailed
from contest.jobs.lanes import QUICK
from contest.models import Crowd, Job, QuestionScores
from contest.selectors.status import site_status
from contest.services import resolutions
from tests import build

pytestmark = pytest.mark.django_db


@pytest.fixture
def question():
    question = build.question(build.contest())
    build.forecast(build.user(), question, 0.3)
    return question


def begin(kind, question):
    """Compute now. Returns the step that stores, to be taken later."""
    job = Job.objects.get(kind=kind, target=question.pk)
    store = runner.compute(job)
    return lambda: runner.finish(job, store, time.time())


def test_an_older_result_never_replaces_a_newer_one(question):
    store_older = begin("crowd", question)
    build.forecast(build.user(), question, 0.6)
    begin("crowd", question)()
    store_older()
    assert Crowd.objects.get().forecasts == 2
    assert not runner.stale_jobs()


def test_a_forecast_made_while_its_job_runs_is_not_lost(question):
    store = begin("crowd", question)
    build.forecast(build.user(), question, 0.6)
    store()
    assert Crowd.objects.get().forecasts == 1
    build.work()
    assert Crowd.objects.get().forecasts == 2


def test_scores_for_an_undone_resolution_are_never_stored(question):
    build.resolve(question, "yes")
    store = begin("scores", question)
    resolutions.undo(question, None)
    store()
    assert not QuestionScores.objects.exists()


def test_a_leased_job_is_claimed_again_only_when_its_lease_ends(question, time_machine):
    [job] = dispatcher.claim(QUICK)
    assert dispatcher.claim(QUICK) == []
    time_machine.move_to(time.time() + runner.LEASE_SECONDS + 1)
    assert dispatcher.claim(QUICK) == [job]


def test_a_job_that_only_waits_its_turn_is_not_shown_as_failing(question, time_machine):
    for _ in range(5):
        assert dispatcher.claim(QUICK)
        time_machine.move_to(time.time() + runner.LEASE_SECONDS + 1)
    status = site_status()
    assert (status.pending, status.failing) == (1, [])
    assert status.oldest_seconds > 50


def test_a_job_that_killed_its_worker_goes_behind_the_others(question):
    Job.objects.update(state="running", attempts=1)
    build.forecast(build.user(), other := build.question(question.contest), 0.5)
    order = [Job.objects.get(pk=pk).target for pk in dispatcher.claim(QUICK)]
    assert order == [other.pk, question.pk]


def test_a_failing_job_backs_off_and_the_rest_are_done(question):
    question.forecasts.update(data=b"bad")
    build.forecast(build.user(), other := build.question(question.contest), 0.5)
    with pytest.raises(JobFailed, match=f"crowd {question.pk}.*ValueError"):
        build.work()
    assert Crowd.objects.get().question == other
    assert dispatcher.claim(QUICK) == []
    assert [(job.target, job.attempts) for job in site_status().failing] == [(question.pk, 1)]
