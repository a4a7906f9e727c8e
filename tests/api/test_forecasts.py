from datetime import timedelta

import numpy as np
import pytest
from django.utils import timezone

from contest.api.views.forecasts import MAX_BATCH
from contest.models import Entrant, Forecast
from scoring import Numeric
from tests import build
from tests.api.support import EVEN_CDF, KINDS, VALUES, fault

PATH = "questions/forecast/"
NULLS = dict.fromkeys(("probability_yes", "probability_yes_per_category", "continuous_cdf"))


def points(*pairs):
    return [{"percentile": level, "value": value} for level, value in pairs]


@pytest.mark.parametrize(
    ("name", "stored"),
    [
        ("binary", [0.25, 0.75]),
        ("multiple_choice", [0.5, 0.3, 0.2]),
        ("numeric", EVEN_CDF),
        ("discrete", [0, 0.2, 0.55, 0.8, 0.95]),
        ("date", EVEN_CDF),
    ],
)
def test_a_forecast_reads_back_unchanged(contest, player, name, stored):
    question = build.question(contest, KINDS[name])
    reply = player.forecast(question, **NULLS | VALUES[name], source="api")
    assert (reply.status_code, reply.json()) == (201, {})
    own = player.question(question)["my_forecasts"]
    assert own["history"] == [own["latest"]]
    assert own["latest"]["forecast_values"] == stored
    assert own["latest"]["start_time"] == Forecast.objects.get().time / 1e6
    assert player.read("posts/")["results"][0]["question"]["my_forecasts"] == own


def test_replacing_and_withdrawing_end_a_forecast(contest, player):
    question = build.question(contest)
    withdrawal = [{"question": question.pk}]
    assert player.post("questions/withdraw/", withdrawal).status_code == 201
    assert player.question(question)["my_forecasts"] == {"history": [], "latest": None}
    for probability in (0.001, 0.999):
        player.forecast(question, probability_yes=probability)
    first, second = player.question(question)["my_forecasts"]["history"]
    assert (first["end_time"], second["end_time"]) == (second["start_time"], None)
    assert player.post("questions/withdraw/", withdrawal).status_code == 201
    own = player.question(question)["my_forecasts"]
    assert len(own["history"]) == 2
    assert own["latest"]["end_time"] > second["start_time"]


@pytest.mark.parametrize(
    ("name", "key", "value"),
    [
        ("binary", "probability_yes", 1),
        ("binary", "probability_yes", None),
        ("binary", "probability_yes", True),
        ("binary", "probability_yes", "0.5"),
        ("binary", "probability_yes", "NaN"),
        ("binary", "probability_yes", 10**30),
        ("binary", "continuous_cdf", [0.5]),
        ("binary", "percentiles", points((0.1, 0), (0.9, 1))),
        ("multiple_choice", "probability_yes_per_category", {"Red": 0.5, "Green": 0.5}),
        ("multiple_choice", "probability_yes_per_category", {"Red": 0.5, "Green": 0.4, "x": 0.1}),
        (
            "multiple_choice",
            "probability_yes_per_category",
            {"Red": 0.5, "Green": 0.5, "Blue": 0.5},
        ),
        ("multiple_choice", "probability_yes_per_category", [0.5, 0.3, 0.2]),
        ("numeric", "continuous_cdf", EVEN_CDF[:-1]),
        ("numeric", "continuous_cdf", []),
        ("numeric", "continuous_cdf", [0, 0, *EVEN_CDF[2:]]),
        ("numeric", "continuous_cdf", [False, *EVEN_CDF[1:-1], True]),
        ("numeric", "continuous_cdf", [0, 1e308, -1e308, *EVEN_CDF[3:]]),
        ("numeric", "continuous_cdf", [[each] for each in EVEN_CDF]),
        ("numeric", "percentiles", points((0.5, 30))),
        ("numeric", "percentiles", points((0.1, 60), (0.9, 30))),
        ("numeric", "percentiles", points((10, 30), (90, 60))),
        ("numeric", "percentiles", points((0.1, 30), (0.9, 101))),
        ("numeric", "percentiles", points((0.1, 30), (0.9, "inf"))),
        ("discrete", "percentiles", points((0.1, 1), (0.9, 1e308))),
        ("date", "percentiles", points((0.1, 1.95e9), (0.9, 1e308))),
        ("date", "percentiles", points((0.1, 1.95e9), (0.9, 1e15))),
        ("date", "percentiles", points((0.1, 1.95e9), (0.9, "soon"))),
    ],
)
def test_one_bad_value_names_its_field_and_saves_nothing(contest, player, name, key, value):
    good, bad = build.question(contest), build.question(contest, KINDS[name])
    body = [{"question": good.pk, "probability_yes": 0.5}, {"question": bad.pk, key: value}]
    assert fault(player.post(PATH, body)) == (400, f"1.{key}")
    assert not Forecast.objects.exists()


