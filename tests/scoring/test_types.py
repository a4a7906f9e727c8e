import math
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given

from scoring import (
    Binary,
    Date,
    Discrete,
    InvalidInput,
    MultipleChoice,
    Numeric,
    Question,
    question_type,
)
from scoring.percentiles import cdf_from_percentiles
from tests.scoring.strategies import every_type, generators, random_forecast, random_kind, seeded

UNIFORM = np.linspace(0, 1, 201)
CLOSED = Numeric(0, 100)
OPEN_TOP = Numeric(0, 100, open_upper=True)


def day(*date):
    return datetime(*date, tzinfo=UTC).timestamp()


YEAR_2040 = Date(day(2040, 1, 1), day(2040, 12, 31), open_upper=True)


@pytest.mark.parametrize(
    ("value", "index"), [(0, 1), (0.5, 1), (0.51, 2), (3.5, 7), (50, 100), (100, 200), (120, 201)]
)
def test_a_bin_includes_its_upper_edge(value, index):
    assert OPEN_TOP.outcome(OPEN_TOP.parse_resolution(str(value))).index == index


def test_a_zero_point_of_zero_is_a_log_scale():
    assert Numeric(1, 100, zero_point=0).outcome("10").index == 100
    assert Numeric(1, 100, open_lower=True, zero_point=0).outcome("0").index == 0


@pytest.mark.parametrize(
    ("kind", "text", "message"),
    [
        (CLOSED, "120", "upper bound is closed: the outcome cannot be above 100"),
        (CLOSED, "below", "lower bound is closed: the outcome cannot be below 0"),
        (CLOSED, "nan", "not a number"),
        (Discrete(0, 5), "2.5", "not a whole number"),
        (Discrete(0, 5), "6", "cannot be above 5"),
        (YEAR_2040, "2039-12-31", "cannot be before 1 Jan 2040"),
        (YEAR_2040, "soon", "not a date"),
        (Binary(), "maybe", "not yes, no"),
        (MultipleChoice(("A", "B")), "C", "not one of the options"),
    ],
)
def test_an_impossible_outcome_is_refused_with_the_reason(kind, text, message):
    with pytest.raises(InvalidInput, match=message):
        kind.parse_resolution(text)


@pytest.mark.parametrize(
    ("kind", "text", "described"),
    [
        (Binary(), " TRUE ", "Yes"),
        (MultipleChoice(("Red", "Blue")), "blue", "Blue"),
        (OPEN_TOP, "1234.5", "1,234.5"),
        (OPEN_TOP, "ABOVE", "Above 100"),
        (YEAR_2040, "2040-08-10", "10 Aug 2040"),
        (YEAR_2040, "2040-08-10T23:00Z", "10 Aug 2040"),
        (YEAR_2040, "above", "After 31 Dec 2040"),
        (CLOSED, "Annulled", "Annulled"),
    ],
)
def test_resolutions_read_back(kind, text, described):
    assert kind.describe_resolution(kind.parse_resolution(text)) == described


@pytest.mark.parametrize("month", range(3, 11))
def test_a_typed_median_date_reads_back_as_the_same_day(month):
    days = day(2040, month - 1, 20), day(2040, month, 10), day(2040, month + 2, 1)
    cdf = cdf_from_percentiles(YEAR_2040, list(zip((0.1, 0.5, 0.9), days, strict=True)))
    assert YEAR_2040.describe(cdf) == YEAR_2040.describe_value(days[1])


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        (MultipleChoice, [("A", "A", "B")], "listed twice"),
        (MultipleChoice, [("A", " a")], "listed twice"),
        (MultipleChoice, [("A",)], "from 2 to 100"),
        (MultipleChoice, [("A", "Annulled")], "not scored"),
        (Numeric, [5, 5], "maximum must be above"),
        (Numeric, [0, math.inf], "must be a number"),
        (Numeric, [0, 10, False, False, 0], "above the zero point"),
        (Discrete, [0, 2.5], "whole numbers"),
        (Discrete, [0, 1000], "make the question numeric"),
        (Date, [0, 1e12], "between the years"),
        (question_type, ["essay"], "not a question type"),
        (Question, ["q", Binary(), 5, 5], "close after it opens"),
    ],
)
def test_impossible_settings_are_refused(kind, settings, message):
    with pytest.raises(InvalidInput, match=message):
        kind(*settings)


@pytest.mark.parametrize(
    ("kind", "forecast", "message"),
    [
        (Binary(), [0.0009], "from 0.1% to 99.9%"),
        (Binary(), [1], "from 0.1% to 99.9%"),
        (Binary(), [math.nan], "made of numbers"),
        (Binary(), [0.5, 0.5], "takes 1 number, not 2"),
        (MultipleChoice(("A", "B")), [0.5, 0.50002], "add up to 100%"),
        (CLOSED, 0.1 + 0.9 * UNIFORM, "must start at 0"),
        (OPEN_TOP, UNIFORM, "end at 0.999 or less"),
        (CLOSED, np.minimum(2 * UNIFORM, 1), "at least 0.00005 "),
        (CLOSED, 0.5 * UNIFORM + 0.5 * (UNIFORM > 0.5), "at most 0.2 "),
    ],
)
def test_an_invalid_forecast_is_refused(kind, forecast, message):
    with pytest.raises(InvalidInput, match=message):
        kind.validate(forecast)


def test_the_narrowest_forecast_on_36_outcomes_is_valid():
    steps = np.full(36, 0.01 / 36)
    steps[17] += 0.99
    assert Discrete(0, 35).faults(np.append(0, steps.cumsum())[None]) == {}


@pytest.mark.parametrize("name", every_type)
@seeded(10)
@given(random=generators)
def test_settings_and_probabilities_convert_both_ways(name, random):
    kind = random_kind(random, name)
    values = random_forecast(random, kind)[None]
    assert question_type(name, **kind.settings()) == kind
    assert kind.probabilities(values).sum() == pytest.approx(1)
    assert kind.from_probabilities(kind.probabilities(values)) == pytest.approx(values)
