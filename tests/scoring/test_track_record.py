import json
import math
from dataclasses import asdict

import numpy as np
import pytest

from scoring import Binary, Discrete, MultipleChoice, Numeric, Question, Rule
from scoring.calibration import calibration_bins, share_interval
from scoring.track_record import Record, TrackRecord, head_to_head, naive_error, track_record

# Three standard errors of a share over 1,000 runs.
NOISE = 0.05
SKIPPED = math.nan


def binary(probability, happened, error=None):
    probability, happened = np.array(probability, float), np.array(happened, bool)
    error = (probability - happened) ** 2 if error is None else np.array(error)
    yes = np.ones(len(error), bool)
    return Record(yes, ~yes, error, probability, happened, yes * 0.25)


def other(is_ranged, error, naive):
    no = np.zeros(len(error), bool)
    return Record(no, no | is_ranged, np.array(error), no + 0.5, no, np.array(naive))


def chance_of(yeses, count, p):
    return sum(math.comb(count, k) * p**k * (1 - p) ** (count - k) for k in yeses)


def compare(first, second, weights=None, **rule):
    weights = np.array(weights or [1.0] * len(first))
    return head_to_head(np.array(first, float), np.array(second, float), weights, Rule(**rule))


@pytest.mark.parametrize(
    ("kind", "resolution", "expected"),
    [
        (Binary(), "no", 0.25),
        (MultipleChoice(tuple("ABCD")), "B", 3 / 8),
        (Numeric(0, 100), "30", 0.3**2 - 0.3 + 1 / 3),
        (Numeric(1, 100, open_upper=True, zero_point=0), "10", 1 / 12),
        (Numeric(0, 100, open_upper=True), "above", 1 / 3),
        (Discrete(0, 1), "0", 1 / 8),
    ],
)
def test_naive_error(kind, resolution, expected):
    assert naive_error(Question("q", kind, 0, 1, resolution)) == pytest.approx(expected)


def test_no_questions_give_no_parts():
    assert track_record(binary([], [])) == TrackRecord(None, None, None)


def test_each_kind_is_counted_apart_and_is_ready_for_json():
    parts = [binary([0.8] * 10, [1] * 10), other(True, [0.1, 0.2], [0.1, 0.3])]
    record = track_record(Record.stack([*parts, other(False, [0.3], [0.4])]))
    plain = json.loads(json.dumps(asdict(record), allow_nan=False))
    assert [(part["questions"], part["too_few"]) for part in plain.values()] == [
        (10, False),
        (2, True),
        (1, True),
    ]
    assert record.binary.brier == pytest.approx(0.04)
    assert (record.ranged.crps, record.ranged.uniform_crps) == pytest.approx((0.15, 0.2))
    assert (record.multiple_choice.brier, record.multiple_choice.uniform_brier) == (0.3, 0.4)


def test_the_order_of_questions_does_not_matter():
    random = np.random.default_rng(1)
    record = binary(random.integers(1, 10, 60) / 10, random.random(60) < 0.5)
    assert track_record(record) == track_record(record.take(random.permutation(60)))


@pytest.mark.parametrize(("brier", "expected"), [(0.21, 0.3), (0.25, 0.5), (0, 0), (0.26, None)])
def test_equivalent_probability(brier, expected):
    record = track_record(binary([0.5], [1], [brier]))
    assert record.binary.equivalent_probability == pytest.approx(expected)


def test_simulation_follows_the_binomial_distribution():
    simulation = track_record(binary([0.8] * 20, [1] * 15 + [0] * 5)).binary.simulation
    assert simulation.share_worse == pytest.approx(chance_of(range(15), 20, 0.8), abs=NOISE)
    edges, counts = map(np.array, asdict(simulation.histogram).values())
    assert counts.sum() == 1000
    assert (edges[1:] + edges[:-1]) / 2 @ counts / 1000 == pytest.approx(0.8 * 0.2, abs=0.01)


