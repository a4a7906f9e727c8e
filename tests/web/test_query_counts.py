from django.db import connection
from django.test.utils import CaptureQueriesContext

from contest.services import accounts, comments, proposals, questions
from contest.services.resolutions import Verdict
from tests import build
from tests.web.browsing import bundle_of
from tests.web.world import World, cast, forget_caches


def grow(world, name):
    """Add more of everything that a page lists."""
    people, contest = world.people, world.contest
    person = build.user(name)
    bot = accounts.create_bot(people.player, f"{name} bot")
    accounts.create_token(bot)
    world.add_sheet(name)
    asked = world.ask()
    for question in (*world.open, *asked, *world.ask()):
        for each in (person, bot, people.player):
            build.lean(each, question, 0.4)
            comments.post(each, question, "More", is_private=False)
        questions.clarify(question, people.organiser, "More")
    world.settle(asked)
    world.settle(world.ask())
    build.rule_on(person.entries.get(), people.organiser, unranked=True, group=name)
    for question in world.resolved:
        comments.post(person, question, "More")
    unresolved = contest.questions.filter(resolution="", is_draft=False)
    world.proposal = proposals.propose(contest, [Verdict(each, "annulled") for each in unresolved])
    other = build.contest(None, people.organiser, timing="spot")
    build.played(other, {people.player: 0.7, people.rivals[0]: 0.4, person: 0.5})
    build.release(contest, "More")


def counts(world):
    client, found = build.browser_of(world.people.player), []
    bundle_of(None, world.contest)
    for name, url in world.addresses():
        forget_caches()
        connection.queries_log.clear()
        with CaptureQueriesContext(connection) as queries:
            client.get(url)
        found.append((name, len(queries)))
    return found


def test_no_page_makes_more_queries_as_the_site_grows():
    world = World("cup", cast())
    accounts.set_rights(world.people.player, is_admin=True, is_host=False)
    grow(world, "Ed")
    small = counts(world)
    grow(world, "Flo")
    pairs = zip(small, counts(world), strict=True)
    assert [(name, was, now) for (name, was), (_, now) in pairs if now > was] == []
