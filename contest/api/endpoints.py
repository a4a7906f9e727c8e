"""The decorator that makes a function a DRF view, and describes it in the schema."""

import inspect
from collections.abc import Callable, Sequence
from functools import wraps
from types import NoneType
from typing import Any, TypedDict, get_type_hints

from django.contrib.auth.models import AnonymousUser
from django.http import HttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiExample, OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import request as drf
from rest_framework.decorators import api_view, parser_classes, permission_classes, throttle_classes
from rest_framework.parsers import BaseParser
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.response import Response
from rest_framework.serializers import BaseSerializer
from rest_framework.throttling import BaseThrottle

from contest.api.errors import Errors
from contest.api.formats import Parser
from contest.api.rates import RequestRate
from contest.api.shapes import schema_of
from contest.models import User

View = Callable[..., Any]
_REFUSALS = {
    400: "The input is invalid.",
    401: "The token is wrong or missing.",
    403: "You may not do that.",
    404: "There is no such thing, or you may not see it.",
    405: "A question is not open.",
    411: "The body has no `Content-Length`.",
    413: "The body is too large.",
    415: "The body has the wrong content type.",
    429: "Too many requests. Wait for as many seconds as `Retry-After` says.",
}
_PATH_PARAMETERS = {
    "contest": (str, "A contest's slug, id or alias."),
    "post_id": (int, "The same as its question's id."),
    "question_id": (int, ""),
    "comment_id": (int, ""),
    "entrant_id": (int, "From the leaderboard. The two aggregates are -1 and -2."),
    "number": (int, "A release's number, from 1."),
}


class Request(drf.Request):
    user: User | AnonymousUser


class UserRequest(Request):
    user: User


class Empty(TypedDict):
    pass


def endpoint(
    method: str,
    *,
    query: BaseSerializer | None = None,
    body: BaseSerializer | None = None,
    example: object = None,
    status: int = 200,
    refusals: Sequence[int] = (),
    other_replies: dict[Any, Any] | None = None,
    parsers: Sequence[type[BaseParser]] = (Parser,),
    rates: Sequence[type[BaseThrottle]] = (RequestRate,),
) -> Callable[[View], View]:
    """The function gets the checked `query` and `body`, and returns its reply's data.

    Its annotations say the rest: a `UserRequest` needs a token, and the return type is the reply's
    schema. Requests share the serializers, since building one costs more than using it.
    """

    def decorate(function: View) -> View:
        hints = get_type_hints(function)
        in_path = [name for name in hints if name in _PATH_PARAMETERS]

        @api_view([method, "HEAD"] if method == "GET" else [method])
        @permission_classes([IsAuthenticated if hints["request"] is UserRequest else AllowAny])
        @parser_classes(parsers)
        @throttle_classes(rates)
        @wraps(function)
        def view(request: drf.Request, /, **arguments: Any) -> HttpResponse:
            if query is not None:
                arguments["query"] = query.run_validation(request.query_params)
            if body is not None:
                arguments["body"] = body.run_validation(request.data)
            reply = function(request, **arguments)
            return reply if isinstance(reply, HttpResponse) else Response(reply, status)

        codes = {400, 401, 429, *refusals}
        codes |= {404} if in_path else set()
        codes |= {411, 413, 415} if body is not None else set()
        replies = dict(other_replies or {})
        if hints["return"] is not HttpResponse:
            shape = None if hints["return"] is NoneType else schema_of(hints["return"])
            replies[status] = OpenApiResponse(shape, "Success.")
        for code in sorted(codes):
            replies[code] = OpenApiResponse(schema_of(Errors), _REFUSALS[code])
        summary, _, description = (inspect.getdoc(function) or "").partition("\n\n")
        return extend_schema(
            operation_id=function.__name__,
            summary=summary.removesuffix("."),
            description=description or summary,
            tags=[function.__module__.rpartition(".")[2].replace("_", " ").capitalize()],
            parameters=[*map(_path_parameter, in_path), *([] if query is None else [query])],  # type: ignore[list-item]
            request=body,
            examples=[OpenApiExample("Example", example, request_only=True)] if example else [],
            responses=replies,
        )(view)

    return decorate


def file_reply(media_type: str) -> dict[Any, Any]:
    """For `other_replies`."""
    return {(200, media_type): OpenApiResponse(OpenApiTypes.BINARY, "The file.")}


def _path_parameter(name: str) -> OpenApiParameter:
    kind, description = _PATH_PARAMETERS[name]
    return OpenApiParameter(name, kind, OpenApiParameter.PATH, description=description)
