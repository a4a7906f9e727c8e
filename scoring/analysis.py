"""What is worked out from a whole contest once its questions are scored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoring.arrays import Bools, Floats, Ints, Table
from scoring.community import chart_instants
from scoring.leaderboard import ScoredQuestion, Standings, rank_forecasters
from scoring.question import Question
from scoring.resampling import RankRanges, rank_ranges
from scoring.rule import Rule
from scoring.scores import Scores, score_skill
from scoring.skill import SkillModel, learn_skill, skill_history
from scoring.skill.pooling import review_times
from scoring.timeline import Timeline
from scoring.track_record import Record, naive_error
from scoring.types import Binary, Ranged

OTHER_RULES = (
    *((score, total) for score in ("peer", "relative", "baseline") for total in ("sum", "mean")),
    ("brier", "mean"),
)


@dataclass(frozen=True, eq=False)
class Cards(Table):
    """Scores across questions: a row per forecaster and question. `score` is the rule's."""

    forecaster: Ints
    question: Ints
    score: Floats
    peer: Floats
    error: Floats
    centre: Floats

    @classmethod
    def gather(cls, ids: Sequence[int], scores: Sequence[Scores], rule: Rule) -> "Cards":
        rows = Scores.stack([Scores.none(), *scores])
        questions = np.repeat(np.array(ids, np.int64), [len(each) for each in scores])
        return cls(
            rows.forecaster, questions, rows.named(rule.score), rows.peer, rows.error, rows.centre
        )

    def of(self, forecaster: int) -> "Cards":
        return self.take(self.forecaster == forecaster)


@dataclass(frozen=True, eq=False)
class Facts(Table):
    """What a track record needs of each scored question. `answered_by` has a bit per entrant."""

    question: Ints
    is_binary: Bools
    is_ranged: Bools
    happened: Bools
    naive_error: Floats
    forecasts: Ints
    answered_by: NDArray[np.uint8]

    @property
    def forecasters(self) -> int:
        return int(np.bitwise_count(np.bitwise_or.reduce(self.answered_by)).sum())

    def record(self, cards: Cards) -> Record:
        """The track record's input, for one forecaster's cards."""
        _, own, theirs = np.intersect1d(self.question, cards.question, return_indices=True)
        return Record(
            is_binary=self.is_binary[own],
            is_ranged=self.is_ranged[own],
            error=cards.error[theirs],
            centre=cards.centre[theirs],
            happened=self.happened[own],
            naive_error=self.naive_error[own],
        )


@dataclass(frozen=True, eq=False)
class SkillSummary:
    """The Skill Prediction for a chart: instants by lines, as `CrowdSummary`'s centres are.

    It goes on changing at scheduled reviews after the last forecast. `final` holds it whole for
    that last stretch of `time`, so a page can show the present one with no recomputation.
    """

    time: Ints
    centres: Floats
    final: Floats

    def until(self, now: int) -> "SkillSummary":
        """Without the reviews that are still to come."""
        later = min(int((self.time > now).sum()), max(len(self.final) - 1, 0))
        kept = len(self.time) - later
        return SkillSummary(
            self.time[:kept], self.centres[:kept], self.final[: len(self.final) - later]
        )

    @property
    def latest(self) -> Floats:
        return self.final[-1]


@dataclass(frozen=True, eq=False)
class OtherRanks(Table):
    """The ranked entrants, best first, with a column of `ranks` for each of `OTHER_RULES`."""

    forecaster: Ints
    ranks: Ints


@dataclass(frozen=True, eq=False)
class Findings:
    """`scored` and `standings` now include the Skill Prediction."""

    skill_model: SkillModel
    skill: Sequence[SkillSummary]
    scored: Sequence[ScoredQuestion]
    standings: Standings
    ranges: RankRanges
    facts: Facts


def analyse(
    timelines: Sequence[tuple[Question, Timeline]],
    scores: Sequence[Scores],
    rule: Rule,
    unranked: ArrayLike,
) -> Findings:
    """From each scored question's timeline and its `score_question`. Facts count them from 0."""
    model = learn_skill(timelines)
    scored, summaries = [], []
    for (question, timeline), own in zip(timelines, scores, strict=True):
        skill = skill_history(question, timeline, model)
        with_skill = Scores.stack([score_skill(question, timeline, skill, rule.timing, own), own])
        scored.append(ScoredQuestion(question.weight, question.type.ranged, with_skill))
        summaries.append(_summarise(question, timeline, skill.at))
    standings = rank_forecasters(scored, rule, unranked)
    ranges = rank_ranges(scored, standings, rule)
    return Findings(model, summaries, scored, standings, ranges, _facts(timelines))


def summarise_skill(question: Question, timeline: Timeline, model: SkillModel) -> SkillSummary:
    return _summarise(
        question, timeline, lambda at: skill_history(question, timeline, model, at).values
    )


def rank_under_other_rules(findings: Findings, rule: Rule, unranked: ArrayLike) -> OtherRanks:
    ranked = findings.standings.forecaster[findings.standings.rank > 0]
    columns = []
    for score, total in OTHER_RULES:
        other = Rule(score, rule.timing, total, rule.min_answers)
        standings = rank_forecasters(findings.scored, other, unranked)
        order = np.argsort(standings.forecaster)
        rows = order[np.searchsorted(standings.forecaster, ranked, sorter=order)]
        columns.append(standings.place[rows])
    return OtherRanks(ranked, np.column_stack(columns))


def _summarise(
    question: Question, timeline: Timeline, skill_at: Callable[[Ints], Floats]
) -> SkillSummary:
    kind, changes, reviews = (
        question.type,
        chart_instants(question, timeline),
        review_times(question),
    )
    if not len(changes):
        return SkillSummary(changes, np.empty((0, 1)), np.empty((0, kind.width)))
    instants = np.union1d(
        changes, reviews[(reviews > changes[0]) & (reviews < question.actual_close)]
    )
    values = skill_at(instants)
    centres = kind.quantile_positions(values, 0.5)[:, None] if isinstance(kind, Ranged) else values
    return SkillSummary(instants, centres, values[instants >= changes[-1]])


def _facts(timelines: Sequence[tuple[Question, Timeline]]) -> Facts:
    questions = [question for question, _ in timelines]
    sizes = np.array([len(timeline) for _, timeline in timelines], np.int64)
    forecasters = np.concatenate([sizes[:0], *(timeline.forecaster for _, timeline in timelines)])
    everyone, columns = np.unique(forecasters, return_inverse=True)
    answered = np.zeros((len(questions), len(everyone)), bool)
    answered[np.repeat(np.arange(len(questions)), sizes), columns] = True
    return Facts(
        question=np.arange(len(questions)),
        is_binary=np.array([isinstance(question.type, Binary) for question in questions], bool),
        is_ranged=np.array([question.type.ranged for question in questions], bool),
        happened=np.array([question.outcome.index == 1 for question in questions], bool),
        naive_error=np.array([naive_error(question) for question in questions], float),
        forecasts=sizes,
        answered_by=np.packbits(answered, axis=1),
    )
