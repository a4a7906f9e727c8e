"""An entrant's personal report."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from contest.display import leaderboard as display
from contest.display.report import Report
from contest.models import Contest
from contest.selectors import forecasts, leaderboard
from contest.selectors.leaderboard import Board
from contest.web.access import Request, UserRequest, in_contest
from contest.web.pages import paged
from scoring import COMMUNITY

_MOST_RIVALS = 3
_LINES_PER_PAGE = 100


@in_contest(signed_in=True)
def own_report(request: UserRequest, contest: Contest) -> HttpResponse:
    entrant, board = forecasts.own_entrant_id(request.user, contest), leaderboard.board(contest)
    if entrant and board and board.standings.of(entrant) is not None:
        return redirect("report", contest.slug, entrant)
    return render(request, "no_report.html")


@in_contest()
@leaderboard.consistently
def report(request: Request, contest: Contest, entrant_id: int) -> HttpResponse:
    board = leaderboard.board(contest)
    row = board.standings.of(entrant_id) if board else None
    if board is None or row is None:
        raise Http404
    entrant = get_object_or_404(contest.entrants, pk=entrant_id)
    rivals, unknown = _rivals(request, board)
    winners = board.standings.forecaster[board.standings.rank == 1][:1].tolist()
    numbers = list(dict.fromkeys([entrant_id, *winners, *rivals, COMMUNITY]))
    people = leaderboard.people(contest, numbers)
    fields = ("contest", "title", "categories", "type_name", "type_settings", "unit")
    questions = [each for each in contest.questions.only(*fields) if each.pk in board.counted]
    results = Report(
        questions,
        [board.counted[question.pk] for question in questions],
        leaderboard.cards([(board, number) for number in numbers]),
        board.rule,
    )
    page = paged(request, range(len(questions)), _LINES_PER_PAGE)
    context = {
        "entrant": entrant,
        "board": board,
        "is_pending": leaderboard.is_pending(contest),
        "standing": display.rows(
            board.standings.take(slice(row, row + 1)),
            board.ranges,
            people,
            board.rule,
            contest.currency,
        )[0],
        "columns": [(people[number].name, number in winners) for number in numbers],
        "rivals": [people[number].name for number in rivals if number != entrant_id],
        "unknown": unknown,
        "duels": [(people[n].name, results.duel(i)) for i, n in enumerate(numbers) if i],
        "report": results,
        "page": page,
        "lines": results.lines(list(page)),
    }
    return render(request, "report.html", context)


def _rivals(request: Request, board: Board) -> tuple[list[int], list[str]]:
    """The ids of the entrants named in the query, and the names that match nobody with a score."""
    names = [name.strip() for name in request.GET.getlist("with") if name.strip()][-_MOST_RIVALS:]
    if not names:
        return [], []
    everyone = leaderboard.everyone(request.contest, board)
    scored = set(board.standings.forecaster.tolist())
    ids = {p.name.casefold(): number for number, p in everyone.items() if number in scored}
    found = [ids[name.casefold()] for name in names if name.casefold() in ids]
    return found, [name for name in names if name.casefold() not in ids]
