"""A person's own entry and forecasts."""

import json
from collections import defaultdict
from collections.abc import Iterable

from contest.models import Contest, Forecast, Question, User
from contest.selectors.sql import among, rows
from contest.selectors.visibility import Viewer


def own_entrant_id(viewer: Viewer, contest: Contest) -> int | None:
    if not isinstance(viewer, User):
        return None
    query = "SELECT id FROM contest_entrant WHERE user_id = %s AND contest_id = %s"
    return next((pk for (pk,) in rows(query, viewer.pk, contest.pk)), None)


def histories(viewer: Viewer, questions: Iterable[Question]) -> dict[int, list[Forecast]]:
    """The viewer's forecasts and withdrawals, oldest first, by question id."""
    found: dict[int, list[Forecast]] = defaultdict(list)
    for forecast in _forecasts(viewer, f"SELECT made.id {_own(questions)}"):
        found[forecast.question_id].append(forecast)
    return found


def standing(viewer: Viewer, questions: Iterable[Question]) -> dict[int, Forecast]:
    """The viewer's latest forecast on each question, unless it was withdrawn, by question id."""
    latest = _forecasts(viewer, f"SELECT MAX(made.id) {_own(questions)} GROUP BY question_id")
    return {each.question_id: each for each in latest if each.data}


def _own(questions: Iterable[Question]) -> str:
    # CROSS JOIN makes SQLite start from the person, not from everyone's forecasts on a question.
    return (
        "FROM contest_entrant entrant CROSS JOIN contest_forecast made WHERE user_id = %s"
        f" AND entrant_id = entrant.id AND question_id {among([each.pk for each in questions])}"
    )


def _forecasts(viewer: Viewer, ids: str) -> list[Forecast]:
    if not isinstance(viewer, User):
        return []
    columns = "id, question_id, entrant_id, time, data, percentiles"
    found = rows(
        f"SELECT {columns} FROM contest_forecast WHERE id IN ({ids}) ORDER BY id", viewer.pk
    )
    return [
        Forecast.from_db("default", (), (*row[:-1], row[-1] and json.loads(row[-1])))
        for row in found
    ]
