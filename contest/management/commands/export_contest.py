from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management import CommandError

from contest.display.result_files import write_results, write_rule
from contest.jobs.runner import catch_up
from contest.management import terminal
from contest.management.base import SiteCommand, migrate
from contest.management.folders import writing_to
from contest.models import Contest
from contest.selectors import exports
from scoring import files


class Command(SiteCommand):
    help = "Write a contest's questions, forecasts and stored results, hidden forecasts included."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug")
        parser.add_argument("--out", type=Path, required=True, metavar="DIR")

    def handle(self, *args: Any, slug: str, out: Path, **options: Any) -> None:
        migrate()
        contest = Contest.objects.filter(slug=slug, is_ready=True).first()
        if contest is None:
            raise CommandError(terminal.plain(f"There is no contest “{slug}”."))
        with terminal.progress_bars() as progress:
            # If an organiser changes something meanwhile, the parts would not agree.
            while True:
                contest.refresh_from_db()
                catch_up(contest, progress, kinds=exports.RESULT_JOBS)
                progress("Reading", 0, 1)
                if results := exports.stored_results(contest):
                    break
            progress("Reading", 1, 1)
            with writing_to(out) as create:
                progress("Writing", 0, 2)
                with create("questions.csv") as stream:
                    files.write_questions(results.contest.questions, stream)
                with create("forecasts.csv") as stream:
                    files.write_forecasts(results.contest, stream)
                progress("Writing", 1, 2)
                write_rule(contest.rule, create)
                write_results(results, contest.title, create, contest.currency)
        print(terminal.plain(f"Rule: {contest.rule.describe()}\nWrote {out}."))
