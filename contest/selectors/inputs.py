"""From tables to the arrays that `scoring` takes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

import scoring
from contest.models import Contest, Question, QuestionScores
from contest.models.blobs import digest, unpack
from contest.models.entrant import EXCEPTIONAL
from contest.models.forecast import NUMBER, pack_values
from contest.selectors import sql


@dataclass(frozen=True)
class Exceptions:
    """The ids of the entrants whom scoring treats differently."""

    removed: list[int]
    outsiders: list[int]
    unranked: list[int]


def exceptions(contest: Contest) -> Exceptions:
    columns = ("id", "is_active", "disqualified", "is_bot", "unranked")
    rows = sorted(contest.entrants.filter(EXCEPTIONAL).values_list(*columns, named=True))
    counted = [row for row in rows if row.is_active and not row.disqualified]
    return Exceptions(
        removed=[row.id for row in rows if row.disqualified or not row.is_active],
        outsiders=[row.id for row in counted if row.is_bot and not contest.bots_are_peers],
        unranked=[row.id for row in counted if row.unranked],
    )


def timelines(
    contest: Contest, questions: Sequence[Question]
) -> list[tuple[scoring.Question, scoring.Timeline]]:
    # Forecasts are read first: an import's entrants exist before any of their forecasts do.
    everything = [_entries(question) for question in questions]
    special = exceptions(contest)
    pairs = []
    for question, entries in zip(questions, everything, strict=True):
        spec = question.for_scoring()
        counted = entries.take(~np.isin(entries.forecaster, special.removed))
        pairs.append((spec, scoring.build_timeline(spec, counted, special.outsiders)))
    return pairs


@dataclass(frozen=True)
class StoredScores:
    """All that a leaderboard is made from. `counted` has (id, resolution, weight) for each."""

    rule: scoring.Rule
    unranked: list[int]
    counted: list[tuple[int, str, float]]
    questions: list[scoring.ScoredQuestion]
    digest: str

    @property
    def ids(self) -> list[int]:
        return [pk for pk, _, _ in self.counted]


def stored_scores(contest: Contest) -> StoredScores:
    rule, unranked = contest.rule, exceptions(contest).unranked
    stored = QuestionScores.objects.filter(question__contest=contest).defer("peers")
    # Sorted here, because the database would carry every blob through its sort.
    rows = sorted(stored, key=lambda row: row.pk)
    return StoredScores(
        rule=rule,
        unranked=unranked,
        counted=[(row.pk, row.resolution, row.weight) for row in rows],
        questions=[
            scoring.ScoredQuestion(row.weight, row.is_ranged, unpack(scoring.Scores, row.scores))
            for row in rows
        ],
        digest=digest(rule, unranked, [(row.pk, row.digest) for row in rows]),
    )


def contest_data(
    contest: Contest, questions: Sequence[Question], with_forecasts: Sequence[Question]
) -> scoring.Contest:
    """Entrants are numbered by id. Questions outside `with_forecasts` come with no entries."""
    counted = contest.entrants.filter(is_active=True, disqualified=False).order_by("id")
    entrants = {
        row[0]: scoring.Entrant(*row[1:])
        for row in counted.values_list("id", "name", "is_bot", "unranked", "group")
    }
    ids, shown = np.array(list(entrants), np.int64), set(with_forecasts)
    entries = [
        _entries(question) if question in shown else scoring.Entries.none(question.type.width)
        for question in questions
    ]
    return scoring.Contest(
        questions=[question.for_scoring() for question in questions],
        entries=[each.take(np.isin(each.forecaster, ids)) for each in entries],
        entrants=entrants,
        rule=contest.rule,
    )


def as_entries(rows: Sequence[tuple[int, int, bytes]], width: int) -> scoring.Entries:
    """From (entrant id, time, data) rows."""
    if not rows:
        return scoring.Entries.none(width)
    entrants, times, blobs = zip(*rows, strict=True)
    withdrawal = pack_values(np.full(width, np.nan))
    values = np.frombuffer(b"".join([blob or withdrawal for blob in blobs]), NUMBER)
    return scoring.Entries(np.array(entrants), np.array(times), values.reshape(-1, width))


def _entries(question: Question) -> scoring.Entries:
    query = "SELECT entrant_id, time, data FROM contest_forecast WHERE question_id = %s ORDER BY id"
    return as_entries(sql.rows(query, question.pk), question.type.width)
