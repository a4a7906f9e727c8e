import pytest

from contest.services import accounts
from tests import build
from tests.web.browsing import rows_of, visit
from tests.web.fixtures import day


def board(contest, user=None, **query):
    return visit(user, contest, "leaderboard", **query)


def row_of(page, name):
    return next(row for row in page.table(".standings") if row["Forecaster"].startswith(name))


def crowd_of(contest, organiser, size):
    """Person 001 does best, and so on down."""
    question = build.question(contest)
    rows = (f"Person {n:03},{99 - n / 2}" for n in range(1, size + 1))
    build.upload(contest, organiser, "\n".join(["Name,Q1", *rows]))
    return question


def rule_on(organiser, contest, name, **typed):
    entrant = contest.entrants.get(name=name)
    page = visit(organiser, contest, "manage_entrant", entrant.pk).press("Save", typed)
    build.work()
    return page


def test_it_is_paged_and_searchable_and_finds_your_row(organiser, contest, ann):
    question = crowd_of(contest, organiser, 70)
    build.forecast(ann, question, 0.01)
    build.resolve(question, "yes")
    build.work()
    page = board(contest, ann)
    assert [rank for rank, _ in page.ranks()] == [str(n) for n in range(1, 51)]
    assert "You 71 of 71" in page
    own = page.go(page.soup.find("a", string="Find my row")["href"])
    assert own.ranks()[-1] == ("71", "Ann you")
    assert board(contest, page=2).ranks()[-1] == ("71", "Ann")
    assert page.press("Search", q="SON 06").ranks()[0] == ("60", "Person 060")
    assert len(rows_of(visit(None, contest, "leaderboard_file").content)) == 73


def test_unranked_staff_take_no_place_but_stay_peers(organiser, contest):
    build.resolve(crowd_of(contest, organiser, 60), "yes")
    build.work()
    before = build.totals(contest)
    rule_on(organiser, contest, "Person 002", unranked="on", reason="Staff")
    page = board(contest)
    assert page.ranks()[:2] == [("1", "Person 001"), ("2", "Person 003")]
    assert len(page.ranks()) == 50
    assert row_of(page, "Person 002")["Forecaster"] == "Person 002 unranked; would be 2"
    assert build.totals(contest) == before
    assert "Person 002: Marked as unranked. Reason: Staff" in visit(organiser, contest, "log")


def test_disqualifying_needs_a_reason_rescores_and_can_be_reversed(organiser, contest, ann, bob):
    question = build.played(contest, {ann: 0.8, bob: 0.4, build.user("Cy"): 0.99})
    before = build.totals(contest)
    assert "Give the reason" in rule_on(organiser, contest, "Cy", disqualified="on").errors
    rule_on(organiser, contest, "Cy", disqualified="on", reason="Knew the answer")
    assert board(contest).ranks() == [("1", "Ann"), ("2", "Bob")]
    assert build.totals(contest)["Ann"] == pytest.approx(69.3147, abs=1e-4)
    assert "Forecasters 2" in visit(None, question)
    assert "Cy: Disqualified. Reason: Knew the answer" in visit(ann, contest, "log")
    rule_on(organiser, contest, "Cy", disqualified=False)
    assert build.totals(contest) == before


def test_a_group_set_by_the_organiser_shows_its_median(organiser, contest, ann, bob):
    build.played(contest, {ann: 0.8, bob: 0.4})
    assert "The median of" not in board(contest)
    rule_on(organiser, contest, "Ann", group="Owls")
    assert "The median of Owls (1) was at the 50th percentile , rank 1" in board(contest)


def test_coverage_is_weighted(contest, ann, bob):
    build.played(contest, {bob: 0.5})
    build.played(contest, {ann: 0.5, bob: 0.5}, weight=0.5)
    assert row_of(board(contest), "Ann")["Coverage"] == "33%"


def test_too_few_answers_leave_someone_unranked_but_a_peer(ann, bob):
    contest = build.contest(timing="spot", min_answers=2)
    build.played(contest, {ann: 0.4, bob: 0.8})
    build.played(contest, {ann: 0.4})
    page = board(contest)
    assert (page.ranks(), row_of(page, "Ann")["Total"]) == ([("1", "Ann")], "−69.3")
    assert "Bob too few answers" in page


