"""The vectorised library gives what the definitions give."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from scoring import COMMUNITY, SKILL, Binary, Question, community_history, summarise_crowd
from scoring.community import CHART_POINTS
from scoring.rule import TIMINGS
from scoring.scores import peer_field, peer_score_so_far, score_skill
from tests.scoring import slow
from tests.scoring.strategies import Case, every_type, generators, make_entries, random_case, seeded

for_every_type = pytest.mark.parametrize("name", every_type)
for_both_timings = pytest.mark.parametrize("timing", TIMINGS)


def assert_close(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-9)


def slow_community(case, instant):
    kind, peers = case.question.type, slow.peers_at(case, instant)
    return slow.community(kind, peers) if peers else [np.nan] * kind.width


def assert_history_matches(case, instants):
    history = community_history(case.question, case.timeline)
    for instant, values in zip(instants, history.at(np.array(instants, int)), strict=True):
        assert_close(values, slow_community(case, instant))


def slow_quartiles(kind, peers):
    centres = slow.community(kind, peers)
    if kind.ranged:
        return [[slow.crossing(centres, level) for level in (0.25, 0.5, 0.75)]]
    weights = slow.recency_weights(peers)
    lines = zip(*(peer.values for peer in peers), strict=True)
    return [
        [slow.quantile(line, weights, 0.25), centre, slow.quantile(line, weights, 0.75)]
        for line, centre in zip(lines, centres, strict=True)
    ]


@for_every_type
@for_both_timings
@seeded(50)
@given(random=generators)
def test_scores(name, timing, random):
    case = random_case(random, name)
    fast, expected = case.scores(timing), slow.scores(case, timing)
    assert fast.forecaster.tolist() == sorted(expected)
    for person, scores in expected.items():
        assert fast.of(person) == pytest.approx({"forecaster": person, **scores}, abs=1e-8)


@for_every_type
@seeded(30)
@given(random=generators)
def test_community_history(name, random):
    case = random_case(random, name)
    assert_history_matches(case, [start for start, _ in slow.periods(case)])


@pytest.mark.parametrize("name", ["binary", "multiple_choice", "discrete"])
@seeded(3)
@given(random=generators)
def test_a_long_community_history(name, random):
    case = random_case(random, name, people=40, most_entries=300, hours=200)
    case = replace(case, bots=())  # The slow search for outsiders would take too long.
    assert_history_matches(case, [start for start, _ in slow.periods(case)])


@pytest.mark.parametrize("name", ["binary", "multiple_choice"])
@pytest.mark.parametrize("hours", [15, 5000])
def test_the_history_of_a_large_crowd(name, hours):
    case = random_case(np.random.default_rng(5), name, 600, most_entries=2500, hours=hours)
    case = Case(replace(case.question, resolved_time=None), case.entries)
    instants = [start for start, _ in slow.periods(case)]
    assert len(slow.peers_at(case, instants[-1])) > 300
    assert_history_matches(case, instants[:: -len(instants) // 5])


def test_the_oldest_forecasts_of_a_large_crowd_settle_an_even_split():
    oldest = [(n, n, 0.8) for n in range(100)]
    even_pairs = [(n, n - n % 2, (0.2, 0.8)[n % 2]) for n in range(100, 600)]
    case = Case(Question("q", Binary(), 0, 1000), make_entries(oldest + even_pairs))
    assert (community_history(case.question, case.timeline).values == 0.8).all()


@for_every_type
@seeded(25)
@given(random=generators)
def test_crowd_summary(name, random):
    case = random_case(random, name)
    summary = summarise_crowd(case.question, case.timeline)
    for row, instant in enumerate(summary.time):
        peers = slow.peers_at(case, instant)
        assert summary.forecasters[row] == len(peers)
        expected = slow_quartiles(case.question.type, peers) if peers else np.nan
        assert_close(summary.quartiles[row], expected)
    last = slow.actual_close(case.question) - 1
    assert_close(summary.latest, slow_community(case, last))
    assert summary.histogram.sum() == len(slow.peers_at(case, last))


def test_a_thinned_summary_is_exact_and_keeps_both_ends():
    case = random_case(np.random.default_rng(1), "binary", 30, most_entries=900, hours=2000)
    history = community_history(case.question, case.timeline)
    summary = summarise_crowd(case.question, case.timeline)
    assert len(summary.time) <= CHART_POINTS < len(history)
    assert (summary.time[[0, -1]] == history.time[[0, -1]]).all()
    assert_close(summary.quartiles[:, :, 1], history.at(summary.time))


@for_every_type
@seeded(15)
@given(random=generators)
def test_peer_score_so_far(name, random):
    case = random_case(random, name)
    question, timeline, scores = case.question, case.timeline, case.scores()
    field = peer_field(question, timeline, "average")
    periods = slow.periods(case)
    instants = np.array([question.open_time, *(end for _, end in periods)])
    shares = np.diff(instants) / (question.close_time - question.open_time)
    rates = [slow.scores_at(case, start) for start, _ in periods]
    for person in np.unique(timeline.forecaster):
        own = timeline.take(timeline.forecaster == person)
        so_far = peer_score_so_far(question, own, field, instants)
        gains = shares * [rate[person]["peer"] if person in rate else 0 for rate in rates]
        assert_close(so_far, np.append(0, gains.cumsum()))
        assert_close(so_far[-1], scores.of(person)["peer"])


@for_every_type
@for_both_timings
@seeded(25)
@given(random=generators)
def test_a_skill_prediction_that_copies_the_community_scores_the_same(name, timing, random):
    case = random_case(random, name)
    question, timeline, scores = case.question, case.timeline, case.scores(timing)
    copy = community_history(question, timeline)
    expected = scores.of(COMMUNITY)
    actual = score_skill(question, timeline, copy, timing, scores).of(SKILL)
    assert actual == pytest.approx(expected and {**expected, "forecaster": SKILL}, abs=1e-9)
