"""Every refusal has one shape: a list of messages, each naming its field if it has one."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Annotated, Any, TypedDict

from django.http import Http404
from rest_framework import exceptions, views
from rest_framework.response import Response
from rest_framework.settings import api_settings

from scoring import InvalidInput


class Error(TypedDict):
    field: Annotated[str | None, "A path such as `0.probability_yes`, if one field is at fault."]
    message: str


class Errors(TypedDict):
    errors: list[Error]


class Refusal(exceptions.APIException):
    """`messages` is by field, or a single one about the whole request."""

    def __init__(self, status: int, messages: Mapping[str, str] | str) -> None:
        super().__init__(messages)
        self.status_code = status


def handle(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, InvalidInput):
        error = Refusal(400, {error.field: str(error)})
    if isinstance(error, Http404):
        error = exceptions.NotFound()
    response = views.exception_handler(error, context)
    if response is not None and isinstance(error, exceptions.APIException):
        response.data = Errors(errors=list(_flatten(error.detail)))
    return response


@contextmanager
def naming_fields(names: Mapping[str, str]) -> Iterator[None]:
    """Give a service's refusal the name that its field has in the request."""
    try:
        yield
    except InvalidInput as error:
        raise InvalidInput(str(error), names.get(error.field, "")) from error


def _flatten(detail: Any, path: tuple[str, ...] = ()) -> Iterator[Error]:
    if isinstance(detail, dict):
        for key, inner in detail.items():
            is_named = key != api_settings.NON_FIELD_ERRORS_KEY
            yield from _flatten(inner, (*path, str(key)) if is_named else path)
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _flatten(inner, path if isinstance(inner, str) else (*path, str(index)))
    else:
        yield Error(field=".".join(path) or None, message=str(detail))
