import pytest

from contest.models import Event
from scoring import InvalidInput, Numeric
from tests import build
from tests.web.browsing import address, visit
from tests.web.fixtures import day


@pytest.fixture
def question(contest, ann, bob):
    made = build.question(contest, open_time=day(0), close_time=day(10))
    build.forecast(ann, made, 0.8)
    build.forecast(bob, made, 0.4)
    return made


def propose(organiser, question, **typed):
    page = visit(organiser, question.contest, "resolve", question=question.pk)
    page = page.press("Preview", {f"q{question.pk}-{name}": text for name, text in typed.items()})
    build.work()
    return page if page.errors else page.reload()


def resolve(organiser, question, **typed):
    propose(organiser, question, **typed).press("Resolve as")
    build.work()
    question.refresh_from_db()


def undo(organiser, question):
    page = visit(organiser, question).press("Undo")
    build.work()
    return page


def ranks(contest):
    return visit(None, contest, "leaderboard").ranks()


def test_a_preview_comes_first_and_its_button_names_the_outcome(organiser, question, clock):
    clock.day(11)
    preview = propose(organiser, question, resolution="no", source="The news")
    assert preview.texts(".savebar button") == ["Resolve as No"]
    promised = {row["Forecaster"]: (row["New rank"], row["New total"]) for row in preview.table()}
    assert promised == {"Bob": ("1", "109.9"), "Ann": ("2", "−109.9")}
    assert ranks(question.contest) == []

    page = preview.press("Resolve as No")
    assert "Results are pending" in page
    assert page.poll().status == 204
    build.work()
    rows = {row["Forecaster"]: (row["Rank"], row["Total"]) for row in page.poll().table()}
    assert promised.items() <= rows.items()
    assert "Source: The news" in visit(None, question)


def test_an_open_question_is_previewed_only_once_it_is_closed(organiser, question, ann):
    preview = propose(organiser, question, resolution="yes")
    assert "still private" in preview
    assert preview.table() == []
    preview = preview.press("Close it")
    build.work()
    assert [row["Forecaster"] for row in preview.reload().table()] == ["Ann", "Bob"]
    assert "Closed early." in visit(ann, question.contest, "log")


def test_the_due_list_has_closed_and_expected_questions(organiser, contest, clock):
    build.question(contest, title="Closed", close_time=day(1))
    build.question(contest, title="Expected", due_time=day(1.5))
    build.question(contest, title="Known much later", close_time=day(1), due_time=day(50))
    build.question(contest, title="Open")
    clock.day(2)
    assert visit(organiser, contest, "resolve").texts("legend") == ["Closed", "Expected"]


def test_many_are_resolved_at_once_and_one_is_corrected_alone(organiser, contest, question):
    other, untouched = build.question(contest), build.question(contest)
    typed = {f"q{question.pk}-resolution": "yes", f"q{other.pk}-resolution": "annulled"}
    visit(organiser, contest, "resolve").press("Preview", typed).press("Resolve these 2")
    page = visit(organiser, contest, "resolve", show="resolved")
    page.press("Preview", {f"q{question.pk}-resolution": "no"}).press("Resolve as No")
    found = dict(contest.questions.values_list("pk", "resolution"))
    assert found == {question.pk: "no", other.pk: "annulled", untouched.pk: ""}


def test_undoing_removes_the_scores(organiser, contest, question, ann, bob):
    build.played(contest, {ann: 0.3, bob: 0.5})
    before = build.totals(contest)
    resolve(organiser, question, resolution="yes")
    assert "Your scores" in visit(ann, question)
    assert ranks(contest) == [("1", "Ann"), ("2", "Bob")]
    undo(organiser, question)
    assert build.totals(contest) == before
    assert ranks(contest) == [("1", "Bob"), ("2", "Ann")]
    assert "Your scores" not in visit(ann, question)


def test_an_undone_question_stays_closed_until_it_is_reopened(organiser, question, ann):
    form = visit(ann, question)
    resolve(organiser, question, resolution="yes")
    page = undo(organiser, question)
    assert "takes no more forecasts" in form.press("Update", {f"q{question.pk}": "99"}).errors
    page.press("Reopen")
    assert "Forecast saved" in form.press("Update", {f"q{question.pk}": "99"})
    log = " ".join(visit(ann, question.contest, "log").texts(".log li"))
    assert log.index("Reopened") < log.index("Undid") < log.index("Resolved as “Yes”")


