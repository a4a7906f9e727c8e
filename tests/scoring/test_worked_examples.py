"""Small cases whose scores can be worked out by hand."""

import math

import numpy as np
import pytest

from scoring import COMMUNITY, Binary, Entries, MultipleChoice, Question, community_history
from tests.scoring.strategies import Case, make_entries

WITHDRAWN = math.nan


def binary(*rows, bots=(), close=10, resolution="yes", **times):
    return Case(Question("q", Binary(), 0, close, resolution, **times), make_entries(rows), bots)


def history(case):
    return community_history(case.question, case.timeline).values


def test_brier_is_averaged_over_the_time_that_forecasts_stood():
    scores = binary((0, 7, 0.4), (0, 8, 0.9)).scores().of(0)
    assert scores["error"] == pytest.approx(0.36 / 3 + 0.01 * 2 / 3)
    assert scores["centre"] == pytest.approx(0.4 / 3 + 0.9 * 2 / 3)


def test_the_days_before_a_withdrawal_still_count():
    case = binary((0, 0, 0.25), (0, 5, WITHDRAWN))
    assert case.scores().of(0)["coverage"] == 0.5
    assert case.scores().of(0)["baseline"] == pytest.approx(-50)
    assert case.scores("spot").of(0) is None


def test_a_forecast_after_the_outcome_was_known_counts_nowhere():
    case = binary((0, 0, 0.25), (0, 8, 0.999), (1, 8, 0.999), resolved_time=5)
    assert case.scores().forecaster.tolist() == [COMMUNITY, 0]
    assert case.scores().of(0)["baseline"] == pytest.approx(-50)
    assert history(case).tolist() == [[0.25]]


def test_a_spot_score_uses_what_stood_just_before():
    scores = binary((0, 0, 0.25), (0, 4, 0.9), spot_time=4).scores("spot").of(0)
    assert (scores["baseline"], scores["coverage"]) == (pytest.approx(-100), 1)


def test_a_bot_outside_the_pool_is_scored_at_its_own_updates():
    people = (0, 0, 0.6), (1, 0, 0.4)
    scores = binary(*people, (2, 0, 0.9), (2, 3, 0.1), bots=(2,)).scores()
    bot = 200 * (0.3 * math.log(0.9) + 0.7 * math.log(0.1) - math.log(0.6 * 0.4) / 2)
    assert scores.peer[1:] == pytest.approx([100 * math.log(1.5), -100 * math.log(1.5), bot])


def test_there_is_a_community_prediction_when_only_bots_play():
    case = binary((0, 0, 0.6), (1, 0, 0.2), bots=(0, 1))
    assert history(case)[0] == pytest.approx([0.4])
    assert case.scores().of(0)["peer"] == pytest.approx(100 * math.log(3))


def test_a_sheet_without_times_gives_the_plain_median():
    rows = [(n, 0, p) for n, p in enumerate([0.9, 0.1, 0.2, 0.6])]
    assert history(binary(*rows))[0] == pytest.approx([0.4])


def test_medians_all_at_the_floor_give_a_uniform_community_prediction():
    rows = [(n, 0, 0.001 + 0.997 * certain) for n, certain in enumerate(np.eye(3))]
    case = Case(Question("q", MultipleChoice(("A", "B", "C")), 0, 1), make_entries(rows))
    assert history(case)[0] == pytest.approx([1 / 3] * 3)


@pytest.mark.parametrize("resolution", ["", "annulled", "ambiguous"])
def test_a_question_without_an_outcome_is_not_scored(resolution):
    assert len(binary((0, 0, 0.6), resolution=resolution).scores()) == 0


def test_a_question_without_forecasts():
    case = Case(Question("q", Binary(), 0, 10, "yes"), Entries.none(1))
    assert (len(case.scores()), len(history(case))) == (0, 0)


def test_a_brief_forecast_keeps_its_precision_when_the_close_is_centuries_away():
    close = 30_000_000_000_000_000
    rows = (0, 0, 0.6), (1, 0, 0.4), (2, close - 7, 0.9)
    scores = binary(*rows, close=close).scores()
    assert scores.of(0)["peer"] == pytest.approx(100 * math.log(1.5))
    assert (scores.of(2)["peer"], scores.of(2)["error"]) == pytest.approx((0, 0.01), abs=1e-9)
