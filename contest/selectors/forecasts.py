"""A person's own entry and forecasts."""

import json
from collections import defaultdict
from collections.abc import Iterable

from contest.models import Contest, Forecast, Question, User
from contest.selectors.sql import Row, among, rows
from contest.selectors.visibility import Viewer

_COLUMNS = "made.id, question_id, entrant_id, time, data, percentiles"


def own_entrant_id(viewer: Viewer, contest: Contest) -> int | None:
    if not isinstance(viewer, User):
        return None
    query = "SELECT id FROM contest_entrant WHERE user_id = %s AND contest_id = %s"
    return next((pk for (pk,) in rows(query, viewer.pk, contest.pk)), None)


def histories(viewer: Viewer, questions: Iterable[Question]) -> dict[int, list[Forecast]]:
    """The viewer's forecasts and withdrawals, oldest first, by question id."""
    found: dict[int, list[Forecast]] = defaultdict(list)
    if isinstance(viewer, User):
        # CROSS JOIN makes SQLite start from the person, not from everyone's forecasts.
        query = (
            f"SELECT {_COLUMNS} FROM contest_entrant entrant CROSS JOIN contest_forecast made"
            " WHERE user_id = %s AND entrant_id = entrant.id"
            f" AND question_id {among([question.pk for question in questions])}"
        )
        for row in sorted(rows(query, viewer.pk)):
            found[row[1]].append(_forecast(row))
    return found


def standing(viewer: Viewer, questions: Iterable[Question]) -> dict[int, Forecast]:
    """The viewer's latest forecast on each question, unless it was withdrawn, by question id.

    In separate steps: early in a rush, PostgreSQL's statistics would have a join read every row.
    """
    asked = {question.pk for question in questions}
    if not isinstance(viewer, User):
        return {}
    entries = [pk for (pk,) in rows("SELECT id FROM contest_entrant WHERE user_id = %s", viewer.pk)]
    lasts = rows(
        f"SELECT question_id, MAX(id) FROM contest_forecast WHERE entrant_id {among(entries)}"
        " GROUP BY entrant_id, question_id"
    )
    ids = [pk for question, pk in lasts if question in asked]
    latest = rows(f"SELECT {_COLUMNS} FROM contest_forecast made WHERE id {among(ids)}")
    return {each.question_id: each for each in map(_forecast, latest) if each.data}


def _forecast(row: Row) -> Forecast:
    return Forecast.from_db("default", (), (*row[:-1], row[-1] and json.loads(row[-1])))