@pytest.mark.parametrize(("resolved_on", "undone_on"), [(9, 9.5), (9, 12), (11, 12)])
def test_undoing_takes_back_a_backdating_too(
    organiser, question, bob, clock, resolved_on, undone_on
):
    clock.day(8)
    build.forecast(bob, question, 0.99)
    clock.day(resolved_on)
    resolve(organiser, question, resolution="yes", known="2030-10-03T12:00")
    assert ranks(question.contest)[0] == ("1", "Ann")
    clock.day(undone_on)
    undo(organiser, question)
    resolve(organiser, question, resolution="yes")
    assert question.actual_close == day(min(resolved_on, 10))
    assert ranks(question.contest)[0] == ("1", "Bob")


def test_a_form_sent_twice_resolves_once_and_never_redoes_an_undo(organiser, question):
    first, second = (propose(organiser, question, resolution="yes") for _ in range(2))
    for page in (first, first, second):
        page.press("Resolve as Yes")
    assert question.events.filter(kind=Event.Kind.RESOLUTION).count() == 1
    undo(organiser, question)
    assert "Resolved 1 question" not in first.press("Resolve as Yes")
    question.refresh_from_db()
    assert question.resolution == ""


@pytest.mark.parametrize("timing", ["average", "spot"])
def test_a_forecast_after_the_outcome_was_known_moves_nothing(organiser, ann, bob, clock, timing):
    late, pages, totals = build.user("Late"), [], []
    for slug, has_late in (("a", False), ("b", True)):
        clock.day(0)
        contest = build.contest(slug, organiser, timing=timing)
        question = build.question(contest, title="Q", open_time=day(0), close_time=day(10))
        build.forecast(ann, question, 0.8)
        build.forecast(bob, question, 0.4)
        clock.day(8)
        for person in (bob, late) * has_late:
            build.forecast(person, question, 0.99)
        resolve(organiser, question, resolution="yes", known="2030-10-06T12:00")
        pages.append(str(visit(None, question).soup.select_one("#results")))
        totals.append(build.totals(contest))
    assert totals[0] == totals[1]
    assert pages[0] == pages[1]
    own = visit(bob, question)
    assert "after the close, so not scored" in own
    assert "withdrew" not in own


@pytest.mark.parametrize(
    ("is_open", "typed", "expected"),
    [
        (True, {"value": "120"}, "Resolve as 120"),
        (True, {"resolution": "above"}, "Resolve as Above 100"),
        (False, {"value": "120"}, "The upper bound is closed"),
        (False, {"resolution": "above"}, "The upper bound is closed"),
        (True, {"value": "lots"}, "is not a number"),
        (True, {"value": "5", "resolution": "annulled"}, "not both"),
        (True, {"value": "5", "known": "2031-01-01T00:00"}, "in the future"),
        (True, {"source": "Only a source"}, "Choose the outcome too"),
        (True, {}, "Choose at least one outcome"),
    ],
)
def test_outcomes_on_a_range(organiser, contest, is_open, typed, expected):
    question = build.question(contest, Numeric(0, 100, open_upper=is_open))
    assert expected in propose(organiser, question, **typed)


def test_a_date_outcome_is_the_same_day_in_any_zone(organiser, ann):
    contest = build.contest(organiser=organiser, time_zone="America/Phoenix")
    question = build.question(contest, list(build.KINDS)[-1])
    build.lean(ann, question, 0.5)
    resolve(organiser, question, value="2040-08-10")
    page = visit(ann, question)
    assert page.texts(".verdict b") == ["10 Aug 2040"]
    # The page's script would move a <time> into the reader's zone.
    assert not page.soup.select(".verdict b time")


def test_a_draft_cannot_be_resolved(organiser, contest):
    draft = build.question(contest, is_draft=True)
    data = {"id": draft.pk, f"q{draft.pk}-resolution": "yes"}
    build.browser_of(organiser).post(address(contest, "resolve"), data)
    assert not contest.proposals.exists()


def test_an_outcome_known_before_the_opening_is_refused_unless_it_is_void(contest):
    question = build.question(contest)
    with pytest.raises(InvalidInput, match="nobody would be scored"):
        build.resolve(question, "yes", question.open_time)
    build.resolve(question, "annulled", question.open_time)
    assert question.resolution == "annulled"
