"""Two sites that differ only in what is hidden must look the same, byte for byte."""

import random
import secrets

import pytest
from django.core.management.color import no_style
from django.db import connection
from django.urls import reverse

from contest.services import accounts, comments, proposals
from contest.services.resolutions import Verdict
from tests import build
from tests.web.browsing import bundle_of, rows_of, visit
from tests.web.fixtures import day
from tests.web.world import World, cast, forget_caches, undone

VIEWERS = ("anonymous", "outsider", "player", "organiser", "admin")
# Every filter, order and comparison at once, aimed at someone else.
PROBE = {"q": "i", "with": "Rival", "named": "", "status": "open", "show": "unresolved"}
PROBE |= {"of": "skill", "by": "brier-mean", "moved": "", "seen": "an older version"}


@pytest.fixture
def differences(clock, monkeypatch, mail_on):
    """Build two sites, and return (viewer, route) wherever they do not look alike."""
    dice = random.Random()
    monkeypatch.setattr(secrets, "token_bytes", dice.randbytes)
    monkeypatch.setattr(secrets, "choice", dice.choice)

    def look(make, which, viewers):
        clock.day(0)
        dice.seed(1)
        forget_caches()
        with undone():
            restart_ids()
            people, addresses = make(which)
            dice.seed(2)
            return everything_seen(people, addresses, viewers, clock)

    def compare(make, viewers=VIEWERS):
        first, second = (look(make, which, viewers) for which in (0, 1))
        return {key[:2] for key in first | second if first.get(key) != second.get(key)}

    return compare


def restart_ids():
    """PostgreSQL's counters, unlike SQLite's, are not rolled back."""
    ours = ("contest_", "account_")
    counters = [s for s in connection.introspection.sequence_list() if s["table"].startswith(ours)]
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_by_name_sql(no_style(), counters):
            cursor.execute(statement)


def everything_seen(people, addresses, viewers, clock):
    build.work()
    # Receipts and notices are due by then, and so are reminders.
    clock.wait(hours=1)
    mail = build.deliver()
    clock.wait(days=8)
    mail += build.deliver()
    seen = {}
    for viewer in viewers:
        user = getattr(people, viewer)
        client = build.browser_of(user)
        for name, url in addresses:
            for query in ({}, PROBE, {"named": ""})[: 3 if name == "bundle" else 2]:
                response = client.get(url, query)
                if response.status_code == 202:
                    build.work()
                    response = client.get(url, query)
                headers = dict(response.headers)
                seen[viewer, name, url, str(query)] = (
                    response.status_code,
                    headers,
                    response.content,
                )
                if response.status_code != 200:
                    break
        own = [each for each in mail if user and each.to == [user.email]]
        assert own or viewer not in ("player", "organiser")
        seen[viewer, "mail"] = [(each.subject, each.body, each.extra_headers) for each in own]
    return seen


def hidden_forecasts(clock, **settings):
    def make(which):
        people = cast()
        newcomer = accounts.create_bot(people.rivals[0], "Newcomer")
        world = World("cup", people, **settings)
        rival, twin = people.rivals
        for question in world.open:
            clock.wait(minutes=1 + which)
            build.lean(rival, question, (0.1, 0.9)[which])
            if which:
                build.lean(twin, question, 0.95)
                build.lean(newcomer, question, 0.7)
                comments.post(twin, question, "I am nearly sure.")
                clock.wait(minutes=1)
                build.forecast(twin, question)
        clock.day(0.1)
        verdicts = map(Verdict, world.open, build.KINDS.values())
        world.proposal = proposals.propose(world.contest, list(verdicts))
        build.played(world.contest, {people.player: 0.5}, title="Since then")
        build.release(world.contest, "Made while forecasts were hidden")
        later = [reverse(name, args=["cup", 2]) for name in ("release", "release_bundle")]
        return people, [*world.addresses(), *(("release", url) for url in later)]

    return make


def test_a_blind_contest_shows_nobody_anything_of_other_peoples_forecasts(differences, clock):
    # Organisers see who has entered, though not what, when or how often they forecast.
    rosters = {("organiser", "manage_entrants"), ("admin", "manage_entrants")}
    assert differences(hidden_forecasts(clock, blind=True)) == rosters


def test_the_comparison_notices_a_crowd_that_is_shown(differences, clock):
    found = differences(hidden_forecasts(clock, blind=True, reveal_time=day(1)), ["player"])
    assert {name for _, name in found} == {"contest", "question", "preview", "sheet"}


def swapped_forecasts(clock, *, is_closed):
    """The crowd is the same on both sites. Only who said what differs."""

    def make(which):
        world = World("cup", cast())
        rivals = world.people.rivals
        for person, towards in zip(rivals[:: 1 - 2 * which], (0.1, 0.9), strict=True):
            clock.wait(minutes=1)
            for question in world.open:
                build.lean(person, question, towards)
        comments.post(rivals[0], world.open[0], "My forecast is attached.")
        clock.wait(days=is_closed)
        return world.people, world.addresses()

    return make


def test_without_blind_mode_each_forecast_is_still_private_until_the_close(differences, clock):
    assert differences(swapped_forecasts(clock, is_closed=False), ["player", "organiser"]) == set()


def test_the_comparison_notices_forecasts_that_the_close_shows(differences, clock):
    found = differences(swapped_forecasts(clock, is_closed=True), ["anonymous"])
    assert found == {("anonymous", "question"), ("anonymous", "bundle")}


def another_contest(visibility):
    """Only the first site has it. The second is asked for the same addresses."""
    inside = []

    def make(which):
        people = cast()
        addresses = World("cup", people).addresses()
        if not which:
            other = World("other", people, "secret", visibility=visibility)
            other.settle(other.ask())
            inside.extend(each for each in other.addresses() if each[0] not in ("join", "claim"))
        return people, dict.fromkeys([*addresses, *inside])

    return make


def test_outsiders_cannot_tell_that_a_private_contest_exists(differences):
    assert differences(another_contest("private"), ["anonymous", "outsider"]) == set()


def test_the_comparison_notices_a_public_contest(differences):
    found = {name for _, name in differences(another_contest("public"), ["anonymous"])}
    assert {"home", "profile", "site_leaderboard", "site_track_record", "contest"} <= found


def test_your_own_forecast_is_always_visible_and_resolution_reveals_the_crowd(ann, bob):
    question = build.question(build.contest(blind=True, reveal_time=day(100)))
    build.forecast(ann, question, 0.731)
    build.forecast(bob, question, 0.2)
    build.work()
    page = visit(ann, question)
    assert "The crowd is hidden" in page
    assert "73.1%" in page
    assert "You: 73.1%" in visit(ann, question.contest)
    build.forecast(bob, question, 0.3)
    build.work()
    assert page.poll().status == 204
    build.resolve(question, "yes")
    build.work()
    assert "Forecasters 2" in page.poll()


def test_an_open_page_and_the_bundle_reveal_at_the_close_with_no_job(ann, clock):
    question = build.question(build.contest(blind=True), close_time=day(1))
    build.forecast(ann, question, 0.7)
    assert rows_of(bundle_of(None, question.contest)["forecasts.csv"]) == []
    page = visit(None, question)
    clock.day(1)
    assert "Community Prediction 70%" in page.poll()
    assert len(rows_of(bundle_of(None, question.contest)["forecasts.csv"])) == 1
