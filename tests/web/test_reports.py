"""Personal reports, profiles and track records."""

import pytest

from tests import build
from tests.web.browsing import visit


@pytest.fixture
def cy():
    return build.user("Cy")


@pytest.fixture(autouse=True)
def season(contest, ann, bob, cy):
    build.played(contest, {ann: 0.8, bob: 0.4}, title="Good", categories=["Sport"])
    build.played(contest, {ann: 0.6, bob: 0.2}, "no", title="Bad", categories=["Sport", "World"])
    build.played(contest, {bob: 0.5, cy: 0.9}, title="Missed", categories=["Science"])


def test_a_report_goes_question_by_question_beside_the_winner_and_a_rival(contest, ann):
    page = visit(ann, contest, "own_report").press("Compare", {"with": "bob"})
    assert page.table(".report")[0] == {
        "Question": "Good",
        "Outcome": "Yes",
        "Ann": "69.3 80%",
        "Cy first place": "skipped",
        "Bob": "−69.3 40%",
        "Community Prediction": page.texts(".report tbody td")[4],
    }
    assert "Rank 2 of 3" in page
    assert [text.split()[:2] for text in page.texts(".calls li")] == [
        ["69.3", "Good"],
        ["−69.3", "Bad"],
    ]
    assert "Skipped Missed" in page
    categories = page.table('[aria-label="Totals by category"] table')
    assert {row["Category"]: row["Ann"] for row in categories} == {
        "Science": "0.0",
        "Sport": "0.0",
        "World": "−69.3",
    }
    assert "Against Bob. A difference of 58.8" in page
    assert visit(None, page.url).table(".report") == page.table(".report")


def test_an_unknown_rival_is_named_and_a_newcomer_has_no_report(contest, ann, organiser):
    assert "“Zed”" in visit(ann, contest, "own_report").press("Compare", {"with": "Zed"}).errors
    assert "You have no scores yet" in visit(organiser, contest, "own_report")


@pytest.mark.parametrize(
    ("categories", "questions"),
    [([], 3), (["World"], 1), (["Sport", "World"], 2), (["World", "Science"], 2), (["None"], 3)],
)
def test_a_track_record_covers_any_union_of_categories(contest, categories, questions):
    for url in (f"{contest.get_absolute_url()}track-record/", "/track-record/"):
        page = visit(None, url, category=categories)
        assert f"Yes-or-no questions {questions}" in page
        assert "too few questions" in page


def test_a_persons_record_is_of_their_own_answers(contest, ann):
    for page in (visit(None, contest, "entrant_record", ann.entries.get().pk), visit(None, ann)):
        assert "Yes-or-no questions 2" in page
        # (0.2² + 0.6²) / 2
        assert "The mean error is 0.2000" in page


def test_a_profile_gathers_public_contests_only(ann, bob, organiser):
    build.played(build.contest("second", timing="spot"), {ann: 0.9, bob: 0.1})
    build.played(build.contest(visibility="unlisted", timing="spot"), {ann: 0.9, organiser: 0.1})
    rows = visit(None, ann).table()
    assert {row["Contest"]: row["Rank"] for row in rows} == {"Cup": "2 of 3", "Second": "1 of 2"}
    assert [visit(each, organiser).status for each in (None, ann, organiser)] == [404, 404, 200]
