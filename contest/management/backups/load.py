"""Loading a backup, in one transaction, into tables as they were when it was made."""

from binascii import a2b_base64
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import IO, Any

from django.apps import apps
from django.conf import settings
from django.core.management.color import no_style
from django.db import DataError, IntegrityError, connection, models, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from contest.management.backups.format import DAMAGED, VERSION, records, site_models
from contest.management.base import migration_lock, refuse_newer
from scoring import InvalidInput

# A site that was started and never used may have rows here.
_SCRATCH_TABLES = ("contest_job", "django_session")
_quote = connection.ops.quote_name


def load(stream: IO[bytes], on_batch: Callable[[], None]) -> int:
    """Returns the number of rows. The database is left at the backup's version."""
    lines = records(stream)
    header = next(lines)
    if header["foretally_backup"] != VERSION:
        raise InvalidInput("The backup comes from a newer Foretally. Upgrade this one first.")
    try:
        applied = [(app, name) for app, name in header["migrations"]]
        refuse_newer(MigrationLoader(None), applied, "backup")
        # SQLite can change tables only with its checks off, and switch them only outside `atomic`.
        with migration_lock(), connection.constraint_checks_disabled(), transaction.atomic():
            _drop_unused_site()
            tables = _create_tables(applied)
            with _checking_references_afterwards(list(tables)):
                count = _fill(tables, lines, on_batch)
            with connection.cursor() as cursor:
                for statement in connection.ops.sequence_reset_sql(no_style(), [*tables.values()]):
                    cursor.execute(statement)
    except InvalidInput:
        raise
    except (LookupError, TypeError, ValueError) as error:
        raise InvalidInput(DAMAGED) from error
    except (DataError, IntegrityError) as error:
        raise InvalidInput(
            f"The database refuses the backup. Nothing was restored. {error}"
        ) from error
    return count


def _drop_unused_site() -> None:
    loader = MigrationLoader(connection)
    refuse_newer(loader, loader.applied_migrations, "database")
    earlier = loader.project_state([*set(loader.applied_migrations) & set(loader.graph.nodes)]).apps
    ours = {
        model._meta.db_table
        for registry in (apps, earlier)
        for model in registry.get_models(include_auto_created=True)
    } | {MigrationRecorder.Migration._meta.db_table, str(settings.CACHES["default"]["LOCATION"])}
    with_data = {*site_models(apps), *site_models(earlier)} - set(_SCRATCH_TABLES)
    is_postgres = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        for table in sorted(ours & set(connection.introspection.table_names())):
            if is_postgres:
                # Or a running site could add a row between the look and the drop.
                cursor.execute(f"LOCK TABLE {_quote(table)} IN SHARE MODE")
            cursor.execute(f"SELECT 1 FROM {_quote(table)} LIMIT 1")
            if cursor.fetchall() and table in with_data:
                raise InvalidInput(
                    "This database already holds a site. Nothing was restored. Set"
                    " FORETALLY_DATA_DIR to a new folder, or DATABASE_URL to a new database."
                )
        for table in sorted(ours):
            cursor.execute(f"DROP TABLE IF EXISTS {_quote(table)}" + " CASCADE" * is_postgres)


def _create_tables(applied: list[tuple[str, str]]) -> dict[str, type[models.Model]]:
    executor = MigrationExecutor(connection)
    everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(step, False) for step, _ in everything if (step.app_label, step.name) in applied]
    return site_models(executor.migrate(applied, plan).apps)


@contextmanager
def _checking_references_afterwards(tables: list[str]) -> Iterator[None]:
    if connection.vendor == "sqlite":
        yield
        connection.check_constraints(tables)
        return
    # PostgreSQL checks a new constraint in one pass, but an existing one row by row.
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT conrelid::regclass::text, conname, pg_get_constraintdef(oid) FROM pg_constraint"
            " WHERE contype = 'f' AND conrelid = ANY(%s::regclass[])",
            [tables],
        )
        references = cursor.fetchall()
        for table, name, _ in references:
            cursor.execute(f"ALTER TABLE {table} DROP CONSTRAINT {_quote(name)}")
        yield
        cursor.execute(f"ANALYZE {', '.join(map(_quote, tables))}")
        for table, name, definition in references:
            cursor.execute(f"ALTER TABLE {table} ADD CONSTRAINT {_quote(name)} {definition}")


def _fill(
    tables: dict[str, type[models.Model]], lines: Iterator[Any], on_batch: Callable[[], None]
) -> int:
    count, stated, table = 0, None, ""
    fields: list[models.Field] = []
    for line in lines:
        if isinstance(line, list):
            columns = zip(fields, zip(*line, strict=True), strict=True)
            _insert(table, fields, zip(*(_decode(*column) for column in columns), strict=True))
            count += len(line)
            on_batch()
        elif "table" in line:
            table = line["table"]
            known = {field.column: field for field in tables[table]._meta.fields}
            fields = [known[column] for column in line["columns"]]
        else:
            stated = line["rows"]
    if stated != count:
        raise InvalidInput(DAMAGED)
    return count


def _decode(field: models.Field, values: Iterable[Any]) -> Iterable[Any]:
    if isinstance(field, models.BinaryField):
        return [None if value is None else a2b_base64(value) for value in values]
    if isinstance(field, models.DateTimeField):
        adapt = connection.ops.adapt_datetimefield_value
        return [value and adapt(datetime.fromisoformat(value)) for value in values]
    return values


def _insert(table: str, fields: list[models.Field], rows: Iterable[tuple[Any, ...]]) -> None:
    target = f"{_quote(table)} ({', '.join(_quote(str(field.column)) for field in fields)})"
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {target} FROM STDIN") as copy:
                for row in rows:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(fields))
            cursor.executemany(f"INSERT INTO {target} VALUES ({marks})", list(rows))
