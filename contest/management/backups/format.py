"""The backup file: gzip around lines of JSON. Later versions must go on reading it.

    {"foretally_backup": 1, "made": "…", "migrations": [["contest", "0001_initial"], …]}
    {"table": "contest_user", "columns": ["id", …]}
    [[1, …], [2, …]]                 rows of that table, on any number of lines
    {"rows": 2}                      the end, with the count of all rows

Bytes are base64, times are ISO 8601, and decimals and JSON columns are text.
"""

import gzip
import zlib
from binascii import b2a_base64
from collections.abc import Iterator
from decimal import Decimal
from typing import IO, Any

import orjson
from django.apps.registry import Apps
from django.db.models import Model

from scoring import InvalidInput

VERSION = 1
_START = b'{"foretally_backup":'
DAMAGED = "The backup is cut short or damaged. Nothing was restored."
# Migrations fill in Django's own lists of models and permissions, and nothing refers to them.
_UNUSED_APPS = ("auth", "contenttypes")


def site_models(apps: Apps) -> dict[str, type[Model]]:
    """By table name."""
    models = apps.get_models(include_auto_created=True)
    return {m._meta.db_table: m for m in models if m._meta.app_label not in _UNUSED_APPS}


def encode(record: object) -> bytes:
    return orjson.dumps(record, _as_text, orjson.OPT_APPEND_NEWLINE)


def is_backup(stream: IO[bytes]) -> bool:
    return _starts_right(gzip.GzipFile(fileobj=stream))


def records(stream: IO[bytes]) -> Iterator[Any]:
    """gzip checks the length and checksum once the last has been read."""
    lines = gzip.GzipFile(fileobj=stream, mode="rb")
    if not _starts_right(lines):
        raise InvalidInput("That is not a Foretally backup. Nothing was restored.")
    try:
        yield orjson.loads(_START + lines.readline())
        yield from map(orjson.loads, lines)
    except (EOFError, zlib.error, gzip.BadGzipFile, orjson.JSONDecodeError) as error:
        raise InvalidInput(DAMAGED) from error


def _starts_right(lines: gzip.GzipFile) -> bool:
    try:
        return lines.read(len(_START)) == _START
    except (EOFError, zlib.error, gzip.BadGzipFile):
        return False


def _as_text(value: bytes | memoryview | Decimal) -> str:
    if isinstance(value, Decimal):
        return str(value)
    return b2a_base64(value, newline=False).decode()
