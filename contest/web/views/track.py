"""Track records: a contest's, the site's, an entrant's and, on their profile, a person's."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render

from contest.display import leaderboard as display
from contest.display.track import Part, parts
from contest.models import Contest, Entrant, User
from contest.selectors import leaderboard, track, visibility
from contest.web.access import Request, in_contest
from contest.web.pages import Live
from scoring import AGGREGATE_NAMES, COMMUNITY, SKILL
from scoring.evidence import Evidence


class Panel:
    """A track record, worked out only when no drawn copy is at hand."""

    def __init__(
        self,
        request: Request,
        scope: track.Scope,
        person: tuple[str, Mapping[int, int]] | None = None,
    ) -> None:
        self.scope, self.person = scope, person
        self.categories = list(track.categories(scope))
        self.chosen = [name for name in self.categories if name in request.GET.getlist("category")]
        self.of_skill = request.GET.get("of") == "skill"
        self.name = person[0] if person else AGGREGATE_NAMES[SKILL if self.of_skill else COMMUNITY]
        self.version = (scope.version, self.chosen, self.name, person)

    @cached_property
    def evidence(self) -> Evidence | None:
        return track.evidence(self.scope, self.chosen, self.person)

    def parts(self) -> list[Part]:
        return parts(self.name, self.evidence.records) if self.evidence else []


def _page(request: Request, template: str, panel: Panel, **context: Any) -> HttpResponse:
    live = Live(request, panel.scope.version)
    if live.is_current:
        return live.no_change()
    return render(request, template, {"panel": panel, "live": live, **context})


def site_track_record(request: Request) -> HttpResponse:
    return _page(request, "site_track_record.html", Panel(request, track.whole_site()))


@in_contest()
def contest_track_record(request: Request, contest: Contest) -> HttpResponse:
    return _page(request, "track_record.html", Panel(request, track.Scope([contest])))


@in_contest()
@leaderboard.consistently
def entrant_track_record(request: Request, contest: Contest, entrant_id: int) -> HttpResponse:
    scope = track.Scope([contest])
    if not scope.boards or scope.boards[contest.pk].standings.of(entrant_id) is None:
        raise Http404
    entrant = get_object_or_404(contest.entrants, pk=entrant_id)
    panel = Panel(request, scope, (entrant.name, {contest.pk: entrant.pk}))
    return _page(request, "track_record.html", panel, entrant=entrant)


@leaderboard.consistently
def profile(request: Request, user_id: int) -> HttpResponse:
    person = get_object_or_404(User.objects.select_related("owner"), pk=user_id, is_active=True)
    entries = person.entries.filter(contest__in=visibility.public_contests()).select_related(
        "contest"
    )
    boards = leaderboard.boards(entry.contest for entry in entries)
    results: list[tuple[Entrant, display.Row, int]] = []
    for entry in entries:
        board = boards.get(entry.contest_id)
        if board and (row := board.standings.of(entry.pk)) is not None:
            standing = board.standings.take(slice(row, row + 1))
            [line] = display.rows(standing, board.ranges, {entry.pk: entry}, board.rule)
            results.append((entry, line, board.ranked))
    # Otherwise, counting through the ids would list the members of private contests.
    if not results and request.user != person and request.user != person.owner:
        raise Http404
    scope = track.Scope([entry.contest for entry, _, _ in results])
    own = {entry.contest_id: entry.pk for entry, _, _ in results}
    name = f"{person.username} " if person.username in AGGREGATE_NAMES.values() else person.username
    return _page(
        request, "profile.html", Panel(request, scope, (name, own)), person=person, results=results
    )
