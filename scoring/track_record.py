"""How good one subject's forecasts were, and how much of that could be luck.

The subject is an aggregate or a person. Results hold plain numbers and tuples, so
`dataclasses.asdict` makes them ready for JSON. The order of the questions never matters.
"""

import math
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Bools, Floats, Table, ratio
from scoring.calibration import CalibrationBin, calibration_bins
from scoring.leaderboard import TIE
from scoring.question import Question
from scoring.resampling import RESAMPLES, SEED, draws
from scoring.rule import Rule

ALWAYS_HALF_BRIER = 0.25
RANDOM_GUESS_BRIER = 1 / 3
ENOUGH_QUESTIONS = 10
_HISTOGRAM_BINS = 24
_NARROWEST_HISTOGRAM = 0.001
_RUNS_AT_ONCE = 50


@dataclass(frozen=True, eq=False)
class Record(Table):
    """A row for each question on which the subject has a score.

    `error` and `centre` are those of `Scores`. `happened` is read only on binary questions.
    """

    is_binary: Bools
    is_ranged: Bools
    error: Floats
    centre: Floats
    happened: Bools
    naive_error: Floats


@dataclass(frozen=True)
class Histogram:
    """There is one more edge than there are counts."""

    edges: tuple[float, ...]
    counts: tuple[int, ...]


@dataclass(frozen=True)
class Simulation:
    """Mean Brier scores in worlds where the forecasts were the true chances."""

    histogram: Histogram
    share_worse: float


@dataclass(frozen=True)
class Bootstrap:
    """Mean errors on resampled questions. `low` to `high` is their 90% interval."""

    histogram: Histogram
    low: float
    high: float
    share_no_better: float


@dataclass(frozen=True)
class BinaryRecord:
    """`equivalent_probability` is the p up to 0.5 at which p(1 − p) is `brier`, if there is one."""

    questions: int
    too_few: bool
    brier: float
    calibration: tuple[CalibrationBin, ...]
    crossing: int
    equivalent_probability: float | None
    simulation: Simulation
    bootstrap: Bootstrap


@dataclass(frozen=True)
class RangedRecord:
    questions: int
    too_few: bool
    crps: float
    uniform_crps: float
    bootstrap: Bootstrap


@dataclass(frozen=True)
class ChoiceRecord:
    questions: int
    too_few: bool
    brier: float
    uniform_brier: float


@dataclass(frozen=True)
class TrackRecord:
    """A part is None if there are no such questions."""

    binary: BinaryRecord | None
    ranged: RangedRecord | None
    multiple_choice: ChoiceRecord | None


@dataclass(frozen=True)
class HeadToHead:
    """The first total less the second, and its 90% interval. By Brier score, lower is ahead."""

    difference: float
    low: float
    high: float
    share_ahead: float
    too_few: bool


def naive_error(question: Question) -> float:
    """The Brier score or CRPS of spreading probability evenly over the options or the range."""
    kind = question.type
    if kind.ranged:
        uniform = np.linspace(0, 1, kind.width)
    else:
        uniform = np.full(kind.width, 1 / max(kind.width, 2))
    return float(kind.error(uniform[None], question.outcome)[0])


def track_record(record: Record) -> TrackRecord:
    keys = (record.happened, record.naive_error, record.centre.round(9), record.error.round(9))
    record = record.take(np.lexsort(keys))
    is_binary, is_ranged = record.is_binary.astype(bool), record.is_ranged.astype(bool)
    binary, ranged = record.take(is_binary), record.take(is_ranged)
    choice = record.take(~is_binary & ~is_ranged)
    return TrackRecord(
        binary=_binary_record(binary) if len(binary) else None,
        ranged=RangedRecord(*_beside_naive(ranged), _bootstrap(ranged)) if len(ranged) else None,
        multiple_choice=ChoiceRecord(*_beside_naive(choice)) if len(choice) else None,
    )


def head_to_head(first: Floats, second: Floats, weights: Floats, rule: Rule) -> HeadToHead | None:
    """Compare two people's scores on every scored question, NaN where one was skipped.

    None if there are no questions, or if the total is a mean and either person has none.
    """
    scores = np.column_stack([first, second])
    order = np.lexsort((weights, *scores.round(9).T))
    answered = ~np.isnan(scores[order])
    counted = weights[order, None] * answered
    points = counted * np.nan_to_num(scores[order])

    def differences(counts: Floats) -> Floats:
        totals = ratio(counts @ points, counts @ counted if rule.total == "mean" else 1.0)
        return totals[:, 0] - totals[:, 1]

    difference = float(differences(np.ones((1, len(scores))))[0])
    if not len(scores) or math.isnan(difference):
        return None
    resampled = np.concatenate([differences(counts) for counts in draws(len(scores))])
    resampled = resampled[~np.isnan(resampled)]
    leads = -resampled if rule.lowest_wins else resampled
    too_few = bool(answered.sum(axis=0).min() < ENOUGH_QUESTIONS)
    return HeadToHead(difference, *_interval(resampled), float((leads > TIE).mean()), too_few)


def _beside_naive(record: Record) -> tuple[int, bool, float, float]:
    too_few = len(record) < ENOUGH_QUESTIONS
    return len(record), too_few, float(record.error.mean()), float(record.naive_error.mean())


def _binary_record(record: Record) -> BinaryRecord:
    questions, too_few, brier, _ = _beside_naive(record)
    bins = calibration_bins(record.centre, record.happened)
    spare = ALWAYS_HALF_BRIER - brier
    return BinaryRecord(
        questions=questions,
        too_few=too_few,
        brier=brier,
        calibration=bins,
        crossing=sum(each.crosses for each in bins),
        equivalent_probability=0.5 - math.sqrt(max(spare, 0)) if spare > -TIE else None,
        simulation=_simulate(record),
        bootstrap=_bootstrap(record),
    )


def _simulate(record: Record) -> Simulation:
    # (p − 1)² − p² is linear in p, so this is exact however the forecast moved over time.
    cost_of_yes = (1 - 2 * record.centre) / len(record)
    observed = record.error.mean()
    if_all_no = observed - record.happened @ cost_of_yes
    random = np.random.default_rng(SEED)
    runs = if_all_no + np.concatenate(
        [
            (random.random((_RUNS_AT_ONCE, len(record))) < record.centre) @ cost_of_yes
            for _ in range(RESAMPLES // _RUNS_AT_ONCE)
        ]
    )
    return Simulation(_histogram(runs), float((runs > observed + TIE).mean()))


def _bootstrap(record: Record) -> Bootstrap:
    """Each resample is set against the naive forecast on the same questions."""
    errors = np.column_stack([record.error, record.naive_error]) / len(record)
    means, naive = np.concatenate([counts @ errors for counts in draws(len(record))]).T
    return Bootstrap(_histogram(means), *_interval(means), float((means > naive - TIE).mean()))


def _interval(samples: Floats) -> tuple[float, float]:
    low, high = np.quantile(samples, (0.05, 0.95)).tolist()
    return low, high


def _histogram(samples: Floats) -> Histogram:
    low = samples.min()
    high = max(samples.max(), low + _NARROWEST_HISTOGRAM)
    counts, edges = np.histogram(samples, _HISTOGRAM_BINS, (low, high))
    return Histogram(tuple(edges.tolist()), tuple(counts.tolist()))
