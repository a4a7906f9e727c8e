from typing import Any

from django.core.management.commands import migrate

from contest.management.base import SiteCommand, migration_lock


class Command(SiteCommand, migrate.Command):
    """Django's own, taking its turn with the processes that migrate as they start."""

    def handle(self, *args: Any, **options: Any) -> None:
        with migration_lock():
            super().handle(*args, **options)
