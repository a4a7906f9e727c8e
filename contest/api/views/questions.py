from collections.abc import Iterable
from functools import reduce
from operator import or_
from typing import Any

from django.db.models import QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone
from rest_framework import serializers

from contest.api import finding
from contest.api.endpoints import Request, endpoint
from contest.api.errors import Refusal
from contest.api.fields import Id, Words
from contest.api.paging import Page, Paging, page, window
from contest.api.posts import Post, posts
from contest.models import Contest, Forecast, Question
from contest.selectors import lookup, visibility
from contest.selectors.visibility import Viewer

_STATUSES = [status.value for status in Question.Status if status != Question.Status.DRAFT]
_TIMES = {"published_at": "published", "open_time": "open_time", "scheduled_resolve_time": "due"}
_TIME_FILTERS = {
    f"{name}__{side}": f"{column}__{side}"
    for name, column in _TIMES.items()
    for side in ("gt", "lt")
}


class PostFilters(Paging):
    tournaments = Words(
        child=serializers.CharField(),
        required=False,
        max_length=100,
        help_text="Contests' slugs, ids or aliases. By default, the public ones and your own.",
    )
    statuses = Words(child=serializers.ChoiceField(_STATUSES), required=False)
    forecast_type = Words(
        child=serializers.CharField(),
        required=False,
        max_length=100,
        help_text="Question types. One that does not exist here matches nothing.",
    )
    forecaster_id = Id(required=False, help_text="Your own id, to keep what you have forecast.")
    not_forecaster_id = Id(required=False, help_text="Your own id, to keep what you have not.")
    include_cp_history = serializers.BooleanField(default=False)

    def get_fields(self) -> dict[str, serializers.Field]:
        times = {name: serializers.DateTimeField(required=False) for name in _TIME_FILTERS}
        return super().get_fields() | times


class PostPage(Page):
    results: list[Post]


@endpoint("GET", query=PostFilters(), refusals=[403])
def list_posts(request: Request, query: dict[str, Any]) -> PostPage:
    """List questions, newest first.

    Repeated values of a parameter mean "or". Drafts are never listed.
    """
    questions = _matching(request.user, query)
    shown = lookup.with_contests(list(questions.order_by("-published", "-pk")[window(query)]))
    # A short page says how many there are.
    is_last = len(shown) < query["limit"] and (shown or not query["offset"])
    count = query["offset"] + len(shown) if is_last else questions.count()
    results = posts(request.user, shown, with_history=query["include_cp_history"])
    return {**page(request, query, count), "results": results}


@endpoint("GET")
def get_post(request: Request, post_id: int) -> Post:
    """Read a question, with the history of its aggregates."""
    return posts(request.user, [finding.question(request.user, post_id)], with_history=True)[0]


def _matching(viewer: Viewer, query: dict[str, Any]) -> QuerySet[Question]:
    questions = Question.objects.filter(is_draft=False, contest__in=_contests(viewer, query))
    if statuses := query.get("statuses"):
        now = timezone.now()
        questions = questions.filter(
            reduce(or_, (Question.status_filter(s, now) for s in statuses))
        )
    if types := query.get("forecast_type"):
        questions = questions.filter(type_name__in=types)
    if times := {column: query[name] for name, column in _TIME_FILTERS.items() if name in query}:
        questions = questions.alias(due=Coalesce("due_time", "close_time")).filter(**times)
    for name in ("forecaster_id", "not_forecaster_id"):
        if name in query:
            if query[name] != viewer.pk:
                raise Refusal(403, {name: "You can filter only by your own id."})
            own = Forecast.objects.filter(entrant__user=query[name]).values("question")
            keep = questions.filter if name == "forecaster_id" else questions.exclude
            questions = keep(pk__in=own)
    return questions


def _contests(viewer: Viewer, query: dict[str, Any]) -> Iterable[Contest]:
    if not (names := query.get("tournaments")):
        return visibility.listed_contests(viewer)
    found = finding.contests(viewer, names)
    if unknown := [name for name in names if name not in found]:
        raise Refusal(400, {"tournaments": f"There is no contest “{unknown[0][:100]}”."})
    return list(found.values())
