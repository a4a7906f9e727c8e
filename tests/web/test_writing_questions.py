from datetime import UTC, datetime

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from scoring import MultipleChoice, Numeric
from tests import build
from tests.web.browsing import address, bundle_of, rows_of, visit

BINARY, CHOICE, NUMERIC, DISCRETE, DATE = build.KINDS
FORMS = {
    BINARY: {},
    CHOICE: {"options": "Red\r\n Green \r\n\r\nBlue"},
    NUMERIC: {"min": "0", "max": "100", "open_upper": "on"},
    Numeric(1, 1e6, zero_point=0): {"min": "1", "max": "1,000,000", "is_log": "on"},
    Numeric(0, 9, zero_point=-1): {"min": "0", "max": "9", "is_log": "on", "zero_point": "-1"},
    DISCRETE: {"min": "0", "max": "35"},
    DATE: {"first_date": "2039-01-01", "last_date": "2041-01-01"},
}


def write(organiser, contest, **typed):
    return visit(organiser, contest, "new_question").press("Save question", {"title": "Q?"} | typed)


def edit(organiser, question, **typed):
    page = visit(organiser, question, "edit_question").press("Save question", typed)
    question.refresh_from_db()
    return page


def paste(organiser, contest, **typed):
    return visit(organiser, contest, "bulk_questions").press("Add questions", typed)


@pytest.mark.parametrize("kind", FORMS, ids=lambda kind: kind.name)
def test_each_type_is_written_and_survives_an_edit(organiser, contest, ann, kind):
    write(organiser, contest, type=kind.name, description="One\r\ntwo", **FORMS[kind])
    assert "Question saved" in edit(organiser, contest.questions.get())
    assert contest.questions.get().type == kind
    build.lean(ann, contest.questions.get(), 0.5)
    assert "Question saved" in edit(organiser, contest.questions.get())
    assert contest.questions.get().type == kind
    assert not contest.events.exists()


def test_a_zero_point_of_0_is_exported_as_a_log_scale(contest):
    build.question(contest, Numeric(1, 1000, zero_point=0))
    [row] = rows_of(bundle_of(None, contest)["questions.csv"])
    assert (row["scale"], float(row["zero_point"])) == ("log", 0)


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ({"type": "multiple_choice", "options": "A\nA\nB"}, "listed twice"),
        ({"type": "multiple_choice", "options": "A"}, "from 2 to 100"),
        ({"type": "numeric", "min": "5", "max": "5"}, "must be above"),
        ({"type": "numeric", "min": "0", "max": "1e400"}, "Enter a number"),
        ({"type": "numeric", "min": "0", "max": "9", "is_log": "on"}, "zero point"),
        ({"type": "discrete", "min": "0", "max": "2.5"}, "whole numbers"),
        ({"type": "date", "first_date": "2040-01-01"}, "later latest date"),
        ({"type": "date", "first_date": "0001-01-01", "last_date": "9999-12-31"}, "years"),
        ({"close_time": "2020-01-01T00:00"}, "close after it opens"),
        ({"close_time": "9999-12-31T23:59"}, "year from"),
        ({"spot_time": "2020-01-01T00:00"}, "spot time"),
        ({"weight": "-1"}, "greater than or equal to 0"),
    ],
)
def test_a_senseless_question_is_refused_and_stays_typed(organiser, contest, typed, error):
    page = write(organiser, contest, **typed)
    assert error in page.errors
    assert page.values("title") == ["Q?"]
    assert not contest.questions.exists()


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        (NUMERIC, {"max": "200"}),
        (NUMERIC, {"open_upper": False}),
        (CHOICE, {"options": "Red\nBlue\nGreen"}),
        (CHOICE, {"type": "binary"}),
        (BINARY, {"is_draft": "on"}),
    ],
)
def test_the_first_forecast_locks_the_type_even_for_a_form_already_open(
    organiser, contest, ann, kind, typed
):
    question = build.question(contest, kind)
    form = visit(organiser, question, "edit_question")
    build.lean(ann, question, 0.5)
    page = form.press("Save question", typed)
    assert "forecast" in page.errors
    assert (contest.questions.get().type, contest.questions.get().is_draft) == (kind, False)
    assert "Annul it instead" in form.press("Delete question").errors


def test_edits_after_a_forecast_are_logged(organiser, contest, ann):
    question = build.question(contest, NUMERIC, title="How far?", unit="km")
    build.lean(ann, question, 0.5)
    edit(organiser, question, title="How near?", weight="2", unit="miles")
    log = visit(ann, contest, "log")
    for text in ("weight from 1 to 2", "It read: “How far?”", "It read: “km”"):
        assert text in log


