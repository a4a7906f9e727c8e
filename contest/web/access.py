"""Decorators that find a view's contest or question, and turn away those who may not have it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

from django.contrib.auth.models import AnonymousUser
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest
from django.http.response import HttpResponseBase
from django.utils import timezone

from contest.models import Contest, Question, User
from contest.selectors import lookup, visibility
from contest.selectors.visibility import Role

View = Callable[..., HttpResponseBase]
T = TypeVar("T")


class Request(HttpRequest):
    """`role` and `contest` are set inside a contest."""

    user: User | AnonymousUser
    role: Role
    contest: Contest


class UserRequest(Request):
    user: User


def in_contest(least: Role = Role.VISITOR, *, signed_in: bool = False) -> Callable[[View], View]:
    """Turns the URL's `slug` into a contest and its `question_id`, if any, into a question."""

    def decorate(view: View) -> View:
        @wraps(view)
        def guarded(request: Request, slug: str, **kwargs: Any) -> HttpResponseBase:
            request.contest = contest = _only(lookup.contests([slug]))
            request.role = visibility.role(request.user, contest)
            if request.role == Role.OUTSIDER:
                raise Http404
            if "question_id" in kwargs:
                kwargs["question"] = _question(request, kwargs.pop("question_id"))
            if (signed_in or least > Role.VISITOR) and not request.user.is_authenticated:
                return redirect_to_login(request.get_full_path())
            if request.role < least:
                raise PermissionDenied(f"This page is for the contest's {least.name.lower()}s.")
            if least < Role.ORGANISER:
                return view(request, contest, **kwargs)
            # Organisers' forms take times in the contest's zone.
            with timezone.override(contest.time_zone):
                return view(request, contest, **kwargs)

        return guarded

    return decorate


for_organisers = in_contest(Role.ORGANISER)


def for_admins(view: View) -> View:
    @wraps(view)
    def guarded(request: UserRequest, **kwargs: Any) -> HttpResponseBase:
        if not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        if not request.user.is_admin:
            raise PermissionDenied("This page is for the site's admins.")
        return view(request, **kwargs)

    return guarded


def _question(request: Request, pk: int) -> Question:
    question = _only(lookup.question_in(request.contest, pk))
    if question.is_draft and request.role != Role.ORGANISER:
        raise Http404
    return question


def _only(found: list[T]) -> T:
    if not found:
        raise Http404
    return found[0]
