"""What many views share: paging, live updates, refusals and downloads."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.contrib import messages
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse

from contest.models.blobs import digest
from scoring import InvalidInput

PAGE_SIZE = 50


def paged(request: HttpRequest, items: QuerySet | Sequence[Any], size: int = PAGE_SIZE) -> Page:
    return Paginator(items, size).get_page(request.GET.get("page"))


class Live:
    """An open page asks again and again whether its `version` is still current.

    Make it only from what the viewer may see, or its changes would betray hidden forecasts.
    """

    def __init__(self, request: HttpRequest, *shown: object) -> None:
        self.version = digest(shown)[:16]
        self.is_current = request.GET.get("seen") == self.version

    def no_change(self) -> HttpResponse:
        return HttpResponse(status=204)


def numbers_among(texts: Iterable[str]) -> list[int]:
    """Those that could be ids in a database."""
    return [int(text) for text in texts if text.isascii() and text.isdigit() and len(text) < 19]


def number_in(request: HttpRequest, name: str) -> int:
    """An id from the form or the query. 0, which is nothing's id, if there is none."""
    return next(iter(numbers_among([request.POST.get(name) or request.GET.get(name, "")])), 0)


@contextmanager
def reporting_errors(request: HttpRequest) -> Iterator[None]:
    """Show a service's refusal at the top of the next page."""
    try:
        yield
    except InvalidInput as error:
        messages.error(request, str(error))


def attachment(data: bytes, name: str) -> HttpResponse:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    kind = "application/zip" if name.endswith(".zip") else "text/csv; charset=utf-8"
    return HttpResponse(data, kind, headers=headers)
