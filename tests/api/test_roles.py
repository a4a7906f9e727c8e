"""Every route and method, for every kind of caller."""

import pytest
from django.db import transaction

from contest.services import accounts, comments, contests, entrants, releases
from tests import build
from tests.api.routes import Targets
from tests.api.support import Caller

CALLERS = ("anonymous", "outsider", "member", "bot", "organiser", "admin")
ANYONE = ((200,) * 6,) * 2
READERS = (200,) * 6, (404, 404, 200, 200, 200, 200)
PLAYERS = (401, 201, 201, 201, 201, 201), (401, 400, 201, 201, 201, 201)
ORGANISERS = (401, 403, 403, 403, 200, 200), (401, 404, 403, 403, 200, 200)
# The status for each of the callers: in a contest that is open to all, and in a private one.
EXPECTED = {
    "schema": ANYONE,
    "page": ANYONE,
    "list_contests": ANYONE,
    "get_site_leaderboard": ANYONE,
    "get_site_track_record": ANYONE,
    "get_me": ((401, 200, 200, 200, 200, 200),) * 2,
    "list_posts": ((200,) * 6, (400, 400, 200, 200, 200, 200)),
    "get_post": READERS,
    "list_comments": READERS,
    "list_question_scores": READERS,
    "get_contest": READERS,
    "get_leaderboard": READERS,
    "get_track_record": READERS,
    "list_entrant_scores": READERS,
    "get_entrant_track_record": READERS,
    "get_bundle": READERS,
    "get_leaderboard_file": READERS,
    "list_releases": READERS,
    "get_release_bundle": READERS,
    "forecast": PLAYERS,
    "withdraw": PLAYERS,
    "create_comment": (PLAYERS[0], (401, 404, 201, 201, 201, 201)),
    "delete_comment": ((401, 403, 403, 403, 204, 204), (401, 404, 403, 403, 204, 204)),
    "create_post": ((401, 403, 403, 403, 201, 201), (401, 400, 403, 403, 201, 201)),
    "approve_post": ((401, 404, 404, 404, 204, 204),) * 2,
    "resolve": ORGANISERS,
    "unresolve": ORGANISERS,
}


def arrange(visibility):
    organiser, member, author, outsider = (build.user() for _ in range(4))
    contest = build.contest("league", organiser, [member, author], visibility=visibility)
    # An organiser of one contest is nobody in another.
    build.contest("elsewhere", outsider)
    question, resolved = build.question(contest), build.question(contest)
    build.forecast(author, resolved, 0.7)
    build.resolve(resolved, "yes")
    build.work()
    releases.finalise(contest, organiser)
    draft, comment = build.question(contest, is_draft=True), comments.post(author, question, "Hm.")
    releases.current_bundle(contest, is_named=False)
    build.work()
    targets = Targets(contest, question, draft, resolved, contest.entrants.get().pk, comment)
    # A bot enters where its owner does, but never organises.
    bot = accounts.create_bot(organiser, "Bot")
    users = (None, outsider, member, bot, organiser, build.user(is_admin=True))
    return targets, dict(zip(CALLERS, map(Caller, users), strict=True))


def attempt(caller, request):
    with transaction.atomic():
        reply = caller.call(*request)
        transaction.set_rollback(True)
    return reply


@pytest.mark.parametrize("visibility", ["public", "unlisted", "private"])
def test_each_route_admits_only_those_that_it_should(visibility):
    targets, callers = arrange(visibility)
    statuses = {
        name: tuple(attempt(caller, request).status_code for caller in callers.values())
        for name, request in targets.requests().items()
    }
    assert statuses == {name: both[visibility == "private"] for name, both in EXPECTED.items()}


def test_other_methods_are_refused():
    targets, callers = arrange("public")
    for method, path, *body in targets.requests().values():
        for other in {"GET", "POST", "PUT", "PATCH", "DELETE"} - {method}:
            for caller in callers.values():
                assert caller.call(other, path, *body).status_code in (401, 405), (other, path)


def test_to_outsiders_a_private_contest_is_one_that_does_not_exist():
    targets, callers = arrange("private")
    requests = [*targets.requests().values(), ("GET", "posts/")]
    outside = [callers["anonymous"], callers["outsider"]]

    def replies():
        return [attempt(caller, request).content for caller in outside for request in requests]

    before = replies()
    targets.contest.releases.all().delete()
    contests.delete(targets.contest)
    assert replies() == before


def test_only_organisers_see_drafts_and_named_bundles():
    targets, callers = arrange("public")
    pk = targets.draft.pk
    for path in (f"posts/{pk}/", f"comments/?post={pk}", f"questions/{pk}/scores/"):
        statuses = [caller.call("GET", path).status_code for caller in callers.values()]
        assert statuses == [404, 404, 404, 404, 200, 200]
    named = [c.get("contests/league/bundle.zip", named=1).status_code for c in callers.values()]
    assert named == [401, 403, 403, 403, 202, 202]


def test_a_bot_loses_its_access_with_its_owner(organiser):
    owner = build.user()
    contest = build.contest("league", organiser.user, [owner], visibility="private")
    question, bot = build.question(contest), Caller(accounts.create_bot(owner, "Bot"))
    assert bot.forecast(question).status_code == 201
    entrants.set_membership(contest.members.get(user=owner), organiser.user, is_organiser=None)
    assert (bot.forecast(question).status_code, bot.listed()) == (400, [])
