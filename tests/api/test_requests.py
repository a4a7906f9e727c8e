"""What every route shares: tokens, rate limits, unusable input and the cost in queries."""

import re
from datetime import UTC, datetime

import pytest
from django.contrib.staticfiles import finders
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from drf_spectacular.validation import validate_schema

from contest.services import comments
from contest.wsgi import application
from tests import build
from tests.api.support import KINDS, VALUES, Caller, fault, schema

HUGE = 10**30


def test_a_token_works_until_it_is_revoked(player):
    me = {"id": player.user.pk, "username": player.user.username, "is_bot": False}
    assert player.read("users/me") == player.read("users/me/") == me
    player.user.tokens.all().delete()
    assert fault(player.get("users/me")) == fault(player.get("posts/")) == (401, None)


def test_an_inactive_accounts_token_is_refused(player):
    player.user.is_active = False
    player.user.save()
    assert fault(player.get("users/me")) == (401, None)


@pytest.mark.parametrize("header", ["Token", "Token wrong", "Token é\0", "Bearer {}", "Token {} x"])
def test_a_wrong_header_is_refused_even_where_none_is_needed(player, visitor, header):
    reply = visitor.call("GET", "posts/", headers={"Authorization": header.format(player.key)})
    assert (fault(reply), reply["WWW-Authenticate"]) == ((401, None), "Token")


def test_a_session_is_no_token(player):
    assert build.browser_of(player.user).get("/api/users/me").status_code == 401


def test_rates_are_by_account_or_address_and_start_again_each_minute(
    player, visitor, settings, time_machine
):
    settings.API_RATE = 2
    time_machine.move_to(datetime(2030, 1, 1, 0, 0, 45, tzinfo=UTC), tick=False)
    for caller in (player, visitor):
        assert [caller.get("posts/").status_code for _ in range(3)] == [200, 200, 429]
    refused = visitor.call("GET", "posts/", headers={"X-Forwarded-For": "192.0.2.1"})
    assert (fault(refused), refused["Retry-After"]) == ((429, None), "15")
    assert Caller(player.user).get("posts/").status_code == 429
    assert visitor.call("GET", "posts/", REMOTE_ADDR="192.0.2.1").status_code == 200
    time_machine.shift(15)
    assert player.get("posts/").status_code == 200


def test_comments_have_a_lower_rate(contest, player, settings, time_machine):
    settings.API_RATE = 200
    time_machine.move_to(datetime.now(UTC), tick=False)
    body = {"on_post": build.question(contest).pk, "text": "Hm."}
    assert [player.post("comments/create/", body).status_code for _ in range(3)] == [201, 201, 429]
    assert player.get("posts/").status_code == 200


@pytest.mark.parametrize(
    "body",
    [
        *(b"", b"null", b"7", b"{}", b"[null]", b"[[]]", b"[{", b"\xff\xfe", b"\0"),
        *(
            b'[{"question": 1, "probability_yes": %s}]' % n
            for n in (b"NaN", b"-Infinity", b"1e999")
        ),
        *(b'[{"question": %s}]' % n for n in (b"true", b"-1", b"1.5", b"9" * 19, b"9" * 5000)),
        b'{"on_post": 1, "text": "\\ud800", "resolution": "\\ud800"}',
        b'{"on_post": 1, "text": "\\u0000", "resolution": "\\u0000"}',
        b"[" * 1000 + b"]" * 1000,
        b"[" * 100_000 + b"]" * 100_000,
        b'[{"question": %s}]' % (b"[" * 1000 + b"]" * 1000),
        b'{"question": {"type": %s}}' % (b"[" * 1000 + b"]" * 1000),
        b'{"actual_resolve_time": %s}' % (b"[" * 1000 + b"]" * 1000),
    ],
    ids=lambda body: repr(body[:50]),
)
def test_an_unusable_body_gets_a_400(contest, organiser, body):
    resolve = f"questions/{build.question(contest).pk}/resolve/"
    for path in ("questions/forecast/", "comments/create/", "posts/create/", resolve):
        assert fault(organiser.post(path, body))[0] == 400


