"""Random questions and entries of every type, small enough for the slow reference."""

from dataclasses import dataclass

import numpy as np
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

from scoring import (
    Binary,
    Date,
    Discrete,
    Entries,
    MultipleChoice,
    Numeric,
    Question,
    build_timeline,
    score_question,
)
from scoring.types import TYPES

HOUR = 3_600_000_000
OPENING = 1_700_000_000_000_000

every_type = list(TYPES)
ranged_types = [name for name, kind in TYPES.items() if kind.ranged]


def seeded(examples):
    return settings(
        max_examples=examples,
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


# Numpy builds the details from one seed: hypothesis is too slow at drawing hundreds of numbers.
generators = st.integers(0, 2**32).map(np.random.default_rng)


@dataclass(frozen=True)
class Case:
    question: Question
    entries: Entries
    bots: tuple = ()

    @property
    def timeline(self):
        return build_timeline(self.question, self.entries, self.bots)

    def scores(self, timing="average"):
        return score_question(self.question, self.timeline, timing)


def make_entries(rows):
    """From (forecaster, time, forecast) rows."""
    people, times, forecasts = zip(*rows, strict=True)
    return Entries(np.array(people), np.array(times), np.vstack(forecasts).astype(float))


def random_kind(random, name):
    opens = (random.random(2) < 0.5).tolist()
    if name == "binary":
        return Binary()
    if name == "multiple_choice":
        return MultipleChoice(tuple("ABCDEF"[: random.integers(2, 7)]))
    if name == "discrete":
        low = int(random.integers(-5, 5))
        return Discrete(low, low + int(random.choice([1, 2, 10, 35, 39, 40, 69])), *opens)
    if name == "date":
        return Date(1.9e9, 1.9e9 + 86_400 * int(random.integers(1, 9000)), *opens)
    low = float(random.choice([0.5, 1, 30]))
    zero_point = [None, None, 0, -4][random.integers(4)]
    return Numeric(low, low * float(random.choice([2, 100, 1e6])), *opens, zero_point)


def random_forecast(random, kind):
    """Round numbers and the limits come up often, so that ties do."""
    if kind.name == "binary":
        return np.array([random.choice([0.001, 0.3, 0.5, 0.999, *random.uniform(0.01, 0.99, 4)])])
    if kind.name == "multiple_choice":
        shares = random.dirichlet(np.full(kind.width, random.choice([0.01, 1])))
        return 0.001 + (1 - 0.001 * kind.width) * shares
    tails = random.uniform(0.001, 0.3, 2) * (kind.open_lower, kind.open_upper)
    steps = random.uniform(0.2, 1, kind.bins) * np.linspace(*random.uniform(0.2, 1, 2), kind.bins)
    rising = np.append(0, steps.cumsum())
    return tails[0] + (1 - tails.sum()) * (rising / rising[-1])


def random_resolution(random, kind):
    if not kind.ranged:
        return str(random.choice(getattr(kind, "options", ["yes", "no"])))
    on_edge = random.integers(kind.width) / kind.bins
    positions = [0, 1, on_edge, random.random(), random.random()]
    positions += [-0.2] * kind.open_lower + [1.2] * kind.open_upper
    value = float(kind.value_at(random.choice(positions)))
    if kind.name == "discrete":
        lowest, highest = kind.minimum - kind.open_lower, kind.maximum + kind.open_upper
        value = min(max(round(value), lowest), highest)
    words = ["below"] * kind.open_lower + ["above"] * kind.open_upper
    return str(random.choice([kind.spell_value(value)] * 8 + words))


def random_case(random, name, people=6, most_entries=16, hours=12):
    """Whole hours only, so entries often share an instant with each other or with a deadline."""

    def hour(first, last):
        return OPENING + HOUR * int(random.integers(first, last + 1))

    kind = random_kind(random, name)
    question = Question(
        "q",
        kind,
        open_time=OPENING,
        close_time=OPENING + hours * HOUR,
        resolution=random_resolution(random, kind),
        resolved_time=hour(-1, hours + 3) if random.random() < 0.5 else None,
        spot_time=hour(1, hours + 3) if random.random() < 0.5 else None,
    )
    withdrawal = np.full(kind.width, np.nan)
    rows = [
        (
            random.integers(people),
            hour(-2, hours + 1),
            withdrawal if random.random() < 0.2 else kind.validate(random_forecast(random, kind)),
        )
        for _ in range(random.integers(1, most_entries + 1))
    ]
    bots = np.flatnonzero(random.random(people) < random.choice([0, 0.3, 0.8]))
    return Case(question, make_entries(rows), tuple(bots.tolist()))
