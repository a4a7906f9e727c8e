"""Lists are paged by `limit` and `offset`."""

from collections.abc import Mapping
from typing import Annotated, Any, TypedDict

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.utils.urls import replace_query_param

_FARTHEST = 10**9


class Page(TypedDict):
    count: Annotated[int, "How many there are on all pages."]
    next: str | None
    previous: str | None


class Paging(serializers.Serializer):
    most = 100

    limit = serializers.IntegerField(
        min_value=1, max_value=_FARTHEST, default=20, help_text=f"A page holds at most {most}."
    )
    offset = serializers.IntegerField(min_value=0, max_value=_FARTHEST, default=0)

    def validate_limit(self, limit: int) -> int:
        return min(limit, self.most)


class LongPaging(Paging):
    """For results, whose rows are small."""

    most = 10_000

    limit = serializers.IntegerField(
        min_value=1, max_value=_FARTHEST, default=50, help_text=f"A page holds at most {most:,}."
    )


def window(query: Mapping[str, Any]) -> slice:
    return slice(query["offset"], query["offset"] + query["limit"])


def page(request: Request, query: Mapping[str, Any], count: int) -> Page:
    def link(offset: int) -> str:
        return replace_query_param(request.build_absolute_uri(), "offset", offset)

    offset, limit = query["offset"], query["limit"]
    return {
        "count": count,
        "next": link(offset + limit) if offset + limit < count else None,
        "previous": link(max(offset - limit, 0)) if offset else None,
    }
