import fcntl
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.core.management import BaseCommand, CommandError, call_command
from django.core.management.commands.migrate import Command as DjangoMigrate
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader

from contest.jobs.errors import JobFailed
from contest.management.terminal import explain
from contest.services.checkpoints import checkpoint
from scoring import InvalidInput

_MIGRATION_LOCK = 0x466F7265


class SiteCommand(BaseCommand):
    """Reports bad input, or a database that is out of reach, without a traceback."""

    requires_system_checks: Any = []

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except (JobFailed, ImproperlyConfigured) as error:
            raise CommandError(str(error)) from error
        except InvalidInput as error:
            raise CommandError(explain(error)) from error
        except DatabaseError as error:
            where = "DATABASE_URL" if settings.DATABASE_URL else "FORETALLY_DATA_DIR"
            raise CommandError(f"The database cannot be used. Check {where}. {error}") from error
        except KeyboardInterrupt:
            raise SystemExit(130) from None


def migrate() -> None:
    """Bring the database up to date. Processes that start together take turns."""
    with migration_lock():
        executor = MigrationExecutor(connection)
        refuse_newer(executor.loader, executor.loader.applied_migrations, "database")
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command(DjangoMigrate(), verbosity=0)
            checkpoint()


def refuse_newer(loader: MigrationLoader, applied: Iterable[tuple[str, str]], what: str) -> None:
    replaced = {old for squashed in loader.replacements.values() for old in squashed.replaces}
    unknown = set(applied) - set(loader.disk_migrations) - replaced
    if any(app in loader.migrated_apps for app, _ in unknown):
        raise InvalidInput(f"The {what} comes from a newer Foretally. Upgrade this one first.")


@contextmanager
def migration_lock() -> Iterator[None]:
    if connection.vendor == "sqlite":
        with (settings.DATA_DIR / "migrating.lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_MIGRATION_LOCK])
