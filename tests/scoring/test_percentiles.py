import math
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from scoring import Date, Discrete, InvalidInput, Numeric
from scoring.percentiles import cdf_from_percentiles
from tests.scoring.strategies import generators, random_kind, ranged_types, seeded

CLOSED = Numeric(0, 100)
OPEN = Numeric(0, 100, open_lower=True, open_upper=True)
LOG = Numeric(1, 10_000, open_lower=True, open_upper=True, zero_point=0)


def three(*values):
    return list(zip((0.1, 0.5, 0.9), values, strict=True))


def build(kind, points):
    return kind.validate(cdf_from_percentiles(kind, points))


def below(kind, cdf, value):
    return np.interp(kind.position(value), np.linspace(0, 1, kind.width), cdf)


def humps(cdf):
    turns = np.diff(np.sign(np.diff(cdf, 2).round(12)))
    return int(-turns[turns < 0].sum() / 2)


@pytest.mark.parametrize("name", ranged_types)
@seeded(60)
@given(random=generators, points=st.lists(st.tuples(st.floats(0, 1), st.floats()), max_size=4))
def test_any_numbers_give_a_valid_cdf_or_a_plain_message(name, random, points):
    kind = random_kind(random, name)
    try:
        verdict = kind.faults(cdf_from_percentiles(kind, points)[None])
    except InvalidInput as error:
        verdict = [word for word in ("CDF", "position", "nan", "inf") if word in str(error)]
    assert not verdict


@pytest.mark.parametrize("name", ranged_types)
@seeded(250)
@given(random=generators)
def test_points_in_order_are_always_accepted(name, random):
    kind = random_kind(random, name)
    extremes = [1e-300, 1e-9, 0.001, 0.5, 0.5 + 1e-15, 0.999, 1 - 1e-15]
    pool = [*extremes, *random.random(20)]
    levels = np.sort(random.choice(pool, random.choice([2, 3, 5, 20]), replace=False))
    spread = random.choice([0, 1e-12, 0.003, 0.1, 3])
    positions = random.choice([0, 1, random.random()]) + spread * random.normal(size=len(levels))
    values = kind.value_at(np.sort(positions).clip(-1, 20))
    values = values.round() if name == "discrete" else values
    values = values.clip(
        -math.inf if kind.open_lower else kind.minimum,
        math.inf if kind.open_upper else kind.maximum,
    )
    points = list(zip(levels, values, strict=True))
    assert (build(kind, points) == build(kind, points[::-1])).all()


@pytest.mark.parametrize("name", ["numeric", "date"])
@seeded(100)
@given(random=generators)
def test_the_curve_passes_through_points_that_are_a_few_bins_apart(name, random):
    kind = random_kind(random, name)
    size = random.integers(2, 8)
    levels = np.sort(random.choice(np.arange(0.05, 0.96, 0.05), size, replace=False))
    positions = np.sort(random.choice(np.arange(0.033, 1, 0.052), size, replace=False))
    values = kind.value_at(positions)
    cdf = build(kind, list(zip(levels, values, strict=True)))
    assert below(kind, cdf, values) == pytest.approx(levels, abs=0.005)


@seeded(200)
@given(random=generators)
def test_a_discrete_percentile_is_crossed_within_its_outcome(random):
    kind = Discrete(0, int(random.integers(1, 40)), *(random.random(2) < 0.5).tolist())
    outcomes = np.sort(random.integers(kind.bins, size=3))
    cdf = build(kind, three(*outcomes))
    assert (cdf[outcomes] < (0.1, 0.5, 0.9)).all()
    assert (cdf[outcomes + 1] > (0.1, 0.5, 0.9)).all()
    assert kind.describe(cdf) == str(outcomes[1])


def test_even_points_give_a_symmetric_bell():
    cdf = build(OPEN, three(35, 50, 65))
    assert cdf == pytest.approx(1 - cdf[::-1], abs=1e-5)
    assert humps(cdf) == 1


@pytest.mark.parametrize("kind", [OPEN, CLOSED])
def test_lopsided_points_give_one_hump_with_a_long_tail(kind):
    cdf = build(kind, three(20, 30, 60))
    assert humps(cdf) == 1
    assert 1 - below(kind, cdf, 70) > 5 * below(kind, cdf, 10)


def test_more_points_can_give_two_humps():
    points = [(0.1, 20), (0.25, 25), (0.45, 32), (0.55, 68), (0.75, 75), (0.9, 80)]
    steps = np.diff(build(OPEN, points))
    assert min(steps[50], steps[150]) > 5 * steps[100]


def test_evenly_spread_points_between_closed_bounds_are_uniform():
    assert build(CLOSED, three(10, 50, 90)) == pytest.approx(np.linspace(0, 1, 201), abs=1e-5)


@pytest.mark.parametrize("values", [(2, 10, 40), (2, 30, 70), (5, 50, 70)])
def test_nothing_piles_up_at_a_closed_bound(values):
    steps = np.diff(build(CLOSED, three(*values)))
    assert steps[0] < 1.1 * steps[1]
    assert steps[-1] < 1.1 * steps[-2]


def test_a_closed_bound_itself_means_its_end_bin():
    cdf = build(CLOSED, three(0, 40, 100))
    assert cdf[[1, 80, 199]] == pytest.approx([0.1, 0.5, 0.9], abs=1e-4)


def test_values_beyond_an_open_bound_put_probability_there():
    assert build(OPEN, three(110, 130, 170))[-1] < 0.1
    assert build(OPEN, three(-0.1, -0.1, -0.1))[0] > 0.9
    assert 0.5 < build(OPEN, three(50, 90, 150))[-1] < 0.9


@pytest.mark.parametrize(
    ("kind", "value"), [(OPEN, 42), (LOG, 300), (Discrete(0, 35), 17), (Discrete(0, 999), 500)]
)
def test_equal_values_give_a_narrow_forecast_with_that_median(kind, value):
    cdf = build(kind, three(value, value, value))
    assert kind.describe(cdf) == str(value)
    assert np.diff(cdf).max() == pytest.approx(min(kind.step_limits[1], 0.88), abs=0.01)


def day(year):
    return datetime(year, 8, 10, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    ("kind", "points", "message"),
    [
        (CLOSED, [(0.5, 1)], "from 2 to 20 values"),
        (CLOSED, [(n / 100, n) for n in range(1, 22)], "from 2 to 20 values"),
        (CLOSED, [(0, 1), (0.5, 2)], "above 0% and below 100%"),
        (CLOSED, [(math.nan, 1), (0.5, 2)], "above 0% and below 100%"),
        (CLOSED, [(0.5, 1), (0.5, 2)], "two values for 50%"),
        (CLOSED, three(1, math.nan, 3), "50% value is not a number"),
        (CLOSED, three(30, 20, 40), r"50% value \(20\) cannot come before your 10% value \(30\)"),
        (CLOSED, three(-1, 20, 40), "10% value .* cannot be below 0"),
        (CLOSED, three(1, 20, 100.01), "90% value .* cannot be above 100"),
        (Discrete(0, 5), three(1, 2, 6), "cannot be above 5"),
        (LOG, three(0, 20, 40), "10% value must be above 0"),
        (Date(day(2030), day(2040)), three(*map(day, (2031, 2035, 2041))), "after 10 Aug 2040"),
    ],
)
def test_impossible_points_are_explained(kind, points, message):
    with pytest.raises(InvalidInput, match=message):
        cdf_from_percentiles(kind, points)
