"""The four calls for a contest's organisers."""

from typing import Any

from django.utils import timezone
from rest_framework import serializers
from rest_framework.parsers import FormParser

from contest.api import finding
from contest.api.endpoints import Empty, UserRequest, endpoint
from contest.api.errors import Refusal, naming_fields
from contest.api.fields import Time
from contest.api.formats import Parser
from contest.api.new_posts import API_NAMES, NewPost, Schedule, draft, schedule_fields
from contest.api.posts import Post, posts
from contest.api.values import read_resolution
from contest.models import Question
from contest.selectors import visibility
from contest.services import questions, resolutions


class Resolution(serializers.Serializer):
    resolution = serializers.CharField(
        max_length=200,
        help_text="`yes`, `no`, an option, a number, an ISO 8601 time, `above_upper_bound`,"
        " `below_lower_bound`, `annulled` or `ambiguous`.",
    )
    actual_resolve_time = Time(
        allow_null=True, default=None, help_text="When the outcome became known. By default, now."
    )


_EXAMPLE = {
    "default_project": 1,
    "title": "Will it snow on New Year's Day?",
    "question": {"type": "binary", "scheduled_close_time": "2099-12-31T00:00:00Z"},
}


@endpoint("POST", body=NewPost(), example=_EXAMPLE, status=201, refusals=[403])
def create_post(request: UserRequest, body: dict[str, Any]) -> Post:
    """Write a question, as a draft that only organisers see."""
    contest = visibility.reachable_contests(request.user).filter(pk=body["default_project"]).first()
    if contest is None:
        raise Refusal(400, {"default_project": finding.NO_CONTEST})
    finding.require_organiser(request.user, contest)
    with naming_fields({name: f"question.{spelt}" for name, spelt in API_NAMES.items()}):
        question = draft(body, timezone.now())
        questions.add(contest, request.user, [question])
    return posts(request.user, [question], with_history=True)[0]


@endpoint("POST", body=Schedule(), status=204, refusals=[403], parsers=[FormParser, Parser])
def approve_post(request: UserRequest, post_id: int, body: dict[str, Any]) -> None:
    """Publish a draft now.

    Times that are left out stay as they are. Sending the same call again changes nothing.
    """
    question, times = _organised(request, post_id), schedule_fields(body)
    if question.is_draft:
        with naming_fields(API_NAMES):
            questions.update(question, request.user, times | {"is_draft": False})
    elif any(getattr(question, name) != time for name, time in times.items()):
        raise Refusal(400, "This question is already published. Change its times on its page.")


@endpoint("POST", body=Resolution(), refusals=[403])
def resolve(request: UserRequest, question_id: int, body: dict[str, Any]) -> Empty:
    """Resolve a question.

    To correct a resolution, undo it first.
    """
    question = _organised(request, question_id)
    outcome = read_resolution(question.type, body["resolution"])
    verdict = resolutions.Verdict(question, outcome, body["actual_resolve_time"])
    with naming_fields({"resolution": "resolution", "known": "actual_resolve_time"}):
        resolutions.resolve(question.contest, request.user, [verdict], may_correct=False)
    return {}


@endpoint("POST", refusals=[403])
def unresolve(request: UserRequest, question_id: int) -> Empty:
    """Undo a resolution.

    People have seen the outcome, so the question stays closed until you reopen it on its page.
    """
    resolutions.undo(_organised(request, question_id), request.user)
    return {}


def _organised(request: UserRequest, pk: int) -> Question:
    question = finding.question(request.user, pk)
    finding.require_organiser(request.user, question.contest)
    return question