def test_the_wrong_size_type_method_or_route_gets_the_usual_shape(player):
    path = "questions/forecast/"
    assert fault(player.post(path, b" " * 11_000_000)) == (413, None)
    assert fault(player.post(path, b"a=1", content_type="text/plain")) == (415, None)
    assert fault(player.post(path, headers={"Transfer-Encoding": "chunked"})) == (411, None)
    assert fault(player.get(path)) == (405, None)
    assert fault(player.get("nothing/")) == (404, None)
    assert fault(player.call("GET", "posts/1/", headers={"Accept": "text/html"})) == (404, None)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *((name, value) for name in ("limit", "offset") for value in (-1, HUGE, "nan", "1e400")),
        ("forecaster_id", HUGE),
        ("open_time__gt", "0001-01-01T00:00:00+12:00"),
        ("open_time__lt", "soon"),
        ("tournaments", list(range(101))),
    ],
)
def test_an_unusable_parameter_is_named(visitor, name, value):
    assert fault(visitor.get("posts/", **{name: value})) == (400, name)


def test_huge_ids_and_nul_characters_in_an_address(contest, organiser):
    for pk in (2**63 - 1, 2**63, HUGE):
        for path in ("posts/{}/", "contests/{}/", "contests/league/releases/{}/bundle.zip"):
            assert fault(organiser.get(path.format(pk))) == (404, None)
        assert fault(organiser.call("DELETE", f"comments/{pk}/")) == (404, None)
    assert fault(organiser.get("posts/", tournaments="a\0")) == (400, None)


@pytest.mark.django_db(transaction=True)
def test_an_odd_charset_is_ignored(rf):
    request = rf.get("/api/posts/?limit=1")
    statuses, environ = [], request.environ | {"CONTENT_TYPE": "text/plain; charset=hex"}
    application(environ, lambda status, headers: statuses.append(status)).close()
    assert statuses == ["200 OK"]


def test_queries_do_not_grow_with_the_data(player):
    contest, questions = build.contest("league", members=[player.user], visibility="private"), []

    def grow(times):
        for kind in [*KINDS.values()] * times:
            build.contest()
            questions.append(build.question(contest, kind))
            player.forecast(questions[-1])
            resolved, other = build.question(contest), build.user(is_admin=True)
            for person in (player.user, other):
                build.forecast(person, resolved, 0.3)
            build.forecast(other, questions[0], 0.3)
            comments.post(other, questions[0], "Hm.")
            build.resolve(resolved, "no")
        build.work()
        return resolved

    def costs(resolved):
        batch = [{"question": each.pk, **VALUES[each.type_name]} for each in questions]
        entrant = contest.entrants.get(user=player.user).pk
        calls = [
            ("GET", "posts/?limit=100&tournaments=league"),
            ("GET", f"posts/{questions[0].pk}/"),
            ("GET", f"comments/?post={questions[0].pk}"),
            ("GET", f"questions/{resolved.pk}/scores/"),
            ("GET", "contests/"),
            ("GET", "contests/league/leaderboard/"),
            ("GET", f"contests/league/entrants/{entrant}/scores/"),
            ("POST", "questions/forecast/", batch),
            ("POST", "questions/withdraw/", batch),
        ]
        counts = []
        for call in calls:
            with CaptureQueriesContext(connection) as queries:
                assert player.call(*call).status_code < 300
            counts.append(len(queries))
        return counts

    assert costs(grow(1)) == costs(grow(2))


def test_the_schemas_examples_work(player):
    admin = Caller(build.user(is_admin=True))
    question = build.question(build.contest(id=1), id=1)
    for caller, path in ((player, "questions/forecast/"), (admin, "posts/create/")):
        content = schema()["paths"][f"/api/{path}"]["post"]["requestBody"]["content"]
        [example] = content["application/json"]["examples"].values()
        if caller is admin:
            # On PostgreSQL, the next id may be the one that it was given.
            question.delete()
        assert caller.post(path, example["value"]).status_code == 201


def test_the_schema_is_valid_and_its_page_needs_no_other_site():
    validate_schema(schema())
    page = Client().get("/api/docs/")
    assert "unsafe" not in page["Content-Security-Policy"]
    addresses = re.findall(r'(?:src|href)="([^"]+)"', page.text)
    assets = [
        each.removeprefix("/static/") for each in addresses if each not in ("/", "/api/schema/")
    ]
    assert assets
    assert all(finders.find(each) for each in assets)
