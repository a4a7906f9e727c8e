from dataclasses import fields, replace

import numpy as np
import pytest
from hypothesis import given

from scoring import (
    COMMUNITY,
    Binary,
    Discrete,
    Entries,
    MultipleChoice,
    Numeric,
    Question,
    Rule,
    community_history,
    score_question,
)
from scoring.scores import score_skill
from scoring.skill import SkillModel, learn_skill, pooling, skill_history
from scoring.times import DAY
from tests.scoring.files.test_reference import DATA, read
from tests.scoring.strategies import (
    HOUR,
    OPENING,
    Case,
    every_type,
    generators,
    make_entries,
    random_case,
    random_forecast,
    random_resolution,
    seeded,
)

HALF_HOURS = OPENING + np.arange(-6, 64) * (HOUR // 2)


def random_contest(random):
    """Overlapping questions of every type, so that outcomes arrive while forecasts stand."""
    names = [*every_type, "binary", "binary"]
    return [
        replace(random_case(random, name, hours=int(random.choice([4, 8, 16, 24]))), bots=())
        for name in names
    ]


def learn(cases):
    return learn_skill([(case.question, case.timeline) for case in cases])


def history(case, model, instants=None):
    return skill_history(case.question, case.timeline, model, instants)


def predictions(cases, instants=HALF_HOURS):
    model = learn(cases)
    return np.hstack([history(case, model).at(instants) for case in cases])


def case_of(rows, kind=None, resolution="", opens=0, closes=DAY):
    question = Question("q", kind or Binary(), opens, closes, resolution)
    return Case(question, make_entries(rows))


def at(case, instant, model=None):
    return history(case, model or SkillModel.prior()).at(np.array([instant]))[0]


def logistic(log_odds):
    return 1 / (1 + np.exp(-log_odds))


def with_another_future(random, case, now):
    """New entries after `now`, and a new outcome or none unless it was known before `now`."""
    question, kind = case.question, case.question.type
    if question.known_time >= now:
        question = replace(
            question,
            resolution=random.choice(["", "annulled", *[random_resolution(random, kind)] * 4]),
            resolved_time=now + 1 + HOUR * int(random.integers(9)),
        )
        if case.question.known_time == now:
            # It still closes now, but what happened is not to be used until later.
            resolution = random_resolution(random, kind)
            question = replace(case.question, resolution=resolution)
    later = [
        (
            random.integers(9),
            now + 1 + HOUR * int(random.integers(9)),
            random_forecast(random, kind) if random.random() < 0.7 else np.full(kind.width, np.nan),
        )
        for _ in range(random.integers(1, 9))
    ]
    past = case.entries.take(case.entries.time <= now)
    return Case(question, Entries.stack([past, make_entries(later)]))


def peeks(random):
    cases = random_contest(random)
    now = OPENING + HOUR * int(random.integers(16))
    changed = [with_another_future(random, case, now) for case in cases]
    extra = with_another_future(random, random_case(random, "binary"), OPENING - 2 * HOUR)
    extra = replace(extra, question=replace(extra.question, resolved_time=now))
    instants = HALF_HOURS[now >= HALF_HOURS]
    before = predictions(cases, instants)
    after = predictions([*changed, extra], instants)[:, :-1]
    return not np.allclose(before, after, rtol=0, atol=1e-12, equal_nan=True)


@seeded(100)
@given(generators)
def test_nothing_after_an_instant_changes_it_up_to_that_instant(random):
    assert not peeks(random)


def reviews_by_actual_close(question):
    return np.linspace(question.open_time, question.actual_close, 9)[1:-1].astype(int)


@pytest.mark.parametrize(
    ("owner", "name", "leak"),
    [
        (SkillModel, "stage_at", lambda model, times: model.time.searchsorted(times, "right")),
        (SkillModel, "stage_at", lambda model, times: np.full(len(times), len(model.time))),
        (pooling, "review_times", reviews_by_actual_close),
    ],
    ids=["outcomes an instant early", "all outcomes", "the actual close"],
)
def test_the_check_for_peeking_catches_a_leak(monkeypatch, owner, name, leak):
    monkeypatch.setattr(owner, name, leak)
    assert any(peeks(np.random.default_rng(seed)) for seed in range(30))


@seeded(40)
@given(generators)
def test_it_is_a_valid_forecast_exactly_while_there_is_a_community_prediction(random):
    cases = [random_case(random, name) for name in every_type]
    model = learn(cases)
    for case in cases:
        for each in (case, replace(case, question=replace(case.question, resolution=""))):
            skill = history(each, model).at(HALF_HOURS[each.question.actual_close > HALF_HOURS])
            community = community_history(each.question, each.timeline).at(HALF_HOURS)
            np.testing.assert_array_equal(np.isnan(skill), np.isnan(community[: len(skill)]))
            assert not each.question.type.faults(skill[~np.isnan(skill[:, 0])])


@seeded(30)
@given(generators)
def test_chosen_instants_agree_with_the_whole_history(random):
    cases = random_contest(random)
    model = learn(cases)
    for case in cases:
        instants = HALF_HOURS[random.random(len(HALF_HOURS)) < 0.4]
        expected = history(case, model).at(instants)
        expected[instants >= case.question.actual_close] = np.nan
        np.testing.assert_allclose(history(case, model, instants).values, expected, atol=1e-12)


@seeded(30)
@given(generators)
def test_numbering_and_the_order_of_questions_do_not_matter(random):
    cases = random_contest(random)
    numbers = random.choice(10**12, 6, replace=False)
    renumbered = [
        replace(case, entries=replace(case.entries, forecaster=numbers[case.entries.forecaster]))
        for case in cases
    ]
    model = learn(renumbered[::-1])
    got = np.hstack([history(case, model).at(HALF_HOURS) for case in renumbered])
    np.testing.assert_allclose(got, predictions(cases), rtol=0, atol=1e-11)


@seeded(20)
@given(generators)
def test_outsiders_change_nothing(random):
    cases = [case for case in random_contest(random) if len(case.timeline)]
    joined = []
    for case in cases:
        bot = make_entries([(99, OPENING, random_forecast(random, case.question.type))])
        joined.append(Case(case.question, Entries.stack([case.entries, bot]), bots=(99,)))
    np.testing.assert_array_equal(predictions(joined), predictions(cases))


def test_with_no_history_it_follows_the_stated_formula():
    case = case_of([(0, 0, [0.999]), (1, 3 * HOUR, [0.2])], closes=6 * HOUR)
    late_weight = (1 + 3) ** 0.5 * 2**0.25
    mean = (np.log(0.999 / 0.03) + late_weight * np.log(0.2 / 0.8)) / (1 + late_weight)
    factor, bias = 1.3 - 0.5 / 2 + 0.3 * 4 / 8, -0.5 / 2 - 0.3 * 4 / 8
    assert at(case, 3 * HOUR) == pytest.approx(logistic(factor * mean + bias))


def test_it_drifts_towards_no_as_the_close_nears():
    series = history(case_of([(0, 0, [0.5])]), SkillModel.prior())
    assert series.time.tolist() == [3 * HOUR * period for period in range(8)]
    assert (np.diff(series.values[:, 0]) < 0).all()


def test_the_order_of_options_does_not_matter():
    kind = MultipleChoice(("A", "B", "C"))
    shares = np.array([[0.7, 0.299, 0.001], [0.3, 0.3, 0.4]])
    forwards, backwards = (
        at(case_of([(0, 0, first), (1, HOUR, second)], kind), HOUR)
        for first, second in (shares, shares[:, ::-1])
    )
    assert forwards == pytest.approx(backwards[::-1])


def bell(kind, middle, width):
    rising = np.tanh((np.linspace(0, 1, kind.width) - middle) / width)
    rising = (rising - rising[0]) / (rising[-1] - rising[0])
    return kind.validate(0.99 * rising + 0.01 * np.linspace(0, 1, kind.width))


NUMBER = Numeric(0, 100)
RIGHT_AND_WRONG = [
    (Binary(), "yes", [0.8], [0.2]),
    (MultipleChoice(("A", "B", "C")), "A", [0.8, 0.1, 0.1], [0.1, 0.8, 0.1]),
    (NUMBER, "20", bell(NUMBER, 0.2, 0.1), bell(NUMBER, 0.8, 0.1)),
]


@pytest.mark.parametrize(("kind", "resolution", "right", "wrong"), RIGHT_AND_WRONG)
@pytest.mark.parametrize("opens", [2 * DAY, 0], ids=["asked later", "already standing"])
def test_it_sides_with_the_better_record(kind, resolution, right, wrong, opens):
    model = learn([case_of([(0, 0, right), (1, 0, wrong)], kind, resolution)] * 10)
    followed, opposed = (
        at(case_of([(good, 0, right), (bad, 0, wrong)], kind, "", opens, 8 * DAY), 2 * DAY, model)
        for good, bad in ((0, 1), (1, 0))
    )
    errors = kind.error(np.array([followed, opposed]), kind.outcome(resolution))
    assert errors[0] < errors[1] / 2


def test_a_record_is_experience_times_squared_accuracy():
    model = learn([case_of([(5, 0, [0.9]), (7, 0, [0.3])], resolution="yes")])
    people = np.array([4, 5, 6, 7, 8])
    weights = [1, 2**0.25, 1, 2**0.25 * (1.25 / 1.49) ** 2, 1]
    assert model.weights_at(people, np.full(5, DAY + 1)) == pytest.approx(weights)
    assert model.weights_at(people, np.full(5, DAY)).tolist() == [1] * 5


@pytest.mark.parametrize("apart", [0, 1], ids=["at once", "one by one"])
@pytest.mark.parametrize(("said", "happened"), [(0.7, 0.9), (0.9, 0.6), (0.4, 0.6)])
def test_it_learns_how_often_such_forecasts_come_true(said, happened, apart):
    rows = [(person, 0, [said]) for person in range(3)]
    outcomes = ["yes" if number % 10 < happened * 10 else "no" for number in range(800)]
    cases = [case_of(rows, None, each, 0, DAY + apart * n) for n, each in enumerate(outcomes)]
    series = history(case_of(rows, opens=2 * DAY, closes=3 * DAY), learn(cases))
    assert series.values.mean() == pytest.approx(happened, abs=0.05)


@pytest.mark.parametrize(("width", "sharper"), [(0.3, True), (0.02, False)])
def test_it_learns_whether_ranges_are_too_wide_or_too_narrow(width, sharper):
    rows = [(0, 0, bell(NUMBER, 0.5, width))]
    model = learn([case_of(rows, NUMBER, outcome) for outcome in ("42", "58") * 50])
    case = case_of(rows, NUMBER, opens=2 * DAY, closes=3 * DAY)
    assert (at(case, 2 * DAY, model)[90] < at(case, 2 * DAY)[90]) == sharper


def test_a_crowd_that_was_always_sure_and_wrong_is_damped_not_reversed():
    rows = [(0, 0, [0.999, 0.001])]
    kind = MultipleChoice(("A", "B"))
    model = learn([case_of(rows, kind, "B")] * 500)
    assert 0.5 < at(case_of(rows, kind, opens=2 * DAY, closes=3 * DAY), 2 * DAY, model)[0] < 0.7


@pytest.mark.parametrize("factor", [0.2, 1, 4])
@pytest.mark.parametrize("is_open", [False, True])
@pytest.mark.parametrize("highest", [1, 39, 40, 199, 999])
def test_ranged_forecasts_at_the_limits_stay_valid(factor, is_open, highest):
    kind = Discrete(0, highest, is_open, is_open)
    least, most = kind.step_limits
    model = replace(SkillModel.prior(), coefficients=np.tile([factor, 0.0, 0.0], (1, 3, 1)))
    for peak in (most, most * 0.9):
        spare = 1 - 0.002 * is_open - least * kind.bins
        filled = np.minimum(np.arange(kind.width) * (peak - least), spare)
        cdf = kind.validate(0.001 * is_open + least * np.arange(kind.width) + filled)
        assert not kind.faults(history(case_of([(0, 0, cdf)], kind), model).values)


def test_heavy_forecasts_leave_no_trace_when_withdrawn():
    random, centuries = np.random.default_rng(0), 900 * 365 * DAY
    first = [(0, 0, bell(NUMBER, 0.5, 0.1))]
    heavy = [(n, centuries + n, random_forecast(random, NUMBER)) for n in range(1, 300)]
    gone = [(n, centuries + DAY - n, np.full(NUMBER.width, np.nan)) for n in range(1, 300)]
    alone, visited = (
        at(case_of(rows, NUMBER, closes=1000 * 365 * DAY), centuries + DAY)
        for rows in (first, first + heavy + gone)
    )
    np.testing.assert_allclose(visited, alone, rtol=0, atol=1e-12)


def test_questions_without_an_outcome_or_forecasts_teach_nothing():
    empty = Case(Question("q", Binary(), 0, DAY, "yes"), Entries.none(1))
    cases = [empty, *(case_of([(0, 0, [0.9])], resolution=each) for each in ("", "annulled"))]
    model = learn(cases)
    assert not len(model.time)
    assert not len(history(empty, model))
    assert np.isnan(history(empty, model, np.array([0, 5])).values).all()


def test_a_model_is_only_plain_arrays():
    for model in (SkillModel.prior(), learn(random_contest(np.random.default_rng(1)))):
        for field in fields(model):
            array = getattr(model, field.name)
            assert array.dtype in (np.int64, np.float64)
            assert array.flags.c_contiguous


@pytest.mark.skipif(not DATA, reason="FORETALLY_REFERENCE_DATA is not set")
@pytest.mark.parametrize(
    ("folder", "timing", "ranged", "most"),
    [
        ("predictionbook", "average", False, 0.95),
        ("acx-2023", "spot", False, 0.97),
        ("pro-tournament", "average", False, 1.01),
        ("pro-tournament", "average", True, 1.01),
    ],
)
def test_error_as_a_share_of_the_community_predictions(folder, timing, ranged, most):
    timelines = list(read(folder).contest(Rule()).timelines())
    model = learn_skill(timelines)
    skill_error = community_error = 0
    for question, timeline in timelines:
        scores = score_question(question, timeline, timing)
        if len(scores) and question.type.ranged == ranged:
            series = skill_history(question, timeline, model)
            skill_error += score_skill(question, timeline, series, timing, scores).error[0]
            community_error += scores.of(COMMUNITY)["error"]
    assert skill_error / community_error < most