def test_a_closed_question_stops_the_whole_batch(contest, player):
    now = timezone.now()
    questions = [
        build.question(contest),
        build.question(contest, close_time=now - timedelta(hours=1)),
        build.question(contest, open_time=now + timedelta(hours=1)),
    ]
    body = [{"question": each.pk, "probability_yes": 0.5} for each in questions]
    assert fault(player.post(PATH, body)) == (405, "1.question", "2.question")
    assert not Forecast.objects.exists()


def test_the_disqualified_cannot_forecast(contest, player):
    question = build.question(contest)
    player.forecast(question)
    Entrant.objects.update(disqualified=True)
    assert fault(player.forecast(question)) == (403, "0.question")


@pytest.mark.parametrize("value", [{"probability_yes": 0.5}, {"probability_yes": 7}, {}])
@pytest.mark.parametrize("path", [PATH, "questions/withdraw/"])
def test_drafts_and_private_questions_look_like_unknown_ones(contest, player, path, value):
    draft = build.question(contest, is_draft=True)
    secret = build.question(build.contest(visibility="private"), KINDS["multiple_choice"])
    replies = [
        player.post(path, [{"question": pk, **value}]) for pk in (draft.pk, secret.pk, 10**9)
    ]
    assert len({reply.content for reply in replies}) == 1
    assert {fault(reply) for reply in replies} == {(400, "0.question")}


def test_a_batch_has_a_limit(contest, player):
    item = {"question": build.question(contest).pk, "probability_yes": 0.5}
    assert fault(player.post(PATH, [item] * (MAX_BATCH + 1))) == (400, None)
    assert fault(player.post(PATH, [])) == (400, None)
    assert player.post(PATH, [item] * MAX_BATCH).status_code == 201


@pytest.mark.parametrize(
    ("kind", "given", "values"),
    [
        (Numeric(0, 100), (20, 30, 60), (20, 30, 60)),
        (Numeric(1, 1e6, zero_point=0), (100, 1000, 5e4), (100, 1000, 5e4)),
        (KINDS["date"], (1.92e9, "2031-10-17T10:40:00Z", 1.97e9), (1.92e9, 1.95e9, 1.97e9)),
    ],
)
def test_percentiles_make_a_cdf_through_them(contest, player, kind, given, values):
    question, levels = build.question(contest, kind), (0.1, 0.5, 0.9)
    reply = player.forecast(question, percentiles=points(*zip(levels, given, strict=True))[::-1])
    assert reply.status_code == 201
    read = player.question(question)
    grid, cdf = (
        read["scaling"]["continuous_range"],
        read["my_forecasts"]["latest"]["forecast_values"],
    )
    assert np.interp(values, grid, cdf) == pytest.approx(levels, abs=0.005)
    assert Forecast.objects.get().percentiles == [*map(list, zip(levels, values, strict=True))]
    assert build.browser_of(player.user).get(question.get_absolute_url()).status_code == 200
