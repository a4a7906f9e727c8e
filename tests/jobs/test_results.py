"""Results stay right when jobs are late, repeated or fail."""

import time

import pytest

import scoring
from contest.jobs import runner
from contest.models import Job, QuestionScores
from contest.services import resolutions
from tests import build
from tests.web.browsing import visit


def job(kind):
    return runner.stale_jobs().get(kind=kind)


@pytest.fixture
def question(contest, ann, bob):
    made = build.question(contest)
    build.forecast(ann, made, 0.8)
    build.forecast(bob, made, 0.4)
    return made


@pytest.mark.parametrize("is_overtaken", [False, True])
def test_a_job_from_before_an_undo_writes_nothing(organiser, question, is_overtaken):
    build.resolve(question, "yes")
    stale = job("scores")
    store = runner.compute(stale)
    resolutions.undo(question, organiser)
    if is_overtaken:
        build.work()
    runner.finish(stale, store, time.time())
    assert not QuestionScores.objects.exists()
    build.work()
    assert build.totals(question.contest) == {}


def test_a_quick_correction_equals_one_clean_resolution(question, ann, bob):
    build.resolve(question, "no")
    stale = job("scores")
    store = runner.compute(stale)
    build.resolve(question, "yes")
    build.work()
    runner.finish(stale, store, time.time())
    clean = build.played(build.contest(timing="spot"), {ann: 0.8, bob: 0.4})
    assert build.totals(question.contest) == pytest.approx(build.totals(clean.contest))
    assert build.totals(question.contest)["Ann"] == pytest.approx(69.3147, abs=1e-4)


def test_a_failing_job_shows_as_pending_and_is_retried(contest, question, ann, monkeypatch):
    build.resolve(question, "yes")
    with monkeypatch.context() as patch:
        patch.setattr(scoring, "score_question", lambda *args: 1 / 0)
        assert not runner.run(job("scores").pk)
    assert job("scores").due_at > time.time()
    assert "Results are pending" in visit(ann, contest, "leaderboard")
    assert "Scores are being computed" in visit(ann, question)
    assert "ZeroDivisionError" in visit(build.user(is_admin=True), "/site/status/")
    build.work()
    assert "pending" not in visit(ann, contest, "leaderboard")
    assert not Job.objects.exclude(error="").exists()


def test_a_total_equals_its_rows_between_scores_and_leaderboard(contest, question, ann, bob):
    build.played(contest, {ann: 0.9, bob: 0.5})

    def report():
        page = visit(ann, contest, "own_report")
        rows = [float(text) for text in page.texts(".report tbody td:nth-of-type(2) b")]
        [total] = page.texts(".report tfoot td:nth-of-type(1)")
        assert float(total) == pytest.approx(sum(rows), abs=0.11)
        assert f"Total {total}" in page
        return len(rows), "Results are pending" in page

    build.resolve(question, "yes")
    assert runner.run(job("scores").pk)
    assert report() == (1, True)
    assert runner.run(job("leaderboard").pk)
    assert report() == (2, False)


def test_a_forecast_made_while_the_crowd_is_computed_is_not_lost(question):
    first = job("crowd")
    store = runner.compute(first)
    build.forecast(build.user(), question, 0.6)
    runner.finish(first, store, time.time())
    assert "Forecasters 2" in visit(None, question)
    build.work()
    assert "Forecasters 3" in visit(None, question)
