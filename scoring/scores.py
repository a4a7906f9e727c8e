"""One question's scores.

The number of standing peers and their mean log score change only at events, so every integral
is a difference of cumulative sums. A spot score is the average over the last microsecond before
the spot time, which lets both timings share all of this.
"""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np

from scoring.arrays import Floats, Ints, Table
from scoring.community import community_history
from scoring.question import Question
from scoring.timeline import Series, Timeline

COMMUNITY = -1
SKILL = -2
AGGREGATE_NAMES = {COMMUNITY: "Community Prediction", SKILL: "Skill Prediction"}


@dataclass(frozen=True, eq=False)
class Scores(Table):
    """A row for each forecaster who has a score, in order of number. Aggregates are negative.

    `error` is the Brier score, or the CRPS on a range. `centre` is the forecast itself, averaged
    over the time that it stood (see `QuestionType.centre`).
    """

    forecaster: Ints
    coverage: Floats
    error: Floats
    log: Floats
    baseline: Floats
    peer: Floats
    relative: Floats
    centre: Floats

    @classmethod
    def none(cls) -> Self:
        return cls(np.empty(0, np.int64), *np.empty((7, 0)))

    def named(self, score: str) -> Floats:
        """The column that a rule's `score` stands for."""
        column: Floats = self.error if score == "brier" else getattr(self, score)
        return column

    def of(self, forecaster: int) -> dict[str, float] | None:
        rows = np.flatnonzero(self.forecaster == forecaster)
        if not len(rows):
            return None
        return {name: column[rows[0]].item() for name, column in self.columns().items()}


@dataclass(frozen=True)
class Window:
    """The time that is scored, and the length that Peer, Baseline and coverage are divided by."""

    start: int
    end: int
    length: int

    @classmethod
    def of(cls, question: Question, timing: str) -> Self:
        close = question.actual_close
        if timing == "average":
            return cls(question.open_time, close, question.close_time - question.open_time)
        spot = close if question.spot_time is None else min(question.spot_time, close)
        return cls(spot - 1, spot, 1)


@dataclass(frozen=True, eq=False)
class PeerField(Table):
    """How many peers stand, and their mean log score, from each `time` until the next."""

    time: Ints
    count: Ints
    mean_log: Floats

    def peer_integral(self, log: Floats, start: Ints, end: Ints) -> Floats:
        """Of N / (N - 1) * (`log` - the peers' mean) over each interval; 0 while N < 2."""
        factor = np.where(self.count > 1, self.count / np.maximum(self.count - 1, 1), 0.0)
        own = log * _integrate(self.time, factor, start, end)
        return own - _integrate(self.time, factor * self.mean_log, start, end)

    def relative_integral(self, log: Floats, start: Ints, end: Ints, community: Series) -> Floats:
        """Of `log` - the Community Prediction's log score over each interval; 0 without one."""
        exists = self.count > 0
        own = log * _integrate(self.time, exists.astype(float), start, end)
        return own - _integrate(self.time, np.where(exists, community.at(self.time), 0), start, end)


def score_question(question: Question, timeline: Timeline, timing: str = "average") -> Scores:
    """Every forecaster's scores, and the Community Prediction's.

    >>> from scoring import Binary, Entries, build_timeline
    >>> question = Question("rain", Binary(), open_time=0, close_time=10, resolution="yes")
    >>> entries = Entries(np.array([0, 1]), np.array([0, 5]), np.array([[0.8], [0.4]]))
    >>> scores = score_question(question, build_timeline(question, entries))
    >>> round(scores.of(0)["peer"], 2), scores.of(1)["coverage"]
    (34.66, 0.5)
    """
    window = Window.of(question, timing)
    timeline = timeline.within(window.start, window.end)
    if not question.is_scored or not len(timeline):
        return Scores.none()
    community = community_history(question, timeline).as_timeline(COMMUNITY, window.end)
    community = community.within(window.start, window.end)
    field = peer_field(question, timeline, timing)
    community_log = Series(community.start, log_scores(question, community.values))
    return Scores.stack(
        [_score(question, each, window, field, community_log) for each in (community, timeline)]
    )


