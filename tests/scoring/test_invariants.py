"""What must hold of any scores, whatever the forecasts."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from scoring import Binary, Entries, Numeric, Question
from scoring.rule import TIMINGS
from tests.scoring.strategies import (
    OPENING,
    Case,
    every_type,
    generators,
    make_entries,
    random_case,
    random_forecast,
    random_kind,
    random_resolution,
    seeded,
)


def assert_same_scores(first, second):
    for name, column in first.columns().items():
        np.testing.assert_allclose(column, getattr(second, name), atol=1e-9, err_msg=name)


def with_entry(case, *row):
    return replace(case, entries=Entries.stack([case.entries, make_entries([row])]))


@pytest.mark.parametrize("timing", TIMINGS)
@pytest.mark.parametrize("name", every_type)
class TestAnyQuestion:
    @seeded(25)
    @given(random=generators)
    def test_peer_scores_add_up_to_zero(self, name, timing, random):
        case = random_case(random, name)
        scores = case.scores(timing)
        is_peer = np.isin(scores.forecaster, case.timeline.peers().forecaster)
        assert scores.peer[is_peer].sum() == pytest.approx(0, abs=1e-9)

    @seeded(20)
    @given(random=generators)
    def test_row_order_and_numbering_do_not_matter(self, name, timing, random):
        case = random_case(random, name)
        # Only one person's entries at one instant must keep their order.
        keys = np.column_stack([case.entries.forecaster, case.entries.time])
        groups = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
        rows = case.entries.take(random.permutation(len(keys))[groups].argsort(kind="stable"))
        mirrored = replace(rows, forecaster=99 - rows.forecaster)
        other = Case(case.question, mirrored, tuple(99 - bot for bot in case.bots)).scores(timing)
        numbers = np.where(other.forecaster < 0, other.forecaster, 99 - other.forecaster)
        restored = replace(other, forecaster=numbers).take(numbers.argsort())
        assert_same_scores(case.scores(timing), restored)

    @seeded(20)
    @given(random=generators)
    def test_repeating_a_forecast_changes_no_peer_score(self, name, timing, random):
        case = repeated = random_case(random, name)
        timeline = case.timeline
        for row in range(0, len(timeline), 2):
            again = random.integers(timeline.start[row], timeline.end[row])
            repeated = with_entry(repeated, timeline.forecaster[row], again, timeline.values[row])
        before, after = case.scores(timing), repeated.scores(timing)
        people = before.forecaster >= 0
        assert after.peer[people] == pytest.approx(before.peer[people], abs=1e-9)

    @seeded(15)
    @given(random=generators)
    def test_a_late_forecast_changes_nothing(self, name, timing, random):
        case = random_case(random, name)
        question = case.question
        late = with_entry(case, 0, question.actual_close, random_forecast(random, question.type))
        assert_same_scores(case.scores(timing), late.scores(timing))

    @seeded(15)
    @given(random=generators)
    def test_an_outsider_changes_nobody_elses_scores(self, name, timing, random):
        case = replace(random_case(random, name), bots=(99,))
        case = with_entry(case, 50, OPENING, random_forecast(random, case.question.type))
        joined = with_entry(case, 99, OPENING + 1, random_forecast(random, case.question.type))
        scores = joined.scores(timing)
        assert_same_scores(case.scores(timing), scores.take(scores.forecaster != 99))


def every_outcome(kind):
    """A resolution for each item of `kind.probabilities`."""
    if not kind.ranged:
        return getattr(kind, "options", ("no", "yes"))
    middles = kind.value_at((np.arange(kind.bins) + 0.5) / kind.bins)
    middles = middles.round() if kind.name == "discrete" else middles
    return ["below", *map(kind.spell_value, middles), "above"]


@pytest.mark.parametrize("name", every_type)
@seeded(3)
@given(random=generators)
def test_honesty_has_the_best_expected_score(name, random):
    kind = random_kind(random, name)
    belief, other, *crowd = (random_forecast(random, kind) for _ in range(5))
    # Each report is a bot's, so that all face the same crowd. The first is the honest one.
    reports = [belief + lie * (other - belief) for lie in (0, 0.1, 0.5, 1)]
    entries = make_entries([(n, max(n - 4, 0), each) for n, each in enumerate(reports + crowd)])
    expected = np.zeros((5, len(reports)))
    for resolution, chance in zip(
        every_outcome(kind), kind.probabilities(belief[None])[0], strict=True
    ):
        if chance > 1e-12:
            case = Case(Question("q", kind, 0, 10, resolution), entries, bots=(0, 1, 2, 3))
            own = case.scores().take(slice(1, 5))
            merits = [own.peer, own.baseline, own.relative, own.log, -own.error]
            expected += chance * np.array(merits)
    assert (expected[:, :1] >= expected - 1e-7).all()
    assert np.allclose(belief, other) or (expected[:, 0] > expected[:, -1]).all()


def test_early_resolution_gives_no_reason_to_exaggerate():
    # A Yes is known on day 1 of 10. Otherwise the forecaster then moves to 0.1%.
    def expected_baseline(report):
        entries = make_entries([(0, 0, report), (0, 1, 0.001)])
        question = Question("q", Binary(), 0, 10)
        yes = Case(replace(question, resolution="yes", resolved_time=1), entries)
        no = Case(replace(question, resolution="no"), entries)
        return 0.3 * yes.scores().of(0)["baseline"] + 0.7 * no.scores().of(0)["baseline"]

    assert max([0.2, 0.29, 0.3, 0.31, 0.8], key=expected_baseline) == 0.3


@pytest.mark.parametrize("name", ["numeric", "date"])
@seeded(20)
@given(random=generators)
def test_crps_agrees_with_numerical_integration(name, random):
    kind = random_kind(random, name)
    cdf, outcome = random_forecast(random, kind), kind.outcome(random_resolution(random, kind))
    x = (np.arange(50_000) + 0.5) / 50_000
    misses = np.interp(x, np.linspace(0, 1, 201), cdf) - (outcome.position <= x)
    assert kind.error(cdf[None], outcome)[0] == pytest.approx(np.mean(misses**2), abs=2e-5)


@pytest.mark.parametrize("o", [0, 0.001, 0.25, 0.5, 0.7031, 1])
def test_crps_of_a_uniform_forecast(o):
    kind = Numeric(0, 1)
    error = kind.error(np.linspace(0, 1, 201)[None], kind.outcome(str(o)))
    assert error[0] == pytest.approx(o**2 - o + 1 / 3)
