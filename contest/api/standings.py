"""Rules and leaderboard rows, as replies give them."""

from collections.abc import Mapping
from typing import Annotated, TypedDict

from contest.models import Contest
from contest.selectors import leaderboard
from contest.selectors.leaderboard import Board, Person
from scoring import Rule
from scoring.arrays import Ints

# Above this, reading every name once and keeping them beats asking for some.
_FEW = 200


class ContestRule(TypedDict):
    summary: Annotated[str, "The rule in words."]
    score: Annotated[str, "`peer`, `baseline`, `relative` or `brier` (the lowest wins)."]
    timing: Annotated[str, "`average` or `spot`."]
    total: Annotated[str, "`sum` or `mean`."]
    min_answers: int
    bots_are_peers: bool
    prize_pool_cents: int
    min_payout_cents: int
    currency: str


class Forecaster(TypedDict):
    entrant: Annotated[int, "-1 is the Community Prediction, and -2 the Skill Prediction."]
    name: str
    is_bot: bool


class Entry(Forecaster):
    group: str
    rank: Annotated[int | None, "Null for the unranked, and for the aggregates."]
    place: Annotated[int, "The rank that it has, or would have had."]
    total: float | None
    answered: int
    coverage: float | None
    percentile: float | None
    brier: Annotated[float | None, "The mean, over questions that are not on a range."]
    rank_low: Annotated[int | None, "The 5th percentile of rank, with the questions resampled."]
    rank_high: Annotated[int | None, "The 95th."]
    first_share: Annotated[float | None, "The share of those resamples that it wins."]
    prize_share: float | None
    prize_cents: int


def contest_rule(rule: Rule, currency: str) -> ContestRule:
    return {
        "summary": rule.describe(),
        "score": rule.score,
        "timing": rule.timing,
        "total": rule.total,
        "min_answers": rule.min_answers,
        "bots_are_peers": rule.bots_are_peers,
        "prize_pool_cents": int(rule.prize_pool * 100),
        "min_payout_cents": int(rule.min_payout * 100),
        "currency": currency,
    }


def forecaster(people: Mapping[int, Person], number: int) -> Forecaster:
    return {"entrant": number, "name": people[number].name, "is_bot": people[number].is_bot}


def entries(contest: Contest, board: Board, rows: Ints) -> list[Entry]:
    standings, ranges = board.standings.take(rows), board.ranges
    column = {name: values.tolist() for name, values in standings.columns().items()}
    numbers = column["forecaster"]
    is_few = len(numbers) <= _FEW
    people = (
        leaderboard.people(contest, numbers) if is_few else leaderboard.everyone(contest, board)
    )
    spans = ranges.rows_of(standings.forecaster).tolist()
    return [
        {
            **forecaster(people, number),
            "group": people[number].group,
            "rank": column["rank"][row] or None,
            "place": column["place"][row],
            "total": column["total"][row],
            "answered": column["answered"][row],
            "coverage": column["coverage"][row],
            "percentile": column["percentile"][row],
            "brier": column["brier"][row],
            "rank_low": int(ranges.low[span]) if span >= 0 else None,
            "rank_high": int(ranges.high[span]) if span >= 0 else None,
            "first_share": float(ranges.first_share[span]) if span >= 0 else None,
            "prize_share": column["prize_share"][row],
            "prize_cents": column["prize_cents"][row],
        }
        for row, (number, span) in enumerate(zip(numbers, spans, strict=True))
    ]


def entry(contest: Contest, board: Board, number: int) -> Entry | None:
    rows = (board.standings.forecaster == number).nonzero()[0]
    return entries(contest, board, rows)[0] if len(rows) else None
