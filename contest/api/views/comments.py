from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, TypedDict

from django.db.models import QuerySet
from rest_framework import serializers
from rest_framework.exceptions import NotFound

from contest.api import finding
from contest.api.endpoints import Request, UserRequest, endpoint
from contest.api.fields import Id
from contest.api.paging import Page, Paging, page, window
from contest.api.rates import CommentRate, RequestRate
from contest.api.values import forecast_values, seconds
from contest.api.views.users import Account, account
from contest.models import Comment, Question
from contest.models.comment import MAX_COMMENT_LENGTH
from contest.selectors import visibility
from contest.selectors.visibility import Viewer
from contest.services import comments


class NewComment(serializers.Serializer):
    on_post = Id()
    text = serializers.CharField(
        max_length=MAX_COMMENT_LENGTH, trim_whitespace=False, help_text="Markdown."
    )
    is_private = serializers.BooleanField(
        allow_null=True, default=None, help_text="By default, a bot's is and a person's is not."
    )
    included_forecast = serializers.BooleanField(
        allow_null=True, default=True, help_text="Attach your standing forecast."
    )


class CommentFilters(Paging):
    post = Id()


class AttachedForecast(TypedDict):
    start_time: float
    forecast_values: list[float]
    summary: Annotated[str, "In a few words."]


class PostComment(TypedDict):
    id: int
    on_post: int
    author: Account
    created_at: datetime
    text: Annotated[str, "Markdown, as it was sent. Sanitise it before showing it as HTML."]
    is_private: bool
    included_forecast: Annotated[
        AttachedForecast | None, "Other people's is null until the question has closed."
    ]


class CommentPage(Page):
    results: list[PostComment]


@endpoint("GET", query=CommentFilters(), refusals=[404])
def list_comments(request: Request, query: dict[str, Any]) -> CommentPage:
    """List a question's comments, newest first.

    While the crowd is hidden, you get only your own. After that, you also get public ones, and
    organisers get private ones too.
    """
    visible = _visible(request.user, finding.question(request.user, query["post"]))
    shown = visible.select_related("author", "forecast")[window(query)]
    results = [_comment(request.user, comment) for comment in shown]
    return {**page(request, query, visible.count()), "results": results}


@endpoint("POST", body=NewComment(), status=201, refusals=[404], rates=[RequestRate, CommentRate])
def create_comment(request: UserRequest, body: dict[str, Any]) -> PostComment:
    """Comment on a question."""
    made = comments.post(
        request.user,
        finding.question(request.user, body["on_post"]),
        body["text"],
        is_private=body["is_private"],
        attach_forecast=bool(body["included_forecast"]),
    )
    return _comment(request.user, made)


@endpoint("DELETE", status=204, refusals=[403])
def delete_comment(request: UserRequest, comment_id: int) -> None:
    """Delete your comment or, as an organiser, anyone's."""
    comment = None
    for question_id in Comment.objects.filter(pk=comment_id).values_list("question", flat=True):
        with suppress(NotFound):
            question = finding.question(request.user, question_id)
            comment = _visible(request.user, question).filter(pk=comment_id).first()
    if comment is None:
        raise NotFound("There is no such comment.")
    if comment.author_id != request.user.pk:
        finding.require_organiser(request.user, comment.question.contest)
    comments.remove(comment, request.user)


def _visible(viewer: Viewer, question: Question) -> QuerySet[Comment]:
    return visibility.comments(viewer, visibility.role(viewer, question.contest), question)


def _comment(viewer: Viewer, comment: Comment) -> PostComment:
    attached, summary = None, visibility.attached_forecast(viewer, comment)
    if summary and comment.forecast and (values := comment.forecast.values) is not None:
        attached = AttachedForecast(
            start_time=seconds(comment.forecast.time),
            forecast_values=forecast_values(comment.question.type, values),
            summary=summary,
        )
    return {
        "id": comment.pk,
        "on_post": comment.question_id,
        "author": account(comment.author),
        "created_at": comment.created,
        "text": comment.text,
        "is_private": comment.is_private,
        "included_forecast": attached,
    }
