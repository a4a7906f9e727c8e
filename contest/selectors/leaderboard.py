"""A contest's stored results. Only resolved questions are in them, so none of it is hidden."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache, wraps
from typing import NamedTuple, ParamSpec, TypeVar

import numpy as np

from contest.models import Analysis, Contest, Entrant, Job, Leaderboard, Scorecard
from contest.models.blobs import unpack
from contest.models.results import ENTRANTS_PER_SCORECARD
from contest.selectors import sql
from scoring import AGGREGATE_NAMES, Rule, Standings
from scoring.analysis import Cards, Facts, OtherRanks
from scoring.overall import PeerTotals
from scoring.resampling import RankRanges

P = ParamSpec("P")
T = TypeVar("T")


class Superseded(Exception):
    pass


@dataclass(frozen=True)
class Extras:
    aggregate_cards: Cards
    ranges: RankRanges
    other_ranks: OtherRanks
    facts: Facts


@dataclass(frozen=True, eq=False)
class Board:
    """One version of a leaderboard. `extras` is None until the analysis has caught up with it."""

    contest_id: int
    digest: str
    # Changes with `extras` too.
    version: str
    rule: Rule
    # By question id: the resolution and the weight that were counted.
    counted: dict[int, tuple[str, float]]
    standings: Standings
    peer_totals: PeerTotals
    extras: Extras | None

    @property
    def ranges(self) -> RankRanges:
        return self.extras.ranges if self.extras else RankRanges.none()

    @property
    def ranked(self) -> int:
        return int(np.count_nonzero(self.standings.rank))


class Person(NamedTuple):
    name: str
    is_bot: bool = False
    group: str = ""
    user_id: int | None = None


# The last version that this process read of each contest's leaderboard.
_latest: dict[int, Board] = {}


def boards(contests: Iterable[Contest]) -> dict[int, Board]:
    """By contest id, for those with something scored."""
    query = (
        "SELECT board.contest_id, board.digest, analysis.digest FROM contest_leaderboard board"
        " LEFT JOIN contest_analysis analysis ON analysis.contest_id = board.contest_id"
        " AND analysis.leaderboard_digest = board.digest"
        f" WHERE board.contest_id {sql.among([contest.pk for contest in contests])} ORDER BY 1"
    )
    current = {pk: analysis or digest for pk, digest, analysis in sql.rows(query)}
    if behind := [pk for pk in current if pk not in _latest or _latest[pk].version != current[pk]]:
        analyses = Analysis.objects.defer("skill_model", "skill_scores").in_bulk(behind)
        for row in Leaderboard.objects.filter(pk__in=behind):
            _latest[row.pk] = _unpack(row, analyses.get(row.pk))
    return {pk: found for pk in current if (found := _latest.get(pk)) and found.counted}


def board(contest: Contest) -> Board | None:
    return boards([contest]).get(contest.pk)


def cards(wanted: Sequence[tuple[Board, int]]) -> list[Cards]:
    """The scores behind each (leaderboard, forecaster). They always add up to its total.

    Raises `Superseded` if one of the leaderboards has just been replaced.
    """
    stored = [
        (found, number)
        for found, number in wanted
        if found.standings.of(number) is not None and not (number < 0 and found.extras)
    ]
    rows = Scorecard.objects.filter(
        contest__in={found.contest_id for found, _ in stored},
        batch__in={number // ENTRANTS_PER_SCORECARD for _, number in stored},
    )
    blobs = {row[:3]: row[3] for row in rows.values_list("contest", "digest", "batch", "cards")}

    def of(found: Board, number: int) -> Cards:
        if number < 0 and found.extras:
            return found.extras.aggregate_cards.of(number)
        if found.standings.of(number) is None:
            return Cards.gather([], [], found.rule)
        key = (found.contest_id, found.digest, number // ENTRANTS_PER_SCORECARD)
        if key not in blobs:
            raise Superseded
        return unpack(Cards, blobs[key]).of(number)

    return [of(found, number) for found, number in wanted]


def consistently(read: Callable[P, T]) -> Callable[P, T]:
    """Run a function that reads a leaderboard and its cards again, until the two agree."""

    @wraps(read)
    def retrying(*args: P.args, **kwargs: P.kwargs) -> T:
        for _ in range(5):
            with suppress(Superseded):
                return read(*args, **kwargs)
        return read(*args, **kwargs)

    return retrying


def is_pending(contest: Contest) -> bool:
    """Whether a change to the scores has yet to reach the leaderboard."""
    query = "SELECT 1 FROM contest_job WHERE contest_id = %s AND stale_since IS NOT NULL"
    query += " AND kind IN (%s, %s) LIMIT 1"
    return bool(sql.rows(query, contest.pk, Job.Kind.SCORES.value, Job.Kind.LEADERBOARD.value))


def settled_digest(contest: Contest) -> str | None:
    """The leaderboard's digest, which is empty if nothing is scored. None while it is pending."""
    if is_pending(contest):
        return None
    found = board(contest)
    return found.digest if found else ""


def people(contest: Contest, forecasters: Iterable[int] | None = None) -> dict[int, Person]:
    """Who each forecaster number is, aggregates included. By default, everyone."""
    entrants = (
        contest.entrants.all()
        if forecasters is None
        else Entrant.objects.filter(id__in=forecasters)
    )
    rows = entrants.values_list("id", "name", "is_bot", "group", "user_id")
    return {number: Person(name) for number, name in AGGREGATE_NAMES.items()} | {
        row[0]: Person(*row[1:]) for row in rows
    }


def everyone(contest: Contest, found: Board) -> dict[int, Person]:
    """`people` for a whole leaderboard, remembered until it or the contest changes."""
    return _everyone(contest, contest.revision, found.digest)


def rows_matching(contest: Contest, found: Board, text: str) -> np.ndarray:
    """The rows whose name contains `text`. SQLite would ignore case in ASCII only."""
    wanted = text.casefold()
    numbers = [
        n for n, person in everyone(contest, found).items() if wanted in person.name.casefold()
    ]
    return np.flatnonzero(np.isin(found.standings.forecaster, numbers))


@lru_cache(maxsize=8)
def _everyone(contest: Contest, revision: int, digest: str) -> dict[int, Person]:
    return people(contest)


def _unpack(row: Leaderboard, analysis: Analysis | None) -> Board:
    standings, extras, version = row.standings, None, row.digest
    if analysis and analysis.leaderboard_digest == row.digest:
        version = analysis.digest
        standings = analysis.standings
        extras = Extras(
            unpack(Cards, analysis.aggregate_cards),
            unpack(RankRanges, analysis.ranges),
            unpack(OtherRanks, analysis.other_ranks),
            unpack(Facts, analysis.facts),
        )
    money = {name: Decimal(row.rule[name]) for name in ("prize_pool", "min_payout")}
    return Board(
        contest_id=row.pk,
        digest=row.digest,
        version=version,
        rule=Rule(**row.rule | money),
        counted={pk: (resolution, weight) for pk, resolution, weight in row.counted},
        standings=unpack(Standings, standings),
        peer_totals=unpack(PeerTotals, row.peer_totals),
        extras=extras,
    )
