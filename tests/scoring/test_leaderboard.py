"""Ranks, prizes and rank ranges."""

from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import COMMUNITY, InvalidInput, Rule, ScoredQuestion, Scores, rank_forecasters
from scoring.resampling import draws, rank_ranges
from tests.scoring.strategies import generators, seeded


def scored(by_person, weight=1.0, ranged=False):
    """A question on which each person has full coverage and the same figure for every score."""
    people = sorted(by_person)
    figures = np.array([by_person[person] for person in people], float)
    scores = Scores(np.array(people, int), np.ones(len(people)), *[figures] * 6)
    return ScoredQuestion(weight, ranged, scores)


def column(table, name):
    return dict(zip(table.forecaster.tolist(), getattr(table, name).tolist(), strict=True))


def payouts(totals, pool, minimum=0, unranked=()):
    rule = Rule(prize_pool=Decimal(pool), min_payout=Decimal(minimum))
    standings = rank_forecasters([scored(dict(enumerate(totals)))], rule, unranked)
    return standings.prize_cents[standings.forecaster.argsort()].tolist()


def ranges(questions, rule=None, unranked=()):
    rule = rule or Rule()
    return rank_ranges(questions, rank_forecasters(questions, rule, unranked), rule)


def test_ties_share_a_rank():
    standings = rank_forecasters([scored({0: 1, 1: 5, 2: 5 + 1e-10, 3: 9})], Rule())
    assert standings.forecaster.tolist() == [3, 1, 2, 0]
    assert standings.rank.tolist() == [1, 2, 2, 4]
    assert standings.percentile.tolist() == [75, 25, 25, 0]


def test_a_sum_counts_a_skipped_question_as_zero_and_a_mean_leaves_it_out():
    questions = [scored({0: 10, 1: 12}), scored({0: 16}, weight=0.5), scored({0: -5}, weight=0)]
    assert column(rank_forecasters(questions, Rule()), "total") == {0: 18, 1: 12}
    assert column(rank_forecasters(questions, Rule(total="mean")), "rank") == {0: 1, 1: 1}


def test_brier_is_a_mean_and_the_lowest_wins():
    questions = [scored({0: 0.1, 1: 0.25}), scored({0: 0.3}, ranged=True)]
    standings = rank_forecasters(questions, Rule(score="brier"))
    assert standings.forecaster.tolist() == [0, 1]
    assert standings.total.tolist() == [0.2, 0.25]
    assert standings.brier.tolist() == [0.1, 0.25]


def test_coverage_is_weighted_over_every_scored_question():
    standings = rank_forecasters([scored({}), scored({0: 1}, weight=0.5)], Rule())
    assert standings.coverage == pytest.approx([1 / 3])


def test_aggregates_staff_and_those_under_the_minimum_get_a_place_but_no_rank():
    questions = [scored({COMMUNITY: 3, 0: 9, 1: 8, 2: 4, 3: 2})] * 2 + [scored({4: 50})]
    standings = rank_forecasters(questions, Rule(min_answers=2), unranked=[0])
    assert column(standings, "rank") == {4: 0, 0: 0, 1: 1, 2: 2, COMMUNITY: 0, 3: 3}
    assert column(standings, "place") == {4: 1, 0: 1, 1: 1, 2: 2, COMMUNITY: 3, 3: 3}


def test_someone_who_answered_only_weightless_questions_has_no_mean():
    standings = rank_forecasters([scored({0: 5}, weight=0), scored({1: -5})], Rule(total="mean"))
    assert column(standings, "rank") == {1: 1, 0: 0}


@pytest.mark.parametrize("questions", [[], [scored({})]])
def test_an_empty_contest(questions):
    assert (len(rank_forecasters(questions, Rule())), len(ranges(questions))) == (0, 0)


def test_forecaster_numbers_may_be_large():
    standings = rank_forecasters([scored({7: 1, 2**60: 2})], Rule())
    assert column(standings, "rank") == {2**60: 1, 7: 2}


