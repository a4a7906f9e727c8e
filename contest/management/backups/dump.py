"""Writing a backup from one snapshot of a site that may be running."""

import gzip
import time
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import IO, Any

from django.apps import apps
from django.db import connection, models, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.models import Case, F, Value, When
from django.db.models.functions import Cast
from django.utils import timezone

from contest.management.backups.format import VERSION, encode, site_models
from contest.management.base import refuse_newer
from contest.models import Bundle, Forecast, Job, results
from scoring import InvalidInput
from scoring.results import Progress

# These are left out: they would be most of the file, and their jobs rebuild them.
_RESULT_TABLES = {
    model._meta.db_table for model in apps.get_models() if model.__module__ == results.__name__
}
# The analysis follows from the leaderboard.
_RESULT_JOBS = (Job.Kind.CROWD, Job.Kind.SCORES, Job.Kind.LEADERBOARD)


def dump(stream: IO[bytes], progress: Progress) -> int:
    """Returns the number of rows. It reads the tables as they are, so it needs no migration."""
    count = 0
    with gzip.GzipFile("", "wb", compresslevel=1, fileobj=stream) as file, _snapshot():
        loader = MigrationLoader(connection)
        refuse_newer(loader, loader.applied_migrations, "database")
        applied = sorted(set(loader.applied_migrations) & set(loader.graph.nodes))
        if not any(app == "contest" for app, _ in applied):
            raise InvalidInput("There is no site here. Check FORETALLY_DATA_DIR or DATABASE_URL.")
        header = {"foretally_backup": VERSION, "made": timezone.now(), "migrations": applied}
        file.write(encode(header))
        tables = site_models(loader.project_state(applied).apps)
        kept = {table: model for table, model in tables.items() if table not in _RESULT_TABLES}
        total = sum(model._base_manager.count() for model in kept.values())
        for table, model in kept.items():
            columns = _columns(model)
            file.write(encode({"table": table, "columns": list(columns)}))
            size = _rows_at_once(model)
            rows = model._base_manager.order_by("pk").values_list(*columns.values()).iterator(size)
            while batch := list(islice(rows, size)):
                file.write(encode(batch))
                count += len(batch)
                progress("Backing up", count, total)
        file.write(encode({"rows": count}))
    return count


@contextmanager
def _snapshot() -> Iterator[None]:
    """A transaction that sees one moment throughout, and keeps no writer waiting."""
    if connection.vendor == "postgresql":
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
        return
    # `atomic` would take SQLite's write lock.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN DEFERRED")
        try:
            yield
        finally:
            connection.rollback()


def _columns(model: type[models.Model]) -> dict[str, Any]:
    """What to select for each column. Jobs are saved as they must be once results are gone."""
    is_result = models.Q(kind__in=_RESULT_JOBS)
    replaced: dict[str, dict[str, Any]] = {
        Job._meta.db_table: {
            "wanted_version": F("wanted_version") + Case(When(is_result, then=1), default=0),
            "stale_since": Case(When(is_result, then=time.time()), default=F("stale_since")),
            "state": Value(Job.State.IDLE.value),
            "due_at": Value(0),
        },
        Bundle._meta.db_table: {"fingerprint": Value(""), "archive": Value(b"")},
    }
    return {
        str(field.column): replaced.get(model._meta.db_table, {}).get(
            field.name,
            Cast(field.name, models.TextField())
            if isinstance(field, models.JSONField)
            else field.attname,
        )
        for field in model._meta.fields
    }


def _rows_at_once(model: type[models.Model]) -> int:
    if model._meta.db_table == Forecast._meta.db_table:
        return 5000
    has_files = any(isinstance(field, models.BinaryField) for field in model._meta.fields)
    return 1 if has_files else 100