def test_no_question_is_dropped_silently(contest, ann):
    build.played(contest, {ann: 0.5}, title="Counted")
    build.played(contest, {ann: 0.5}, "annulled", title="Void")
    build.question(contest, title="Closes long after", close_time=day(900))
    page = board(contest)
    assert "Questions that count: 1 of 3" in page
    assert page.texts("details li") == [
        "Counted",
        "Void (annulled)",
        "Closes long after (not resolved yet)",
    ]


def test_a_tied_pair_is_paid_alike(ann, bob):
    contest = build.contest(timing="spot", score="baseline", prize_pool=520, min_payout=50)
    # Baseline scores of 30, 10 and 10.
    chances = [2**points / 2 for points in (0.3, 0.1, 0.1)]
    build.played(contest, dict(zip([build.user("Cy"), ann, bob], chances, strict=True)))
    rows = [row_of(board(contest), name) for name in ("Cy", "Ann", "Bob")]
    assert [(row["Rank"], row["Total"]) for row in rows] == [("1", "30.0"), *[("2", "10.0")] * 2]
    assert rows[1]["Prize"] == rows[2]["Prize"]


def test_a_bot_outside_the_pool_moves_only_its_own_score(ann, bob, clock):
    bot, totals = accounts.create_bot(ann, "Bot"), []
    for said in ((), (0.9,), (0.9, 0.1)):
        clock.day(0)
        question = build.question(build.contest(), open_time=day(0), close_time=day(10))
        build.forecast(ann, question, 0.6)
        build.forecast(bob, question, 0.4)
        for chance in said:
            build.forecast(bot, question, chance)
            clock.day(5)
        clock.day(10)
        build.resolve(question, "yes")
        build.work()
        totals.append(build.totals(question.contest))
    # 100 × 2/1 × ln(p / √(0.6 × 0.4)), averaged over time.
    assert [each.pop("Bot") for each in totals[1:]] == pytest.approx([121.640, -98.083], abs=1e-3)
    assert totals[1:] == [pytest.approx(totals[0])] * 2


def test_bots_alone_still_make_a_community_prediction(contest, ann):
    question = build.question(contest)
    build.forecast(accounts.create_bot(ann, "Bot"), question, 0.7)
    build.work()
    assert "Community Prediction 70%" in visit(None, question)


def test_other_rules_show_who_moves_and_are_not_official(contest, ann, bob):
    cy = build.user("Cy")
    build.played(contest, {ann: 0.7, bob: 0.9, cy: 0.5})
    for _ in range(3):
        build.played(contest, {ann: 0.7, cy: 0.5})
    page = visit(None, contest, "other_rules", by="peer-mean")
    assert "This is not the official result" in page
    ranks = [(r["Forecaster"], r["Peer, sum official"], r["Peer, mean"]) for r in page.table()]
    assert ranks == [("Bob", "2", "1"), ("Ann", "1", "2"), ("Cy", "3", "3")]
    assert [row["Forecaster"] for row in page.table(".scroll ~ .scroll table")] == ["Ann", "Bob"]


def test_the_site_leaderboard_is_not_won_by_one_question_or_a_heavy_weight(contest, ann, bob):
    lucky = build.user("Lucky")
    for _ in range(10):
        question = build.question(contest)
        build.forecast(ann, question, 0.6)
        build.forecast(bob, question, 0.5)
        build.resolve(question, "yes")
    build.played(build.contest(timing="spot"), {lucky: 0.999, build.user(): 0.001})
    build.played(build.contest(timing="spot"), {bob: 0.6, ann: 0.5}, weight=1000)
    build.played(build.contest(timing="spot", visibility="unlisted"), {bob: 0.999, ann: 0.001})
    rows = visit(None, "/leaderboard/").table()
    assert [(row["Forecaster"], row["Questions"]) for row in rows] == [("Ann", "11"), ("Bob", "11")]
