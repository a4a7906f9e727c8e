"""A contest's leaderboard, the same under other rules, and the site's."""

from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from django.core.paginator import Page
from django.http import HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils.safestring import SafeString

from contest.display import leaderboard as display
from contest.display.rules import SCORE_MEANINGS
from contest.models import Contest, User
from contest.selectors import forecasts, leaderboard, releases, track, visibility
from contest.selectors.leaderboard import Board
from contest.web.access import Request, in_contest
from contest.web.pages import PAGE_SIZE, Live, paged
from scoring.analysis import OTHER_RULES
from scoring.overall import LEAST_QUESTIONS, PRIOR_QUESTIONS

_MOVERS = 15
_LISTED_QUESTIONS = 200


class Table:
    """One page of a leaderboard. Its parts are worked out only when no drawn copy is at hand."""

    def __init__(self, request: Request, board: Board, you: int | None) -> None:
        self.contest, self.board, self.standings = request.contest, board, board.standings
        self.search = request.GET.get("q", "").strip()
        self.own_row = None if you is None else self.standings.of(you)
        self.you = None if self.own_row is None else you
        order, places = display.display_order(self.standings, board.rule)
        self.own_page = None
        if self.own_row is not None:
            self.own_page = int(places[order == self.own_row][0]) // PAGE_SIZE + 1
        if self.search:
            order = order[
                np.isin(order, leaderboard.rows_matching(self.contest, board, self.search))
            ]
            places = np.arange(len(order))
        self.page: Page = paged(request, range(places[-1] + 1 if len(places) else 0))
        self.shown = order[places // PAGE_SIZE == self.page.number - 1]
        self.version = (self.contest.pk, self.contest.revision, board.version)
        self.highlight = self.you if self.own_row in self.shown else None

    def rows(self) -> SafeString:
        return display.rows_html(
            self._rows(self.shown),
            has_prizes=bool(self.board.rule.prize_pool),
            report_url=reverse("report", args=[self.contest.slug, 0]).removesuffix("0/"),
            you=self.highlight,
        )

    def own(self) -> display.Row | None:
        return None if self.own_row is None else self._rows(np.array([self.own_row]))[0]

    def aggregates(self) -> list[display.Row]:
        return self._rows(np.flatnonzero(self.standings.forecaster < 0))

    @cached_property
    def groups(self) -> list[display.Group]:
        return _groups(self.contest, self.contest.revision, self.board)

    def histogram(self) -> SafeString | None:
        return display.totals_histogram(self.standings, self.board.rule, self.groups, self.you)

    def questions(self) -> dict[str, Any]:
        """Which count, and which do not yet, so that none is dropped silently."""
        published = visibility.published_questions(self.contest)
        rows = list(published.values_list("pk", "title", "resolution"))
        counted = [row for row in rows if row[0] in self.board.counted]
        left_out = [row for row in rows if row[0] not in self.board.counted]
        return {
            "counted": counted[:_LISTED_QUESTIONS],
            "left_out": left_out[:_LISTED_QUESTIONS],
            "total": len(rows),
            "is_cut": max(len(counted), len(left_out)) > _LISTED_QUESTIONS,
        }

    def _rows(self, rows: np.ndarray) -> list[display.Row]:
        standings, ranges = self.standings.take(rows), self.board.ranges
        people = leaderboard.people(self.contest, standings.forecaster.tolist())
        return display.rows(standings, ranges, people, self.board.rule, self.contest.currency)


@lru_cache(maxsize=32)
def _groups(contest: Contest, revision: int, board: Board) -> list[display.Group]:
    return display.groups(board.standings, leaderboard.everyone(contest, board))


@in_contest()
def contest_leaderboard(request: Request, contest: Contest) -> HttpResponse:
    # Read first, so that a page never says "up to date" of an older leaderboard.
    is_pending = leaderboard.is_pending(contest)
    board = leaderboard.board(contest)
    release = releases.latest(contest)
    live = Live(request, contest.revision, board and board.version, is_pending, release)
    if live.is_current:
        return live.no_change()

    context = {
        "live": live,
        "is_pending": is_pending,
        "board": board,
        "release": release,
        "meaning": SCORE_MEANINGS[contest.score],
        "table": board and Table(request, board, forecasts.own_entrant_id(request.user, contest)),
    }
    return render(request, "leaderboard.html", context)


@in_contest()
def other_rules(request: Request, contest: Contest) -> HttpResponse:
    board = leaderboard.board(contest)
    live = Live(request, contest.revision, board and board.version)
    if live.is_current:
        return live.no_change()
    context: dict[str, Any] = {"live": live, "board": board}
    if board and board.extras and board.ranked:
        other = board.extras.other_ranks
        official = OTHER_RULES.index((board.rule.score, board.rule.total))
        names = [f"{score}-{total}" for score, total in OTHER_RULES]
        by = names.index(request.GET["by"]) if request.GET.get("by") in names else official
        page = paged(request, range(len(other)))
        shown = np.argsort(other.ranks[:, by], kind="stable")[
            page.start_index() - 1 : page.end_index()
        ]
        spread = np.abs(other.ranks - other.ranks[:, [official]])
        moved = spread.max(axis=1) if by == official else spread[:, by]
        movers = [row for row in np.argsort(-moved, kind="stable")[:_MOVERS] if moved[row]]
        people = leaderboard.people(contest, other.forecaster[[*shown, *movers]].tolist())

        def lines(rows: Any) -> list[tuple[int, str, list[str]]]:
            pairs = zip(other.forecaster[rows].tolist(), other.ranks[rows].tolist(), strict=True)
            return [(n, people[n].name, [f"{rank:,}" for rank in ranks]) for n, ranks in pairs]

        context |= {
            "columns": list(zip(names, OTHER_RULES, strict=True)),
            "official": official,
            "by": by,
            "page": page,
            "rows": lines(shown),
            "movers": lines(movers),
        }
    return render(request, "other_rules.html", context)


def site_leaderboard(request: Request) -> HttpResponse:
    overall = track.overall(track.whole_site())
    page = paged(request, range(len(overall)))
    shown = overall.take(slice(max(page.start_index() - 1, 0), page.end_index()))
    users = User.objects.in_bulk(shown.forecaster.tolist())
    columns = (column.tolist() for column in shown.columns().values())
    context = {
        "page": page,
        "rows": [(users[pk], *rest) for pk, *rest in zip(*columns, strict=True) if pk in users],
        "least": LEAST_QUESTIONS,
        "prior": PRIOR_QUESTIONS,
    }
    return render(request, "site_leaderboard.html", context)
