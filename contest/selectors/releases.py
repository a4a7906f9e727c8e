"""What a release says, and what moved since the one before."""

from functools import lru_cache
from typing import NamedTuple

from contest.display.text import money, score_text
from contest.models import Contest, Release
from contest.selectors import sql


class Row(NamedTuple):
    entrant: int
    rank: int
    total: float | None
    answered: int
    prize_share: float | None
    prize_cents: int


class Contents(NamedTuple):
    """`moves` says what changed for each entrant; `dropped` are those no longer listed."""

    rows: list[Row]
    moves: dict[int, str]
    dropped: list[Row]
    question_changes: list[str]


def latest(contest: Contest) -> dict[str, object] | None:
    query = (
        "SELECT number, leaderboard_digest FROM contest_release WHERE contest_id = %s AND is_ready"
    )
    found = max(sql.rows(query, contest.pk), default=None)
    return {"number": found[0], "leaderboard_digest": found[1]} if found else None


@lru_cache(maxsize=16)
def contents(pk: int, created: object) -> Contents:
    """`created` tells apart releases that had one id in different databases."""
    release = Release.objects.defer("archive").get(pk=pk)
    rows = [Row(*row) for row in release.rows]
    earlier = Release.objects.filter(contest=release.contest_id, number=release.number - 1)
    previous = earlier.defer("archive").first()
    if previous is None:
        return Contents(rows, {}, [], [])
    before = {row[0]: Row(*row) for row in previous.rows}
    moves = {row.entrant: _move(before.pop(row.entrant, None), row, previous) for row in rows}
    was = {pk: outcome for pk, _, outcome, _ in previous.questions}
    changes = [
        f"“{title}” was {was.get(pk) or 'unresolved'}, and is now {outcome or 'unresolved'}."
        for pk, title, outcome, _ in release.questions
        if was.get(pk, "") != outcome
    ]
    if previous.rule != release.rule:
        changes.append(f"The rule was: {previous.rule}")
    return Contents(rows, {k: v for k, v in moves.items() if v}, list(before.values()), changes)


def _move(before: Row | None, after: Row, previous: Release) -> str:
    if before is None:
        return "New"
    changes = []
    if before.rank != after.rank:
        changes.append(f"rank {before.rank:,}" if before.rank else "unranked")
    if abs((before.total or 0) - (after.total or 0)) > 1e-6:
        changes.append(f"total {score_text(before.total or 0, previous.score)}")
    if before.prize_cents != after.prize_cents:
        changes.append(f"prize {money(before.prize_cents, previous.currency)}")
    return f"Was {', '.join(changes)}" if changes else ""
