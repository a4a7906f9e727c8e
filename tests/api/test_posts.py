from datetime import timedelta

import pytest
from django.utils import timezone

from contest.services import contests
from scoring import MultipleChoice, Numeric
from tests import build
from tests.api.support import KINDS, fault

DAY = timedelta(days=1)


def test_a_discrete_range_reaches_half_a_step_beyond_its_outcomes(contest, visitor):
    post = visitor.read(f"posts/{build.question(contest, KINDS['discrete'], unit='goals').pk}/")
    question = post["question"]
    assert post["projects"]["default_project"]["id"] == contest.pk
    assert [each["slug"] for each in post["projects"]["tournament"]] == ["league"]
    assert (question["open_lower_bound"], question["open_upper_bound"]) == (False, True)
    assert (question["unit"], question["scheduled_close_time"][-1]) == ("goals", "Z")
    assert question["scaling"] == {
        "range_min": -0.5,
        "range_max": 3.5,
        "zero_point": None,
        "inbound_outcome_count": 4,
        "nominal_min": 0,
        "nominal_max": 3,
        "continuous_range": [-0.5, 0.5, 1.5, 2.5, 3.5],
    }


def test_a_zero_point_of_zero_is_a_log_scale(contest, visitor):
    scaling = visitor.question(build.question(contest, Numeric(1, 100, zero_point=0)))["scaling"]
    assert scaling["zero_point"] == 0
    assert scaling["continuous_range"][::100] == [1, pytest.approx(10), 100]


@pytest.mark.parametrize(
    ("kind", "spelt"),
    [
        (KINDS["binary"], "yes"),
        (KINDS["binary"], "annulled"),
        (KINDS["numeric"], "42.5"),
        (KINDS["discrete"], "above_upper_bound"),
        (KINDS["date"], "2031-06-01T00:00:00Z"),
        (Numeric(0, 1, open_lower=True), "below_lower_bound"),
        (MultipleChoice(("above", "below")), "above"),
    ],
)
def test_a_resolution_reads_as_it_was_sent(contest, organiser, kind, spelt):
    question = build.question(contest, kind)
    assert organiser.question(question)["resolution"] is None
    organiser.post(f"questions/{question.pk}/resolve/", {"resolution": spelt})
    read = organiser.question(question)
    assert (read["status"], read["resolution"]) == ("resolved", spelt)


def test_filters(contest, player):
    now = timezone.now()
    closed = build.question(contest, open_time=now - 9 * DAY, close_time=now - 5 * DAY).pk
    upcoming = build.question(contest, KINDS["date"], open_time=now + 3 * DAY).pk
    answered = build.question(contest, KINDS["numeric"], due_time=now + 90 * DAY)
    player.forecast(answered)
    build.question(contest, is_draft=True)
    me = player.read("users/me")["id"]

    assert player.listed(order_by="-hotness", with_cp="true") == [answered.pk, upcoming, closed]
    assert player.listed(statuses=["closed", "upcoming"]) == [upcoming, closed]
    assert player.listed(forecast_type="date,binary,conditional") == [upcoming, closed]
    assert player.listed(forecast_type=["date", "date"], statuses="open") == []
    assert player.listed(forecaster_id=me) == [answered.pk]
    assert player.listed(not_forecaster_id=me) == [upcoming, closed]
    assert player.listed(open_time__gt=(now + DAY).date()) == [upcoming]
    assert player.listed(scheduled_resolve_time__gt=(now + 30 * DAY).date()) == [answered.pk]
    assert player.listed(scheduled_resolve_time__lt=now.date()) == [closed]
    assert player.listed(published_at__lt="2000-01-01") == []
    assert fault(player.get("posts/", statuses="draft")) == (400, "statuses")
    for name in ("forecaster_id", "not_forecaster_id"):
        assert fault(player.get("posts/", **{name: me + 1})) == (403, name)


def test_a_contest_is_found_by_slug_then_id_then_alias(contest, visitor):
    other, private = build.contest(visibility="unlisted"), build.contest(visibility="private")
    ours, theirs, _ = (build.question(each).pk for each in (contest, other, private))
    contests.set_aliases(other, ["minibench", "33022", str(contest.pk)])
    contests.set_aliases(private, ["hush"])

    assert visitor.listed() == [ours]
    assert visitor.listed(tournaments=contest.pk) == [ours]
    assert visitor.listed(tournaments=33022) == [theirs]
    assert visitor.listed(tournaments=["league", "minibench", other.slug]) == [theirs, ours]
    assert visitor.read("contests/minibench/")["slug"] == other.slug
    for name in ("nothing", private.slug, private.pk, "hush", 10**30):
        assert fault(visitor.get("posts/", tournaments=name)) == (400, "tournaments")


def test_paging_neither_repeats_nor_loses(contest, visitor):
    moment = timezone.now()
    ids = [build.question(contest, published=moment).pk for _ in range(103)][::-1]
    first = visitor.read("posts/", limit=500)
    second = visitor.client.get(first["next"]).json()
    assert [post["id"] for page in (first, second) for post in page["results"]] == ids
    assert (first["count"], second["count"], len(first["results"])) == (103, 103, 100)
    assert (first["previous"], second["next"]) == (None, None)
    far = visitor.read("posts/", limit=100, offset=1_000_000)
    assert (far["count"], far["results"]) == (103, [])


def test_the_history_follows_the_crowd_and_has_gaps(contest, visitor):
    question, ann, bob = build.question(contest), build.user(), build.user()
    for person, *value in ((ann, 0.2), (ann,), (ann, 0.4), (bob, 0.6)):
        build.forecast(person, question, *value)
        build.work()
        aggregations = visitor.question(question)["aggregations"]
        assert [bool(each["latest"]) for each in aggregations.values()] == [bool(value)] * 2
    crowd, skill = aggregations["recency_weighted"], aggregations["skill_weighted"]
    first, second, third = crowd["history"]
    assert [each["centers"] for each in crowd["history"]] == [[0.2], [0.4], [0.5]]
    assert first["end_time"] < second["start_time"] < second["end_time"] == third["start_time"]
    assert crowd["latest"] == third | {"forecast_values": [0.5, 0.5]}
    assert skill["latest"]["centers"] == skill["latest"]["forecast_values"][1:]

    [post] = visitor.read("posts/")["results"]
    assert (post["nr_forecasters"], post["forecasts_count"]) == (2, 3)
    assert post["question"]["aggregations"]["recency_weighted"] == crowd | {"history": []}
    [post] = visitor.read("posts/", include_cp_history="true")["results"]
    assert post["question"]["aggregations"] == aggregations


def test_the_crowd_on_a_range_has_its_median_in_units(contest, player):
    question = build.question(contest, KINDS["numeric"])
    player.forecast(question)
    build.work()
    latest = player.question(question)["aggregations"]["recency_weighted"]["latest"]
    assert (latest["centers"], latest["median"]) == ([pytest.approx(0.5)], pytest.approx(50))


def test_the_crowd_shows_from_its_reveal_time(contest, player, time_machine):
    question = build.question(contest, reveal_time=timezone.now() + DAY)
    player.forecast(question)
    build.work()
    assert player.question(question)["aggregations"]["recency_weighted"]["latest"] is None
    time_machine.move_to(question.reveal_time)
    assert player.question(question)["aggregations"]["recency_weighted"]["latest"]
