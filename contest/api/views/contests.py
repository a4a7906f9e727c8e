from datetime import datetime
from typing import Annotated, Any, TypedDict

from contest.api import finding
from contest.api.endpoints import Request, endpoint
from contest.api.paging import Page, Paging, page, window
from contest.api.standings import ContestRule, contest_rule
from contest.models import Contest
from contest.selectors import visibility


class ContestSummary(TypedDict):
    id: int
    slug: str
    aliases: list[str]
    name: str
    description: Annotated[str, "Markdown."]
    visibility: Annotated[str, "`public`, `unlisted` or `private`."]
    time_zone: str
    blind: bool
    reveal_time: Annotated[datetime | None, "If blind and null, as each question closes."]
    rule: ContestRule


class ContestDetail(ContestSummary):
    my_role: Annotated[str, "`visitor`, `member` or `organiser`."]


class ContestPage(Page):
    results: list[ContestSummary]


@endpoint("GET", query=Paging())
def list_contests(request: Request, query: dict[str, Any]) -> ContestPage:
    """List the public contests and your own, newest first."""
    contests = visibility.listed_contests(request.user)
    shown = contests.order_by("-pk").prefetch_related("aliases")[window(query)]
    return {**page(request, query, contests.count()), "results": [_summary(c) for c in shown]}


@endpoint("GET")
def get_contest(request: Request, contest: str) -> ContestDetail:
    """Read a contest and its rule."""
    found = finding.contest(request.user, contest)
    return {**_summary(found), "my_role": visibility.role(request.user, found).name.lower()}


def _summary(contest: Contest) -> ContestSummary:
    return {
        "id": contest.pk,
        "slug": contest.slug,
        "aliases": sorted(alias.name for alias in contest.aliases.all()),
        "name": contest.title,
        "description": contest.description,
        "visibility": contest.visibility,
        "time_zone": contest.time_zone,
        "blind": contest.blind,
        "reveal_time": contest.reveal_time,
        "rule": contest_rule(contest.rule, contest.currency),
    }
