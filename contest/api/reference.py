"""The OpenAPI schema, and the page that shows it."""

from functools import cache
from typing import Any

import orjson
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_safe
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.generators import SchemaGenerator

from contest.api.tokens import HashedTokenAuthentication


class HashedTokenScheme(OpenApiAuthenticationExtension):  # type: ignore[no-untyped-call]
    target_class = HashedTokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        description = "The word `Token`, a space, and a key from your account page."
        return {
            "type": "apiKey",
            "in": "header",
            "name": "Authorization",
            "description": description,
        }


@csrf_exempt
@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_schema(), "application/json")


@csrf_exempt
@require_safe
def page(request: HttpRequest) -> HttpResponse:
    return HttpResponse(render_to_string("api/reference.html", {"site_name": settings.SITE_NAME}))


def one_spelling_each(endpoints: list[tuple[Any, ...]]) -> list[tuple[Any, ...]]:
    """drf-spectacular's first step: where two paths lead to one view, describe the first."""
    return list({each[-1]: each for each in reversed(endpoints)}.values())[::-1]


@cache
def _schema() -> bytes:
    return orjson.dumps(SchemaGenerator().get_schema(public=True))  # type: ignore[no-untyped-call]