def test_a_new_weight_rescores(organiser, contest, ann, bob):
    question = build.played(contest, {ann: 0.8, bob: 0.4})
    before = build.totals(contest)["Ann"]
    edit(organiser, question, weight="0.5")
    build.work()
    assert build.totals(contest)["Ann"] == pytest.approx(before / 2)


def test_a_december_close_typed_in_october_has_decembers_offset(organiser):
    contest = build.contest(organiser=organiser, time_zone="America/New_York")
    page = write(organiser, contest, close_time="2030-12-15T18:00")
    assert "Closes 15 Dec 2030, 23:00 UTC" in page
    question = contest.questions.get()
    form = visit(organiser, question, "edit_question")
    assert form.values("close_time") == ["2030-12-15T18:00"]
    assert "Closes (America/New York time)" in form
    edit(organiser, question)
    assert question.close_time == datetime(2030, 12, 15, 23, tzinfo=UTC)


@pytest.mark.parametrize("time", ["2030-11-03T01:30", "2031-03-09T02:30"])
def test_a_time_that_the_clocks_repeat_or_skip_is_not_guessed(organiser, time):
    contest = build.contest(organiser=organiser, time_zone="America/New_York")
    assert "ambiguous or it may not exist" in write(organiser, contest, close_time=time).errors


def test_a_stored_time_in_the_repeated_hour_survives_an_edit(organiser):
    contest = build.contest(organiser=organiser, time_zone="America/New_York")
    second_time_round = datetime(2030, 11, 3, 6, 30, tzinfo=UTC)
    question = build.question(contest, close_time=second_time_round)
    assert "Question saved" in edit(organiser, question)
    assert question.close_time == second_time_round


def test_drafts_are_for_organisers_until_published(organiser, contest, ann):
    paste(organiser, contest, text="Secret one?\r\n\r\nSecret, too?", is_draft="on")
    assert "Secret" not in visit(ann, contest)
    assert visit(ann, contest.questions.first()).status == 404
    assert b"Secret" not in b"".join(bundle_of(ann, contest).values())
    visit(organiser, contest, "manage_questions").press("Publish 2 drafts")
    assert visit(ann, contest).texts(".questions a") == ["Secret one?", "Secret, too?"]


def test_pasted_cells_and_files_carry_on_from_the_questions_there(organiser):
    contest = build.contest(organiser=organiser, time_zone="Europe/Berlin")
    paste(organiser, contest, text="Title\tType\tOptions\r\nWho?\tmultiple_choice\tA|B")
    data = "title;close_time;weight\r\nCafé?;24.12.2030 18:00;0,5\r\n".encode("cp1252")
    paste(organiser, contest, file=SimpleUploadedFile("questions.csv", data))
    first, second = contest.questions.all()
    assert (first.key, first.type) == ("1", MultipleChoice(("A", "B")))
    assert (second.key, second.title, second.weight) == ("2", "Café?", 0.5)
    assert second.close_time == datetime(2030, 12, 24, 17, tzinfo=UTC)


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("New?\nOld?", "already has the question “Old?”"),
        ("title,weight\nFine?,1\nBad?,heavy", "row 3"),
        ("id,title\nx,Fine?\nold,Clash?", "already has a question with the id “old”"),
        ("", "Either paste"),
    ],
)
def test_bulk_questions_are_all_or_nothing(organiser, contest, text, error):
    build.question(contest, title="Old?", key="old")
    assert error in paste(organiser, contest, text=text).errors
    assert contest.questions.count() == 1


def test_a_clarification_is_dated_and_public(organiser, contest):
    question = build.question(contest)
    visit(organiser, question, "clarify").press("Publish", text="Sleet **counts**.")
    for url in (address(question), address(contest, "sheet")):
        assert "Clarification, 1 Oct 2030, 12:00 UTC Sleet counts" in visit(None, url)


def test_an_unanswered_question_can_be_deleted(organiser, contest):
    visit(organiser, build.question(contest), "edit_question").press("Delete question")
    build.work()
    assert not contest.questions.exists()


def test_last_years_questions_need_last_years_dates(contest, organiser):
    text = "title,resolution,resolved_time\nRain?,yes,2001-06-01"
    page = visit(organiser, contest, "bulk_questions").press("Add questions", text=text)
    assert "would open after its outcome was known" in page
    assert not contest.questions.exists()
