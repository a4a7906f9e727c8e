"""Score a whole contest at once."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from scoring.analysis import Facts, analyse
from scoring.contest import Contest
from scoring.leaderboard import Standings
from scoring.question import Question
from scoring.resampling import RankRanges
from scoring.scores import AGGREGATE_NAMES, Scores, score_question

# Told what is being done, how much of it is done, and how much there is.
Progress = Callable[[str, int, int], None]


def no_progress(task: str, done: int, total: int) -> None:
    pass


@dataclass(frozen=True, eq=False)
class Results:
    """`scores` has an item for each of `questions`, which are the scored ones only."""

    contest: Contest
    questions: Sequence[Question]
    scores: Sequence[Scores]
    standings: Standings
    ranges: RankRanges
    facts: Facts

    def name(self, forecaster: int) -> str:
        return AGGREGATE_NAMES.get(forecaster) or self.contest.entrants[forecaster].name


def score_contest(contest: Contest, progress: Progress = no_progress) -> Results:
    rule = contest.rule
    timelines = [pair for pair in contest.timelines() if pair[0].is_scored]
    scores = []
    for done, (question, timeline) in enumerate(timelines, 1):
        scores.append(score_question(question, timeline, rule.timing))
        progress("Scoring", done, len(timelines))
    progress("Resampling", 0, 1)
    findings = analyse(timelines, scores, rule, contest.unranked)
    progress("Resampling", 1, 1)
    return Results(
        contest=contest,
        questions=[question for question, _ in timelines],
        scores=[question.scores for question in findings.scored],
        standings=findings.standings,
        ranges=findings.ranges,
        facts=findings.facts,
    )
