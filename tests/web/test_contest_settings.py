from decimal import Decimal

import pytest

from contest.models import Contest, Forecast, Job
from contest.services import accounts
from scoring import Rule
from tests import build
from tests.web.browsing import address, visit
from tests.web.fixtures import day


def create(organiser, **typed):
    return visit(organiser, "/contests/new/").press("Create", {"title": "Spring Cup"} | typed)


def change(organiser, contest, **typed):
    page = visit(organiser, contest, "settings").press("Save settings", typed)
    build.work()
    contest.refresh_from_db()
    return page


@pytest.mark.parametrize(
    ("typed", "rule", "blind"),
    [
        ({}, Rule(timing="spot"), True),
        ({"preset": "ongoing", "min_answers": "3"}, Rule(min_answers=3), False),
        ({"preset": "custom", "score": "brier"}, Rule("brier", total="mean"), False),
        ({"prize_pool": "500"}, Rule(timing="spot", prize_pool=Decimal(500)), True),
    ],
)
def test_a_preset_sets_the_rule_that_the_rules_page_states(organiser, typed, rule, blind):
    create(organiser, **typed)
    contest = Contest.objects.get(slug="spring-cup")
    assert (contest.rule, contest.blind, contest.visibility) == (rule, blind, "private")
    page = visit(organiser, contest, "rules")
    assert rule.describe() in page
    assert len(page.table()) == 3


@pytest.mark.parametrize(
    ("typed", "error"),
    [
        ({"prize_pool": "40", "min_payout": "50"}, "more than the prize pool"),
        ({"preset": "custom", "score": "brier", "prize_pool": "40"}, "Brier"),
        ({"preset": "custom", "score": ""}, "must be one of"),
        ({"slug": "CUP"}, "is taken"),
        ({"slug": "new"}, "cannot be"),
        ({"title": "2030"}, "cannot be"),
        ({"title": "予測"}, "Latin letters"),
        ({"time_zone": "../etc/passwd"}, "Choose a zone"),
    ],
)
def test_a_senseless_contest_is_refused(organiser, contest, typed, error):
    assert error in create(organiser, **typed).errors
    assert Contest.objects.count() == 1


def test_the_rule_is_free_until_the_first_forecast_and_then_amended(organiser, contest, ann, bob):
    change(organiser, contest, score="baseline")
    assert "Amended" not in visit(None, contest, "rules")
    build.played(contest, {ann: 0.8, bob: 0.4})
    assert build.totals(contest)["Ann"] == pytest.approx(67.807, abs=1e-3)

    page = change(organiser, contest, score="brier", title="Renamed")
    assert "Say publicly why" in page.errors
    assert (contest.score, contest.title) == ("baseline", "Cup")
    change(organiser, contest, score="brier", reason="We voted")
    assert build.totals(contest)["Ann"] == pytest.approx(0.04)
    [amendment] = visit(None, contest, "rules").texts(".notice")
    for text in ("Was: Sum of spot Baseline", "Now: Mean of spot Brier", "We voted"):
        assert text in amendment
    assert "Mean of spot Brier" in visit(None, contest, "leaderboard")


@pytest.mark.parametrize(
    ("typed", "needs_reason"),
    [
        ({"preset": "custom", "blind": False}, True),
        ({"reveal_time": "2030-10-01T00:00"}, True),
        ({"prize_pool": "50"}, True),
        ({"currency": "¢"}, True),
        ({"bots_are_peers": "on"}, True),
        ({"time_zone": "Asia/Tokyo"}, False),
        ({"description": "New words"}, False),
    ],
)
def test_what_counts_as_an_amendment(organiser, ann, typed, needs_reason):
    settings = {"blind": True, "reveal_time": day(5), "prize_pool": 100, "timing": "spot"}
    contest = build.contest(organiser=organiser, **settings)
    build.forecast(ann, build.question(contest), 0.5)
    assert bool(change(organiser, contest, **typed).errors) == needs_reason
    assert (contest.blind, contest.reveal_time) == (True, day(5))


def test_a_new_timing_rescores(organiser, contest, ann, bob, clock):
    question = build.question(contest, open_time=day(-5), close_time=day(5))
    build.forecast(ann, question, 0.8)
    build.forecast(bob, question, 0.4)
    clock.day(6)
    build.resolve(question, "yes")
    build.work()
    spot = build.totals(contest)["Ann"]
    change(organiser, contest, preset="ongoing", reason="As announced")
    assert build.totals(contest)["Ann"] == pytest.approx(spot / 2)


def test_a_taken_alias_saves_nothing(organiser, contest):
    build.contest("other")
    assert "is taken" in change(organiser, contest, title="Renamed", aliases="mini other").errors
    assert (contest.title, contest.aliases.count()) == ("Cup", 0)


def test_an_invite_link_admits_until_it_is_revoked(organiser, ann, bob):
    contest = build.contest(organiser=organiser, visibility="private")
    link = address(contest, "join", contest.invite_code)
    assert link in visit(organiser, contest, "manage")
    opened_early = visit(bob, link)
    assert visit(ann, contest).status == 404
    visit(ann, link).press("Join")
    visit(organiser, contest, "manage").press("Revoke")
    assert opened_early.press("Join").status == 404
    assert [visit(person, contest).status for person in (ann, bob)] == [200, 404]


def test_a_removed_member_loses_access_with_their_bot_and_moves_no_score(organiser, ann):
    contest = build.contest(None, organiser, [ann], visibility="private", timing="spot")
    bot = accounts.create_bot(ann, "Annbot")
    build.played(contest, {ann: 0.8, organiser: 0.4, bot: 0.5})
    before = build.totals(contest)
    visit(organiser, contest, "members", q="Ann").press("Remove")
    build.work()
    assert [visit(person, contest).status for person in (ann, bot)] == [404, 404]
    assert build.totals(contest) == before


def test_a_contest_keeps_an_organiser(organiser, ann):
    contest = build.contest(None, organiser, [ann])
    assert "needs an organiser" in visit(organiser, contest, "members").press("Remove").errors
    visit(organiser, contest, "members").press("Make an organiser")
    visit(organiser, contest, "members", q="Olive").press("Make a member")
    assert [visit(each, contest, "manage").status for each in (ann, organiser)] == [200, 403]


def test_deleting_takes_everything_but_needs_the_slug(organiser, contest, ann):
    question = build.played(contest, {ann: 0.8})
    visit(ann, question).press("Post comment", text="With my forecast")
    build.upload(contest, organiser, "Name,Q1\nCy,20")
    page = visit(organiser, contest, "settings")
    assert "type cup" in page.press("Delete contest", slug="cap").errors
    page.press("Delete contest", slug="cup")
    assert not any(model.objects.exists() for model in (Contest, Forecast, Job))


def test_a_contest_with_a_release_cannot_be_deleted(organiser, contest, ann):
    build.played(contest, {ann: 0.8})
    build.release(contest)
    page = visit(organiser, contest, "settings").press("Delete contest", slug="cup")
    assert "cannot be deleted" in page.errors
    assert visit(None, contest).status == 200
