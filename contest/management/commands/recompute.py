from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from contest.jobs.runner import catch_up
from contest.management import terminal
from contest.management.base import SiteCommand, migrate
from contest.models import Contest
from contest.services import staleness


class Command(SiteCommand):
    help = (
        "Rebuild every result from the forecasts. The site can stay up; releases stay as they are."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", nargs="?", help="only this contest")

    def handle(self, *args: Any, slug: str | None, **options: Any) -> None:
        migrate()
        ready = Contest.objects.filter(is_ready=True)
        contests = list(ready.filter(slug=slug) if slug else ready)
        if slug and not contests:
            raise CommandError(terminal.plain(f"There is no contest “{slug}”."))
        with terminal.progress_bars() as progress:
            for done, contest in enumerate(contests):
                progress("Contests", done, len(contests))
                staleness.rebuild(contest)
                catch_up(contest, progress)
        print(f"Contests recomputed: {len(contests):,}.")
