"""Final results, and downloads."""

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from contest.display.text import DASH, money, score_text
from contest.models import Contest, Release
from contest.models.entrant import pseudonym
from contest.selectors import exports, forecasts, leaderboard, releases
from contest.selectors.visibility import Role
from contest.services import releases as release_services
from contest.web.access import Request, in_contest
from contest.web.pages import Live, attachment, paged


@in_contest()
def results(request: Request, contest: Contest) -> HttpResponse:
    made = list(contest.releases.defer("rows", "archive", "questions"))
    live = Live(request, [release.is_ready for release in made])
    if live.is_current:
        return live.no_change()
    entrant = forecasts.own_entrant_id(request.user, contest)
    context = {"releases": made, "live": live, "pseudonym": entrant and pseudonym(entrant)}
    return render(request, "results.html", context)


@in_contest()
def release(request: Request, contest: Contest, number: int) -> HttpResponse:
    shown = _release(contest, number, "rows", "archive")
    rows, moves, dropped, changes = releases.contents(shown.pk, shown.created)
    only_moves = "moved" in request.GET
    page = paged(request, [row for row in rows if row.entrant in moves] if only_moves else rows)
    people = leaderboard.people(contest, [row.entrant for row in (*page, *dropped[:50])])
    lines = [
        {
            "rank": f"{row.rank:,}" if row.rank else DASH,
            "name": people[row.entrant].name,
            "total": DASH if row.total is None else score_text(row.total, shown.score),
            "answered": row.answered,
            "share": DASH if row.prize_share is None else f"{row.prize_share:.2%}",
            "prize": money(row.prize_cents, shown.currency) if row.prize_cents else DASH,
            "move": moves.get(row.entrant, ""),
        }
        for row in page
    ]
    context = {
        "release": shown,
        "page": page,
        "lines": lines,
        "moved": len(moves),
        "only_moves": only_moves,
        "has_prizes": any(row.prize_cents for row in rows[:100]),
        "changes": changes,
        "dropped": [people[row.entrant].name for row in dropped[:50]],
        "newer": contest.releases.filter(number__gt=number, is_ready=True)
        .only("number", "contest")
        .first(),
    }
    return render(request, "release.html", context)


@in_contest()
def release_bundle(request: Request, contest: Contest, number: int) -> HttpResponse:
    archive = _release(contest, number, "rows").archive
    return attachment(bytes(archive), f"{contest.slug}-release-{number}.zip")


@in_contest()
def bundle(request: Request, contest: Contest) -> HttpResponse:
    """The contest as it stands. The worker builds it; until then this page waits."""
    is_named = "named" in request.GET and request.role == Role.ORGANISER
    archive = release_services.current_bundle(contest, is_named=is_named)
    if archive and "seen" not in request.GET:
        return attachment(archive, f"{contest.slug}.zip")
    live = Live(request, bool(archive))
    if live.is_current:
        return live.no_change()
    context = {"live": live, "is_ready": bool(archive)}
    return render(request, "bundle.html", context, status=200 if archive else 202)


@in_contest()
def leaderboard_file(request: Request, contest: Contest) -> HttpResponse:
    return attachment(exports.leaderboard_csv(contest), f"{contest.slug}-leaderboard.csv")


def _release(contest: Contest, number: int, *deferred: str) -> Release:
    return get_object_or_404(contest.releases.defer(*deferred), number=number, is_ready=True)
