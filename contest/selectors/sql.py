"""Plain SQL, for the few simple reads that nearly every request makes.

The ORM takes ten times longer to build one of them than the database takes to answer it.
"""

from collections.abc import Collection
from typing import Any

from django.db import connection

Row = tuple[Any, ...]


def rows(query: str, *values: object) -> list[Row]:
    with connection.cursor() as cursor:
        cursor.execute(query, values)  # type: ignore[arg-type]
        return cursor.fetchall()


def among(ids: Collection[int]) -> str:
    """
    >>> among([3, 4]), among([])
    ('IN (3, 4)', 'IN (NULL)')
    """
    return f"IN ({', '.join(f'{pk:d}' for pk in ids) or 'NULL'})"