def score_skill(
    question: Question, timeline: Timeline, skill: Series, timing: str, scores: Scores
) -> Scores:
    """Score the Skill Prediction, which must stand exactly while the Community Prediction does.

    That lets its Relative score come from `scores`, the result of `score_question`, without the
    cost of the Community Prediction's history.
    """
    window = Window.of(question, timing)
    own = skill.as_timeline(SKILL, question.actual_close).within(window.start, window.end)
    community = scores.of(COMMUNITY)
    if community is None or not len(own):
        return Scores.none()
    mean_log = Series(own.start[:1], np.array([community["log"]]))
    field = peer_field(question, timeline, timing)
    return _score(question, own, window, field, mean_log)


def peer_field(question: Question, timeline: Timeline, timing: str) -> PeerField:
    window = Window.of(question, timing)
    peers = timeline.peers().within(window.start, window.end)
    time = peers.changes()
    log = log_scores(question, peers.values)
    added = np.bincount(np.searchsorted(time, peers.start), log, len(time))
    removed = np.bincount(np.searchsorted(time, peers.end), log, len(time))
    count = peers.count_at(time)
    return PeerField(time, count, (added - removed).cumsum() / np.maximum(count, 1))


def peer_score_so_far(
    question: Question, own: Timeline, field: PeerField, instants: Ints
) -> Floats:
    """How one person's time-averaged Peer score stood at each instant."""
    window = Window.of(question, "average")
    if not len(own):
        return np.zeros(len(instants))
    log = log_scores(question, own.values)
    earlier = np.append(0, field.peer_integral(log, own.start, own.end).cumsum())
    rows = (np.searchsorted(own.start, instants, side="right") - 1).clip(min=0)
    until = instants.clip(own.start[rows], own.end[rows])
    current = field.peer_integral(log[rows], own.start[rows], until)
    return question.type.peer_scale * (earlier[rows] + current) / window.length


def log_scores(question: Question, values: Floats) -> Floats:
    return np.log(question.type.probabilities(values)[:, question.outcome.index])


def _score(
    question: Question,
    timeline: Timeline,
    window: Window,
    field: PeerField,
    community_log: Series,
) -> Scores:
    if not len(timeline):
        return Scores.none()
    kind, outcome = question.type, question.outcome
    start, end = timeline.start, timeline.end
    forecasters, rows = np.unique(timeline.forecaster, return_inverse=True)
    duration = (end - start).astype(float)
    stood = np.bincount(rows, duration)

    def mean_while_standing(values: Floats) -> Floats:
        return np.bincount(rows, values * duration) / stood

    log = log_scores(question, timeline.values)
    mean_log = mean_while_standing(log)
    coverage = stood / window.length
    peer = np.bincount(rows, field.peer_integral(log, start, end))
    relative = np.bincount(rows, field.relative_integral(log, start, end, community_log))
    relative[forecasters == COMMUNITY] = 0
    return Scores(
        forecaster=forecasters,
        coverage=coverage,
        error=mean_while_standing(kind.error(timeline.values, outcome)),
        log=mean_log,
        baseline=kind.baseline(mean_log, outcome) * coverage,
        peer=kind.peer_scale * peer / window.length,
        relative=relative / math.log(2) / (window.end - window.start),
        centre=mean_while_standing(kind.centre(timeline.values, outcome)),
    )


def _integrate(time: Ints, level: Floats, start: Ints, end: Ints) -> Floats:
    """The integral over each interval of a step function that is 0 before `time[0]`."""
    if not len(time):
        return np.zeros(len(start))
    cumulative = np.append(0, (level[:-1] * np.diff(time)).cumsum())

    def up_to(instants: Ints) -> Floats:
        steps = (np.searchsorted(time, instants, side="right") - 1).clip(min=0)
        return cumulative[steps] + level[steps] * (instants - time[steps]).clip(min=0)

    return up_to(end) - up_to(start)
