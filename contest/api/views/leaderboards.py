from functools import lru_cache
from typing import Annotated, Any, TypedDict

from contest.api import finding, standings
from contest.api.endpoints import Request, endpoint
from contest.api.formats import encoded
from contest.api.paging import LongPaging, Page, page, window
from contest.api.standings import ContestRule, Entry
from contest.api.views.users import Account, account
from contest.display.leaderboard import display_order
from contest.models import Contest, User
from contest.selectors import forecasts, leaderboard, track
from contest.selectors.leaderboard import Board
from scoring.overall import LEAST_QUESTIONS, PRIOR_QUESTIONS


class Leaderboard(Page):
    rule: Annotated[ContestRule, "The rule that these rows were ranked by."]
    is_pending: Annotated[bool, "Whether a change has yet to reach these rows."]
    is_analysed: Annotated[bool, "Whether rank ranges and the Skill Prediction have caught up."]
    questions: Annotated[list[int], "The ids of the questions that count."]
    my_entry: Entry | None
    results: list[Entry]


class SiteEntry(TypedDict):
    user: Account
    rank: int
    rating: float
    answered: int


class SiteLeaderboard(Page):
    rule: str
    results: list[SiteEntry]


@endpoint("GET", query=LongPaging())
def get_leaderboard(request: Request, contest: str, query: dict[str, Any]) -> Leaderboard:
    """Read a contest's leaderboard, best first.

    The aggregates and unranked entrants sit where they would have come. Those with too few
    answers come last.
    """
    found = finding.contest(request.user, contest)
    # Read first, so that a reply never says "up to date" of an older leaderboard.
    is_pending = leaderboard.is_pending(found)
    board = leaderboard.board(found)
    own = board and forecasts.own_entrant_id(request.user, found)
    shown = window(query)
    return {
        **page(request, query, len(board.standings) if board else 0),
        "rule": standings.contest_rule(board.rule if board else found.rule, found.currency),
        "is_pending": is_pending,
        "is_analysed": board is None or board.extras is not None,
        "questions": list(board.counted) if board else [],
        "my_entry": _entry(found, found.revision, board, own) if board and own else None,
        "results": _rows(found, found.revision, board, shown.start, shown.stop) if board else [],
    }


@endpoint("GET", query=LongPaging())
def get_site_leaderboard(request: Request, query: dict[str, Any]) -> SiteLeaderboard:
    """Read the ranking of accounts across public contests."""
    overall = track.overall(track.whole_site())
    shown = overall.take(window(query))
    users = User.objects.in_bulk(shown.forecaster.tolist())
    columns = (shown.forecaster, shown.rank, shown.rating, shown.answered)
    return {
        **page(request, query, len(overall)),
        "rule": f"Mean Peer score, counting {PRIOR_QUESTIONS} more questions scored 0, highest"
        f" first; at least {LEAST_QUESTIONS} answers to be ranked.",
        "results": [
            {"user": account(users[pk]), "rank": rank, "rating": rating, "answered": answered}
            for pk, rank, rating, answered in zip(*(c.tolist() for c in columns), strict=True)
            if pk in users
        ],
    }


# A `Board` is one version of the results, and the revision changes with any name.
@lru_cache(maxsize=32)
def _rows(contest: Contest, revision: int, board: Board, start: int, stop: int) -> list[Entry]:
    order, _ = display_order(board.standings, board.rule)
    return encoded(standings.entries(contest, board, order[start:stop]))


@lru_cache(maxsize=32)
def _entry(contest: Contest, revision: int, board: Board, number: int) -> Entry | None:
    return standings.entry(contest, board, number)
