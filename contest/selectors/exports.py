"""A contest's data and stored results, as the file writers take them."""

from dataclasses import replace
from io import BytesIO

import numpy as np
from django.conf import settings
from django.urls import reverse

import scoring
from contest.models import Analysis, Contest, Job, Question
from contest.models.blobs import digest, unpack
from contest.models.entrant import pseudonym
from contest.selectors import inputs, leaderboard, visibility
from scoring.analysis import Cards, Facts
from scoring.resampling import RankRanges
from scoring.results import Results, score_contest
from scoring.times import to_micros

RESULT_JOBS = (Job.Kind.SCORES, Job.Kind.LEADERBOARD, Job.Kind.ANALYSIS)


def stored_results(contest: Contest) -> Results | None:
    """All of a contest, hidden forecasts included, for the operator, who has the database anyway.

    None while its results are behind, or if it changes during the read.
    """
    questions = list(visibility.published_questions(contest))
    data = _with_reveal_times(inputs.contest_data(contest, questions, questions), questions)
    stored, analysis = inputs.stored_scores(contest), Analysis.objects.filter(pk=contest.pk).first()
    is_behind = contest.jobs.filter(kind__in=RESULT_JOBS, stale_since__isnull=False).exists()
    if is_behind or not Contest.objects.filter(pk=contest.pk, revision=contest.revision).exists():
        return None
    if analysis is None or not stored.questions:
        return score_contest(data)
    skill = unpack(scoring.Scores, analysis.skill_scores)
    cards = unpack(Cards, analysis.aggregate_cards).of(scoring.SKILL)
    specs = {question.pk: spec for question, spec in zip(questions, data.questions, strict=True)}
    return Results(
        contest=data,
        questions=[specs[pk] for pk in stored.ids],
        scores=[
            scoring.Scores.stack([skill.take(cards.question == pk), each.scores])
            for pk, each in zip(stored.ids, stored.questions, strict=True)
        ],
        standings=unpack(scoring.Standings, analysis.standings),
        ranges=unpack(RankRanges, analysis.ranges),
        facts=unpack(Facts, analysis.facts),
    )


def visible(contest: Contest, *, is_named: bool) -> scoring.Contest:
    """With only the forecasts that anyone who can see the contest may see."""
    questions = list(visibility.published_questions(contest))
    shown = [question for question in questions if visibility.forecasts_are_visible(question)]
    data = _with_reveal_times(inputs.contest_data(contest, questions, shown), questions)
    # Someone whose forecasts are all hidden must not show either, even as an empty column.
    present = {pk for each in data.entries for pk in np.unique(each.forecaster).tolist()}
    entrants = {
        pk: each if is_named else replace(each, name=pseudonym(pk))
        for pk, each in data.entrants.items()
        if pk in present
    }
    return replace(data, entrants=entrants)


def fingerprint(contest: Contest) -> str:
    """Changes whenever `visible` would."""
    questions = visibility.published_questions(contest).defer("description", "resolution_criteria")
    shown = [(q.pk, q.last_forecast) for q in questions if visibility.forecasts_are_visible(q)]
    return digest(contest.revision, shown)


def leaderboard_csv(contest: Contest) -> bytes:
    """The leaderboard as its page shows it, whole."""
    # Imported here because it loads pandas, which no page needs.
    from scoring import files

    board, stream = leaderboard.board(contest), BytesIO()
    standings = board.standings if board else scoring.rank_forecasters([], contest.rule)
    people = leaderboard.everyone(contest, board) if board else {}
    names = {number: person.name for number, person in people.items()}
    files.write_standings(standings, board.ranges if board else RankRanges.none(), names, stream)
    return stream.getvalue()


def claim_links_csv(contest: Contest) -> bytes:
    """For organisers to send out. The addresses are the ones that they uploaded."""
    from scoring import files

    unclaimed = contest.entrants.filter(is_active=True).exclude(claim_code="").order_by("pk")
    rows = list(unclaimed.values_list("pk", "claim_code", "name", "email"))
    columns = {
        "name": [row[2] for row in rows],
        "email": [row[3] for row in rows],
        "link": [settings.SITE_URL + reverse("claim", args=row[:2]) for row in rows],
    }
    files.write_table(columns, stream := BytesIO())
    return stream.getvalue()


def _with_reveal_times(data: scoring.Contest, questions: list[Question]) -> scoring.Contest:
    """Spell out a blind contest's reveal times, so that a copy of it is blind too."""
    times = [visibility.reveal_time(question) for question in questions]
    specs = [
        replace(spec, reveal_time=to_micros(time) if time else None)
        for spec, time in zip(data.questions, times, strict=True)
    ]
    return replace(data, questions=specs)
