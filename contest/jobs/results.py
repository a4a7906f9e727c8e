"""Computing each result. A function here reads and computes, then returns the step that stores."""

from collections.abc import Callable
from dataclasses import asdict, replace

import numpy as np

import scoring
from contest.models import (
    Analysis,
    Contest,
    Crowd,
    Job,
    Leaderboard,
    Question,
    QuestionScores,
    Scorecard,
    SkillLine,
)
from contest.models.blobs import digest, pack, unpack
from contest.models.results import ENTRANTS_PER_SCORECARD
from contest.selectors import inputs
from contest.services import bulk, staleness
from scoring.analysis import Cards, analyse, rank_under_other_rules, summarise_skill
from scoring.overall import PeerTotals
from scoring.scores import peer_field
from scoring.skill import SkillModel

Store = Callable[[], object]

_SCORECARD = {"contest_id": "int8", "batch": "int8", "digest": "varchar", "cards": "bytea"}


def crowd(question_id: int) -> Store:
    question = Question.objects.select_related("contest").get(pk=question_id)
    [(spec, timeline)] = inputs.timelines(question.contest, [question])
    summary = scoring.summarise_crowd(spec, timeline)
    skill = b""
    if not spec.is_scored:
        skill = pack(summarise_skill(spec, timeline, _skill_model(question.contest_id)))
    counts = len(np.unique(timeline.forecaster)), len(timeline)
    return Crowd(
        question_id=question_id,
        digest=digest(pack(summary), skill, counts),
        forecasters=counts[0],
        forecasts=counts[1],
        headline="" if np.isnan(summary.latest[0]) else spec.type.describe(summary.latest),
        summary=pack(summary),
        skill=skill,
    ).save


def scores(question_id: int) -> Store:
    question = Question.objects.select_related("contest").get(pk=question_id)
    contest, row = question.contest, None
    if question.for_scoring().is_scored:
        [(spec, timeline)] = inputs.timelines(contest, [question])
        blob = pack(scoring.score_question(spec, timeline, contest.timing))
        row = QuestionScores(
            question_id=question_id,
            digest=digest(blob, spec.resolution, spec.weight),
            resolution=spec.resolution,
            weight=spec.weight,
            is_ranged=spec.type.ranged,
            scores=blob,
            peers=pack(peer_field(spec, timeline, contest.timing)),
        )

    def store() -> None:
        if row:
            row.save()
        elif not QuestionScores.objects.filter(pk=question_id).delete()[0]:
            return
        staleness.rerank(contest)

    return store


def leaderboard(contest_id: int) -> Store:
    contest = Contest.objects.get(pk=contest_id)
    stored = inputs.stored_scores(contest)
    standings = scoring.rank_forecasters(stored.questions, stored.rule, stored.unranked)
    cards = Cards.gather(stored.ids, [each.scores for each in stored.questions], stored.rule)
    row = Leaderboard(
        contest_id=contest_id,
        digest=stored.digest,
        rule=asdict(stored.rule),
        counted=stored.counted,
        standings=pack(standings),
        peer_totals=pack(PeerTotals.of(cards, stored.unranked)),
    )
    batches = cards.forecaster // ENTRANTS_PER_SCORECARD
    order = np.argsort(batches, kind="stable")
    scorecards = [
        (contest_id, int(batches[rows[0]]), stored.digest, pack(cards.take(rows)))
        for rows in np.split(order, np.flatnonzero(np.diff(batches[order])) + 1)
        if len(rows)
    ]

    def store() -> None:
        row.save()
        Scorecard.objects.filter(contest=contest).delete()
        bulk.insert("contest_scorecard", _SCORECARD, scorecards)
        staleness.request(Job.Kind.ANALYSIS, [contest_id], contest_id)

    return store


def analysis(contest_id: int) -> Store:
    contest = Contest.objects.get(pk=contest_id)
    stored = inputs.stored_scores(contest)
    by_id = {q.pk: q for q in contest.questions.defer("description", "resolution_criteria")}
    if any(pk not in by_id or by_id[pk].resolution != said for pk, said, _ in stored.counted):
        # A resolution has changed since. Its scores will bring this job round again.
        return lambda: None
    timelines = inputs.timelines(contest, [by_id[pk] for pk in stored.ids])
    findings = analyse(
        timelines, [each.scores for each in stored.questions], stored.rule, stored.unranked
    )
    aggregates = [q.scores.take(q.scores.forecaster < 0) for q in findings.scored]
    everything = scoring.Scores.stack([scoring.Scores.none(), *aggregates])
    blobs = {
        "skill_model": pack(findings.skill_model),
        "skill_scores": pack(everything.take(everything.forecaster == scoring.SKILL)),
        "aggregate_cards": pack(Cards.gather(stored.ids, aggregates, stored.rule)),
        "standings": pack(findings.standings),
        "ranges": pack(findings.ranges),
        "other_ranks": pack(rank_under_other_rules(findings, stored.rule, stored.unranked)),
        "facts": pack(replace(findings.facts, question=np.array(stored.ids, np.int64))),
    }
    row = Analysis(
        contest_id=contest_id,
        digest=digest(stored.digest, *blobs.values()),
        leaderboard_digest=stored.digest,
        **blobs,
    )
    lines = [
        SkillLine(question_id=pk, digest=digest(blob), skill=blob)
        for pk, blob in zip(stored.ids, map(pack, findings.skill), strict=True)
    ]

    def store() -> None:
        row.save()
        SkillLine.objects.filter(question__contest=contest).delete()
        SkillLine.objects.bulk_create(lines, batch_size=200)
        unresolved = contest.questions.filter(resolution="", last_forecast__isnull=False)
        staleness.request(Job.Kind.CROWD, unresolved.values_list("pk", flat=True), contest_id)

    return store


def _skill_model(contest_id: int) -> SkillModel:
    for blob in Analysis.objects.filter(pk=contest_id).values_list("skill_model", flat=True):
        return unpack(SkillModel, blob)
    return SkillModel.prior()
