import pytest

from contest.models import Forecast
from scoring import Discrete, MultipleChoice, Numeric
from tests import build
from tests.web.browsing import visit
from tests.web.fixtures import day

BINARY, CHOICE, NUMERIC, DISCRETE, DATE = build.KINDS
TYPED = {
    BINARY: ["72.5"],
    CHOICE: ["20", "30", "50"],
    NUMERIC: ["5", "12.5", "50", "40", "75", "55", "90", "130"],
    DISCRETE: ["10", "3", "50", "7", "90", "20"],
    DATE: ["10", "2039-03-01", "50", "2039-08-10", "90", "2040-06-30"],
}


def box(question):
    return f"q{question.pk}"


def stored(question):
    found = question.forecasts.order_by("pk")
    return [None if each.values is None else each.values.tolist() for each in found]


@pytest.mark.parametrize("kind", TYPED, ids=lambda kind: kind.name)
def test_the_form_and_the_sheet_reopen_with_what_was_typed(contest, ann, kind):
    question = build.question(contest, kind)
    page = visit(ann, question).press("Save forecast", {box(question): TYPED[kind]})
    assert "Forecast saved" in page
    assert page.values(box(question)) == TYPED[kind]
    sheet = visit(ann, contest, "sheet")
    assert sheet.values(box(question)) == TYPED[kind]
    assert "Nothing had changed" in sheet.press("Save")
    build.work()
    assert "Forecasters 1" in page.poll()


@pytest.mark.parametrize(
    ("kind", "typed", "expected"),
    [
        (BINARY, ["80%"], [0.8]),
        (BINARY, ["2,5"], [0.025]),
        (BINARY, ["1"], [0.01]),
        (BINARY, ["0"], [0.001]),
        (BINARY, ["100"], [0.999]),
        (CHOICE, ["33", "33", "33"], [1 / 3] * 3),
        (CHOICE, ["100", "", "0"], [0.998, 0.001, 0.001]),
    ],
)
def test_percents_are_read_as_people_type_them(contest, ann, kind, typed, expected):
    question = build.question(contest, kind)
    visit(ann, question).press("Save forecast", {box(question): typed})
    assert stored(question) == [pytest.approx(expected)]


@pytest.mark.parametrize(
    ("kind", "typed"),
    [
        *((BINARY, [text]) for text in ("", "101", "-1", "nan", "1e999", "likely")),
        (CHOICE, ["50", "20", "20"]),
        (NUMERIC, ["10", "50", "50", "40", "90", "30"]),
        (NUMERIC, ["10", "-5", "50", "40", "90", "60"]),
        (NUMERIC, ["", "5", "50", "40", "90", "60"]),
        (DATE, ["10", "soon", "50", "2039-08-10", "90", "2040-06-30"]),
    ],
)
def test_a_bad_answer_is_explained_and_kept_on_the_page(contest, ann, kind, typed):
    question = build.question(contest, kind)
    page = visit(ann, question).press("Save forecast", {box(question): typed})
    assert (page.status, page.values(box(question)), stored(question)) == (400, typed, [])
    assert page.errors


@pytest.mark.parametrize(
    ("kind", "values"),
    [(Discrete(0, 35), ["17", "17", "17"]), (Numeric(0, 1e6), ["500", "500.001", "500.002"])],
)
def test_a_very_narrow_forecast_is_accepted(contest, ann, kind, values):
    question = build.question(contest, kind)
    typed = ["1", values[0], "50", values[1], "99", values[2]]
    assert "Forecast saved" in visit(ann, question).press("Save forecast", {box(question): typed})


def test_the_preview_shows_the_open_tail_and_saves_nothing(contest, ann):
    question = build.question(contest, NUMERIC)
    page = visit(ann, question, "preview", **{box(question): ["10", "20", "50", "60", "80", "100"]})
    assert "Above 100: 20%" in page
    assert stored(question) == []


def test_a_late_forecast_is_refused_with_the_reason_and_stays_typed(contest, ann, clock):
    question = build.question(contest, close_time=day(1))
    page = visit(ann, question)
    clock.day(1)
    page = page.press("Save forecast", {box(question): "64"})
    assert "closed on 2 Oct 2030, 12:00 UTC" in page.errors
    assert (page.values(box(question)), stored(question)) == (["64"], [])


def test_a_withdrawal_says_that_the_time_before_it_still_counts(ann, bob, clock):
    question = build.question(build.contest(), open_time=day(0), close_time=day(10))
    build.forecast(ann, question, 0.8)
    build.forecast(bob, question, 0.4)
    clock.day(5)
    page = visit(ann, question).press("Withdraw")
    assert "from 1 Oct 2030, 12:00 UTC to 6 Oct 2030, 12:00 UTC , still counts" in page
    assert stored(question) == [[0.8], [0.4], None]
    clock.day(10)
    build.resolve(question, "yes")
    build.work()
    assert "Coverage 50%" in page.reload()


def test_the_sheet_saves_only_what_changed(contest, ann):
    withdrawn, edited, same, skipped = (build.question(contest) for _ in range(4))
    for question in (withdrawn, edited, same):
        build.forecast(ann, question, 0.123456789)
    sheet = visit(ann, contest, "sheet")
    # In other tabs, after the sheet was drawn.
    visit(ann, withdrawn).press("Withdraw")
    build.forecast(ann, skipped, 0.3)
    before = Forecast.objects.count()
    assert "Saved 1 change." in sheet.press("Save", {box(edited): "70"})
    assert "Nothing had changed" in sheet.press("Save", {box(edited): "70"})
    assert (Forecast.objects.count(), stored(edited)[-1]) == (before + 1, [0.7])


def test_clearing_an_answer_on_the_sheet_withdraws_it(contest, ann):
    question = build.question(contest)
    build.forecast(ann, question, 0.5)
    visit(ann, contest, "sheet").press("Save", {box(question): ""})
    assert stored(question) == [[0.5], None]


def test_a_late_or_bad_answer_on_the_sheet_costs_no_other(contest, ann, clock):
    late = build.question(contest, close_time=day(1))
    bad, good = build.question(contest, MultipleChoice(("A", "B"))), build.question(contest)
    sheet = visit(ann, contest, "sheet")
    clock.day(2)
    typed = {box(late): ["10"], box(bad): ["5", "5"], box(good): ["30"]}
    sheet = sheet.press("Save", typed)
    assert "2 answers could not be saved" in sheet
    assert {name: sheet.values(name) for name in typed} == typed
    assert [stored(each) for each in (late, bad, good)] == [[], [], [[0.3]]]
    sheet.press("Save", {box(bad): ["5", "95"]})
    assert [stored(each) for each in (late, bad, good)] == [[], [[0.05, 0.95]], [[0.3]]]


def test_the_sheet_lists_open_questions_only(contest, ann):
    build.question(contest, title="Open")
    build.question(contest, is_draft=True)
    build.question(contest, open_time=day(1))
    build.question(contest, close_time=day(0))
    assert visit(ann, contest, "sheet").texts(".sheet-questions h2") == ["Open"]


def test_someone_disqualified_cannot_forecast(contest, organiser, ann):
    question = build.question(contest)
    build.forecast(ann, question, 0.5)
    build.rule_on(ann.entries.get(), organiser, disqualified=True)
    assert "disqualified" in visit(ann, contest, "sheet").press("Save", {box(question): "9"}).errors
    assert stored(question) == [[0.5]]
