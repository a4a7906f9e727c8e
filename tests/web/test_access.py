"""Every route against every role."""

import re
from copy import deepcopy

import pytest
from allauth.account import urls as allauth_urls
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext

from tests import build
from tests.web import access_table as table
from tests.web.access_table import CONTEST_ROUTES, OTHER_ROUTES, SITE_ROUTES, Who
from tests.web.world import World, cast, routes, undone

RANKS = {
    "anonymous": Who.ANYONE,
    # They organise a contest too, but another one.
    "outsider": Who.SIGNED_IN,
    "player": Who.MEMBER,
    "organiser": Who.ORGANISER,
    "admin": Who.ADMIN,
}
WRITE = re.compile(r'(INSERT|UPDATE|DELETE)\b(?!.{,12}"(contest_cache|django_session)")')


def attempt(client, method, url, data=None):
    """What came of a request, and whether it wrote to the database. Then it is taken back."""
    cookies = deepcopy(client.cookies)
    connection.queries_log.clear()
    with undone(), CaptureQueriesContext(connection) as queries:
        response = getattr(client, method)(url, deepcopy(data))
    client.cookies = cookies
    outcome = response.status_code
    if response.get("Location", "").startswith("/accounts/login/"):
        outcome = "sign in"
    elif outcome in (200, 202, 302):
        outcome = "allowed"
    return outcome, any(WRITE.match(query["sql"]) for query in queries)


def make_world(visibility):
    people = cast()
    build.contest("elsewhere", people.outsider)
    world = World("cup", people, visibility=visibility)
    table.prepare(world)
    return world


def mismatches(world, accesses, *, is_secret=False):
    changes, wrong = table.changes(world), []
    clients = {role: build.browser_of(getattr(world.people, role)) for role in RANKS}
    for name, access in accesses.items():
        form, parameters = changes.get(name, (None, {}))
        if name == "preview":
            parameters = {"question_id": world.open[2].pk}
        url = world.address(name, **parameters)
        for role, rank in RANKS.items():
            for method, least in access._asdict().items():
                if least is None:
                    expected = 405
                elif is_secret and rank < Who.MEMBER:
                    expected = 404
                else:
                    expected = "allowed" if rank >= least else 403 if rank else "sign in"
                data = form if method == "post" else None
                # Asking for the bundle has the worker build it.
                writes = expected == "allowed" and (data is not None or name == "bundle")
                if (found := attempt(clients[role], method, url, data)) != (expected, writes):
                    wrong.append((name, method, role, found, "instead of", (expected, writes)))
    return wrong


def test_every_route_is_in_the_table():
    listed = {*CONTEST_ROUTES, *SITE_ROUTES, *OTHER_ROUTES}
    assert set(routes()) == listed | {each.name for each in allauth_urls.urlpatterns}


@pytest.mark.parametrize("visibility", ["private", "unlisted", "public"])
def test_contest_routes(visibility):
    world = make_world(visibility)
    assert mismatches(world, CONTEST_ROUTES, is_secret=visibility == "private") == []
    listed = {
        role
        for role in RANKS
        if b"/contests/cup/" in build.browser_of(getattr(world.people, role)).get("/").content
    }
    assert listed == (set(RANKS) if visibility == "public" else {"player", "organiser", "admin"})


def test_site_routes():
    world = make_world("public")
    assert mismatches(world, SITE_ROUTES) == []
    form = {"title": "T", "visibility": "public", "time_zone": "UTC", "preset": "ongoing"}
    for role, expected in {
        "anonymous": ("sign in", False),
        "player": (403, False),
        "outsider": ("allowed", True),
        "admin": ("allowed", True),
    }.items():
        client = build.browser_of(getattr(world.people, role))
        assert attempt(client, "post", "/contests/new/", form | {"min_answers": 1}) == expected


def test_a_secret_link_needs_its_secret_and_changes_nothing_until_it_is_posted():
    world = make_world("private")
    client = build.browser_of(world.people.outsider)
    form = {"username": "Root", "password": "a long password"}
    for name in ("join", "claim", "unsubscribe", "first_admin"):
        url = world.address(name)
        assert attempt(client, "get", url) == ("allowed", False)
        assert attempt(client, "post", url, form) == ("allowed", True)
        for wrong in (url[:-2], f"{url[:-1]}é"):
            assert attempt(client, "get", f"{wrong}/") == (404, False)
            assert attempt(client, "post", f"{wrong}/", form) == (404, False)
    for name in ("join", "claim"):
        assert attempt(Client(), "post", world.address(name)) == ("allowed", False)
    assert attempt(client, "post", world.address("claim_by_email")) == (404, False)


def test_no_form_works_from_another_site():
    world = make_world("public")
    client = Client(enforce_csrf_checks=True)
    client.force_login(world.people.admin)
    for name in routes().keys() - {"unsubscribe"}:
        assert attempt(client, "post", world.address(name)) == (403, False), name


def test_ids_from_another_contest_do_not_work_here():
    theirs = make_world("private")
    people = theirs.people
    mine = World("mine", people)
    theirs.contest.members.filter(user=people.organiser).delete()
    table.prepare(theirs)
    build.release(theirs.contest, "A second")
    client, changes = build.browser_of(people.organiser), table.changes(theirs)
    foreign = theirs.values("join") | {"number": [2]}
    for name in (*CONTEST_ROUTES, "join"):
        for parameter in set(routes()[name]) - {"slug"}:
            url = mine.address(name, **{parameter: foreign[parameter][0]})
            assert attempt(client, "post", url, changes.get(name, [{}])[0]) == (404, False), url
    for name in ("sheet", "members", "resolve"):
        assert not attempt(client, "post", mine.address(name), changes[name][0])[1], name
    page = client.get(mine.address("resolve"), {"question": theirs.open[0].pk})
    assert page.context["forms"] == []


def test_a_draft_does_not_exist_for_members():
    world = make_world("public")
    client = build.browser_of(world.people.player)
    for name, parameters in routes().items():
        if "question_id" in parameters:
            url = world.address(name, question_id=world.draft.pk)
            assert attempt(client, "post", url, {"text": "Hi"}) == (404, False), name
