"""Nothing that people can type or set up breaks a page. The client raises on a server error."""

import re
from copy import deepcopy
from datetime import UTC, datetime

import pytest

from contest.services import accounts
from tests import build
from tests.web import access_table
from tests.web.browsing import Page, address, bundle_of, unzip, visit
from tests.web.fixtures import day
from tests.web.world import World, cast, routes, undone

JUNK = ("", "a\0b", "9" * 30, "-1", "1e308", "²", "9999-12-31T23:59", "0001-01-01", "𝔁\n" * 3000)
QUERY = ("page", "q", "with", "by", "status", "show", "question", "category", "of", "seen", "next")


@pytest.fixture
def world():
    return World("cup", cast())


def test_junk_in_any_field_of_any_form(world):
    access_table.prepare(world)
    client = build.browser_of(world.people.admin)
    for name, (form, parameters) in access_table.changes(world).items():
        url = world.address(name, **parameters)
        for field, valid in form.items():
            for junk in JUNK:
                typed = [*valid[:-1], junk] if isinstance(valid, list) else junk
                with undone():
                    assert client.post(url, deepcopy(form) | {field: typed}).status_code < 500
                client.cookies.pop("messages", None)


def test_junk_in_any_address(world):
    client = build.browser_of(world.people.admin)
    for name, parameters in routes().items():
        url = world.address(name)
        for junk in ("a\0b", "9" * 30, "²"):
            assert client.get(url, dict.fromkeys(QUERY, junk)).status_code < 500
        for parameter in parameters:
            if parameter.endswith(("_id", "number")):
                assert client.post(world.address(name, **{parameter: 10**30})).status_code == 404


def ask_all(contest, players, **fields):
    asked = [build.question(contest, kind, **fields) for kind in build.KINDS]
    for question in asked:
        for number, player in enumerate(players):
            build.lean(player, question, 0.3 + number / 10)
    return asked


def resolve_all(asked):
    for question, outcome in zip(asked, build.KINDS.values(), strict=True):
        build.resolve(question, outcome)


CASES = (
    *("no questions", "no forecasts", "one forecaster", "weight 0", "everyone withdrawn"),
    *("year 3008", "year 9999", "known before the opening", "only bots", "all annulled"),
    *("all unranked", "all disqualified", "all too few"),
)


def set_up(case, contest, admin, clock):
    players = [admin, *(build.user() for _ in range(5))]
    players = {
        "no forecasts": [],
        "one forecaster": [admin],
        "only bots": [accounts.create_bot(admin, name) for name in ("One", "Two")],
    }.get(case, players)
    fields = {
        "weight 0": {"weight": 0},
        "year 3008": {"close_time": datetime(3008, 1, 1, tzinfo=UTC)},
        "year 9999": {"close_time": datetime(9999, 12, 31, 23, 59, 59, tzinfo=UTC)},
    }.get(case, {})
    asked, unresolved = ask_all(contest, players, **fields), ask_all(contest, players, **fields)
    if case == "everyone withdrawn":
        for question in (*asked, *unresolved):
            for player in players:
                build.forecast(player, question)
    clock.wait(days=1)
    resolve_all(asked)
    if case == "known before the opening":
        # As an imported file can say.
        contest.questions.exclude(resolution="").update(resolved_time=day(-30))
    if case == "all annulled":
        for question in asked:
            build.resolve(question, "annulled")
    if case in ("all unranked", "all disqualified"):
        for entrant in contest.entrants.all():
            build.rule_on(entrant, group="All", **{case.split()[1]: True})


@pytest.mark.parametrize("case", CASES)
def test_every_page_of_an_odd_contest(case, clock):
    admin = build.user(is_admin=True)
    rule = {"timing": "spot", "total": "mean"} if CASES.index(case) % 2 else {"prize_pool": 10}
    rule["min_answers"] = 99 if case == "all too few" else 1
    contest = build.contest("odd", admin, time_zone="Asia/Tokyo", **rule)
    if case != "no questions":
        set_up(case, contest, admin, clock)
    build.work()
    if build.totals(contest):
        visit(admin, contest, "finalise").press("Publish")
    assert "leaderboard.csv" in bundle_of(admin, contest)

    client = build.browser_of(admin)
    pages = ["/", "/leaderboard/", "/track-record/", address(admin), address(contest, "release", 1)]
    pages += [address(contest, name) for name, keys in routes().items() if keys == ("slug",)]
    pages += [address(question) for question in contest.questions.all()]
    pages += [address(question, "edit_question") for question in contest.questions.all()[:1]]
    for entrant in contest.entrants.all()[:1]:
        pages += [address(contest, name, entrant.pk) for name in ("report", "entrant_record")]
    for url in pages:
        response = client.get(url)
        assert response.status_code < 500
        if response["Content-Type"].startswith("text/html"):
            assert not re.findall(r".{,40}\b(?:nan|inf)\b.{,40}", response.text), url


HOSTILE = "=<i-x>\"'><i-x i-x=1 {{7}}&lt;[a](javascript:x)"


def test_peoples_text_stays_text_on_every_page():
    world = World("cup", cast(), HOSTILE)
    world.asked += [world.resolved[1], world.resolved[2]]
    client = build.browser_of(world.people.admin)
    pages = {}
    for name, url in world.addresses():
        query = {"with": HOSTILE, "category": HOSTILE, "q": HOSTILE[:6]}
        pages[name, url] = Page(client.get(url, query))
    soups = {key: page.soup for key, page in pages.items()}
    report = unzip(client.get(world.address("release_bundle")).content)["report.html"]
    soups["report.html"] = type(pages["home", "/"].soup)(report, "html.parser")
    for key, soup in soups.items():
        assert not soup.select('i-x, [i-x], [href^="javascript"]'), key
    showing = {name for (name, _), page in pages.items() if HOSTILE in page}
    assert {"home", "question", "leaderboard", "report", "log", "release", "upload"} <= showing
    assert any(HOSTILE[:20] in svg.get_text() for soup in soups.values() for svg in soup("svg"))
