"""Write CSV as UTF-8, a column at a time. A *cell* here is bytes, ready to be joined."""

import math
import re
from collections.abc import Iterable, Mapping, Sequence
from typing import IO, Any

import numpy as np
import orjson

from scoring.files.text import escape

BATCH_NUMBERS = 100_000
# Semicolons and tabs too, since a spreadsheet may split on them and find a formula.
_NEEDS_QUOTES = re.compile(r'[",;\t\r\n]')


def write_table(columns: Mapping[str, Sequence[Any] | np.ndarray], stream: IO[bytes]) -> None:
    """Text stays text in a spreadsheet, numbers keep full precision, and None or NaN is empty.

    >>> import io
    >>> write_table({"name": ["=A1", "B"], "total": [-0.5, None]}, stream := io.BytesIO())
    >>> print(stream.getvalue().decode(), end="")
    name,total
    '=A1,-0.5
    B,
    """
    write_header(columns, stream)
    for start in range(0, max(map(len, columns.values()), default=0), BATCH_NUMBERS):
        batch = [column[start : start + BATCH_NUMBERS] for column in columns.values()]
        write_rows([_cells(column) for column in batch], stream)


def write_header(names: Iterable[str], stream: IO[bytes]) -> None:
    write_rows([[cell(name)] for name in names], stream)


def write_rows(columns: Sequence[Iterable[bytes]], stream: IO[bytes]) -> None:
    stream.write(b"\n".join([*map(b",".join, zip(*columns, strict=True)), b""]))


def cell(value: object) -> bytes:
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return b""
    if isinstance(value, bool):
        return b"true" if value else b"false"
    if not isinstance(value, str) and hasattr(value, "__float__"):
        return str(value).removesuffix(".0").encode()
    text = escape(str(value).replace("\0", ""))
    if _NEEDS_QUOTES.search(text):
        text = '"' + text.replace('"', '""') + '"'
    return text.encode(errors="replace")


def number_cells(numbers: np.ndarray, separator: bytes = b",") -> list[bytes]:
    """For each row of a matrix, its numbers in full precision with `separator` between them."""
    if not len(numbers):
        return []
    # This spells numbers some twenty times faster than `repr`, and as exactly.
    text = orjson.dumps(np.ascontiguousarray(numbers), option=orjson.OPT_SERIALIZE_NUMPY)
    text = text[2:-2].replace(b"null", b"").replace(b",", separator)
    return text.split(b"]" + separator + b"[")


def _cells(column: Sequence[Any] | np.ndarray) -> list[bytes]:
    if isinstance(column, np.ndarray) and column.dtype in (np.float64, np.int64):
        return number_cells(column[:, None])
    return [cell(value) for value in column]
