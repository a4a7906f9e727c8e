"""JSON in and out. orjson refuses NaN, infinities and lone surrogates."""

from collections.abc import Iterable, Mapping
from typing import IO, Any, TypeVar, cast

import orjson
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

T = TypeVar("T")


class Parser(BaseParser):
    media_type = "application/json"

    def parse(
        self,
        stream: IO[bytes],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        try:
            data = orjson.loads(stream.read())
            # orjson reads 1,024 levels, more than Python can walk, but writes only 255.
            orjson.dumps(data)
        except orjson.JSONDecodeError as error:
            raise ParseError(f"The body is not valid JSON: {error}.") from error
        except orjson.JSONEncodeError as error:
            raise ParseError("The body is nested too deeply.") from error
        return data


class Renderer(BaseRenderer):
    """NaN, which is how results say "none", becomes null."""

    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else _encode(data)


class IgnoreAccept(DefaultContentNegotiation):
    """Each route has one format, so a client that asks for a zip file still gets errors as JSON."""

    def select_renderer(
        self, request: Request, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        [renderer] = renderers
        return renderer, renderer.media_type


def encoded(data: T) -> T:
    """A stand-in for `data` that is already JSON, to keep in a cache and put in a reply."""
    return cast(T, orjson.Fragment(_encode(data)))


def _encode(data: object) -> bytes:
    return orjson.dumps(data, option=orjson.OPT_UTC_Z | orjson.OPT_SERIALIZE_NUMPY)