def test_simulation_rescores_a_forecast_that_moved():
    # Half the time at 60% and half at 90%: 0.085 if Yes, 0.585 if No.
    lucky = track_record(binary([0.75], [1], [0.085])).binary.simulation
    unlucky = track_record(binary([0.75], [0], [0.585])).binary.simulation
    for histogram in (lucky.histogram, unlucky.histogram):
        assert (histogram.edges[0], histogram.edges[-1]) == pytest.approx((0.085, 0.585))
    assert (lucky.share_worse, unlucky.share_worse) == (pytest.approx(0.25, abs=NOISE), 0)


def test_bootstrap_follows_the_binomial_distribution():
    # Errors are 0.01 or 0.81, so a resample of 20 reaches 0.25 with exactly 6 misses.
    bootstrap = track_record(binary([0.9] * 20, [1] * 16 + [0] * 4)).binary.bootstrap
    assert bootstrap.share_no_better == pytest.approx(chance_of(range(6, 21), 20, 0.2), abs=NOISE)
    assert (bootstrap.low, bootstrap.high) == pytest.approx((0.01 + 0.04, 0.01 + 7 * 0.04))


def test_always_saying_half_is_never_better_than_naive():
    record = track_record(binary([0.5] * 30, [0, 1, 1] * 10)).binary
    assert record.bootstrap.share_no_better == 1
    assert record.bootstrap.histogram.counts[0] == 1000


def test_crps_is_compared_with_uniform_on_the_same_questions():
    record = track_record(other(True, [0.08, 0.32] * 3, [0.09, 0.33] * 3))
    assert record.ranged.bootstrap.share_no_better == 0


@pytest.mark.parametrize(("yeses", "count"), [(1, 2), (3, 10), (99, 100), (150, 400)])
def test_share_interval_leaves_a_quarter_on_each_side(yeses, count):
    tails = [
        chance_of(range(yeses), count, end) + chance_of([yeses], count, end) / 2
        for end in share_interval(yeses, count)
    ]
    assert tails == pytest.approx([0.75, 0.25], abs=1e-6)


def test_share_interval_for_none_and_for_all():
    assert share_interval(0, 10) == pytest.approx((0, 1 - 0.5**0.1))
    assert share_interval(10, 10) == pytest.approx((0.5**0.1, 1))


def test_calibration_bins():
    record = track_record(binary([0.1, 0.3] * 5 + [0.9] * 10, [1, 1] + [0] * 13 + [1] * 5)).binary
    assert [(b.probability, b.count, b.share, b.crosses) for b in record.calibration] == [
        (pytest.approx(0.2), 10, 0.2, True),
        (pytest.approx(0.9), 10, 0.5, False),
    ]
    assert record.crossing == 1


def test_about_half_of_a_calibrated_forecasters_intervals_cross():
    random = np.random.default_rng(2)
    worlds = [calibration_bins(p, random.random(200) < p) for p in random.random((60, 200))]
    assert 0.45 < np.mean([each.crosses for bins in worlds for each in bins]) < 0.6


def test_head_to_head_follows_the_binomial_distribution():
    result = compare([1] * 12 + [0] * 8, [0] * 12 + [1] * 8)
    assert (result.difference, result.too_few) == (4, False)
    assert (result.low, result.high) == pytest.approx((-4, 12), abs=2)
    assert result.share_ahead == pytest.approx(chance_of(range(11, 21), 20, 0.6), abs=NOISE)


def test_head_to_head_uses_the_rule_and_the_weights():
    scores = [10, SKIPPED, SKIPPED], [4, 16, SKIPPED], [1, 0.5, 1]
    assert compare(*scores).difference == -2
    assert compare(*scores, total="mean").difference == 2


def test_the_lower_brier_score_is_ahead():
    result = compare([0.1, 0.2], [0.2, 0.3], score="brier")
    assert (result.difference, result.share_ahead) == (pytest.approx(-0.1), 1)


def test_nobody_is_ahead_of_themselves():
    assert compare([3, -1, 0.1], [3, -1, 0.1]).share_ahead == 0


def test_head_to_head_needs_two_totals():
    assert compare([], []) is None
    assert compare([1], [SKIPPED], total="mean") is None
    assert compare([1], [SKIPPED]).share_ahead == 1