@pytest.mark.parametrize(
    ("totals", "pool", "minimum", "cents"),
    [
        ([30, 10, -5], 100, 0, [9000, 1000, 0]),
        ([30, 10, 10], 520, 50, [52000, 0, 0]),
        ([30, 10, 10], 550, 50, [45000, 5000, 5000]),
        ([30, 10, 9], 520, 50, [46800, 5200, 0]),
        ([5, 5, 5], 100, 50, [3333, 3333, 3333]),
        ([2, 1, 1, 1], 1, 0, [58, 14, 14, 14]),
        ([2, 2, 1], "0.01", 0, [0, 0, 0]),
        ([0, -1], 100, 0, [0, 0]),
    ],
)
def test_payouts(totals, pool, minimum, cents):
    assert payouts(totals, pool, minimum) == cents


def test_the_unranked_win_nothing():
    assert payouts([30, 10], 100, unranked=[0]) == [0, 10_000]


@seeded(300)
@given(
    totals=st.lists(st.integers(-2, 6) | st.integers(1, 10**6), min_size=1, max_size=12),
    pool=st.integers(1, 500) | st.integers(10**13, 10**14 - 1),
    minimum_percent=st.sampled_from([0, 0, 1, 10, 100]),
)
def test_any_pool_is_shared_fairly(totals, pool, minimum_percent):
    minimum = pool * minimum_percent // 100
    cents = payouts(totals, Decimal(pool) / 100, Decimal(minimum) / 100)
    paid = dict(zip(totals, cents, strict=True))
    assert cents == [paid[total] for total in totals]
    assert [paid[total] for total in sorted(paid)] == sorted(paid.values())
    assert all(paid[total] == 0 for total in paid if total <= 0)
    assert all(paid[t] == 0 or paid[t] >= minimum for t in paid if t < max(totals))
    if max(totals) > 0:
        assert 0 <= pool - sum(cents) < totals.count(max(totals))


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"prize_pool": Decimal(40), "min_payout": Decimal(50)}, "more than the prize pool"),
        ({"prize_pool": Decimal(40), "score": "brier"}, "Brier"),
        ({"prize_pool": Decimal("0.001")}, "whole cents"),
        ({"prize_pool": Decimal("NaN")}, "whole cents"),
        ({"score": "luck"}, "must be one of"),
    ],
)
def test_an_impossible_rule_is_refused(settings, message):
    with pytest.raises(InvalidInput, match=message):
        replace(Rule(), **settings)


def test_rank_ranges_of_people_who_always_finish_in_the_same_order():
    result = ranges([scored({COMMUNITY: 9, 0: 9, 1: 5, 2: 5, 3: 1})] * 4, unranked=[0])
    assert column(result, "low") == column(result, "high") == {1: 1, 2: 1, 3: 3}
    assert result.first_share.tolist() == [1, 1, 0]
    assert result.rows_of(np.array([3, 0])).tolist() == [2, -1]


def test_the_winner_of_two_questions_in_three_comes_first_20_times_in_27():
    result = ranges([scored({0: 1, 1: -1})] * 2 + [scored({0: -1, 1: 1})])
    assert result.first_share == pytest.approx([20 / 27, 7 / 27], abs=0.04)
    assert (result.low.tolist(), result.high.tolist()) == ([1, 1], [2, 2])


@pytest.mark.parametrize("rule", [Rule(), Rule(total="mean"), Rule(score="brier")])
@seeded(2)
@given(random=generators)
def test_rank_ranges_agree_with_ranking_each_resample(rule, random):
    questions = [
        scored(dict(enumerate(random.integers(4, size=6))), weight=random.choice([0.5, 1]))
        for _ in range(3)
    ]
    resamples, repeats = np.unique(np.vstack(list(draws(3))), axis=0, return_counts=True)
    ranks = []
    for counts, times in zip(resamples, repeats, strict=True):
        drawn = [q for q, count in zip(questions, counts, strict=True) for _ in range(int(count))]
        standings = rank_forecasters(drawn, rule)
        ranks += [standings.rank[standings.forecaster.argsort()]] * times
    ranks, result = np.sort(ranks, axis=0), ranges(questions, rule)
    assert (result.low == ranks[50]).all()
    assert (result.high == ranks[949]).all()
    assert (result.first_share == (ranks == 1).mean(axis=0)).all()
