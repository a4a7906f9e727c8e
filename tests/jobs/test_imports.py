"""An import is all or nothing, and counts nobody twice."""

import pytest

from contest.jobs.errors import JobFailed
from contest.jobs.runner import catch_up
from contest.models import Forecast
from contest.services import entrants, imports, questions, uploads
from scoring import MultipleChoice
from tests import build
from tests.web.browsing import visit

SHEET = "Name,Q1,Q2\nCy,80,70\nDi,40,30\nEd,10,20"


@pytest.fixture
def asked(contest):
    return [build.question(contest), build.question(contest)]


def problems(upload):
    return " ".join(each["cause"] for each in upload.preview.get("problems", ()))


@pytest.mark.parametrize("step", ["checkpoint", "activate"])
def test_a_crash_half_way_shows_nothing_and_the_retry_imports_once(
    organiser, contest, asked, ann, monkeypatch, step
):
    build.forecast(ann, asked[0], 0.5)
    build.resolve(asked[0], "yes")
    upload = build.upload(contest, organiser, SHEET, confirm=False)
    before = build.totals(contest)
    uploads.confirm(upload)
    monkeypatch.setattr(imports, "_FORECASTS_AT_ONCE", 2)
    with monkeypatch.context() as patch:
        patch.setattr(imports, step, lambda *args: 1 / 0)
        with pytest.raises(JobFailed):
            build.work()
    assert Forecast.objects.count() == {"checkpoint": 3, "activate": 7}[step]

    build.resolve(asked[0], "no")
    build.resolve(asked[0], "yes")
    catch_up(contest, kinds=["scores", "leaderboard", "analysis", "crowd"])
    assert build.totals(contest) == before
    assert "Forecasters 1" in visit(None, asked[0])
    assert visit(organiser, contest, "manage_entrants").texts(".people b") == ["Ann"]

    build.work()
    assert (Forecast.objects.count(), contest.entrants.count()) == (7, 4)
    assert "Forecasters 4" in visit(None, asked[0])


def test_confirming_twice_imports_once(organiser, contest, asked):
    upload = build.upload(contest, organiser, SHEET)
    uploads.confirm(upload)
    build.work()
    assert Forecast.objects.count() == 6


def test_two_previews_of_one_sheet_import_once(organiser, contest, asked):
    both = [build.upload(contest, organiser, SHEET, confirm=False) for _ in range(2)]
    for upload in both:
        uploads.confirm(upload)
    build.work()
    assert sorted(contest.uploads.values_list("state", flat=True)) == ["imported", "preview"]
    assert Forecast.objects.count() == 6


@pytest.mark.parametrize("case", ["claimed", "renamed", "from the command"])
def test_someone_already_imported_is_not_imported_again(organiser, contest, asked, ann, case):
    if case == "renamed":
        build.forecast(ann, asked[0], 0.5)
    first = build.upload(contest, organiser, "Name,Q1\nAnn,80")
    if case == "claimed":
        entrants.claim(first.entrants.get(), ann)
    if case == "from the command":
        first.entrants.update(upload=None)
    again = build.upload(contest, organiser, "Name,Q1\nAnn,80\nNew,10", confirm=False)
    assert "in an earlier import" in problems(again)
    assert build.upload(contest, organiser, "Name,Q1\nNew,10").state == "imported"


def test_a_question_changed_since_the_preview_stops_the_import(organiser, contest, asked):
    upload = build.upload(contest, organiser, SHEET, confirm=False)
    questions.update(asked[1], organiser, {}, MultipleChoice(("A", "B", "C")))
    uploads.confirm(upload)
    build.work()
    upload.refresh_from_db()
    assert problems(upload)
    assert not contest.entrants.exists()
