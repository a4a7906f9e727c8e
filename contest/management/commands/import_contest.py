from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import CommandError
from django.utils import timezone

from contest.jobs.runner import catch_up
from contest.management import reading, terminal
from contest.management.base import SiteCommand, migrate
from contest.models import Contest
from contest.selectors import leaderboard
from contest.services import contests, imports
from scoring.times import to_micros


class Command(SiteCommand):
    help = "Create a contest from two files, all or nothing, and compute its results."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the end of the contest's address")
        reading.add_arguments(parser)
        parser.add_argument("--title", default="")
        parser.add_argument("--public", action="store_true", help="by default it is private")
        parser.add_argument("--dry-run", action="store_true", help="only check the files")

    def handle(self, *args: Any, slug: str, **options: Any) -> None:
        contest = Contest(
            slug=slug,
            title=options["title"] or slug,
            visibility="public" if options["public"] else "private",
            time_zone=options["timezone"],
            min_answers=options["min_answers"],
        )
        try:
            contest.clean_fields()
        except ValidationError as error:
            name, [message, *_] = next(iter(error.message_dict.items()))
            raise CommandError(f"The {name} cannot be used. {message}") from error
        with terminal.progress_bars() as progress:
            data, summary = reading.read(options, progress, now=to_micros(timezone.now()))
            migrate()
            if not options["dry_run"]:
                imports.import_contest(contest, data, progress)
                catch_up(contest, progress)
            # What a killed import left would be replaced.
            elif not Contest.objects.filter(slug=slug, is_ready=False).exists():
                contests.check_slug(slug)
        print(summary)
        if options["dry_run"]:
            print("The files can be imported. This was a dry run, so nothing was stored.")
            return
        if board := leaderboard.board(contest):
            people = leaderboard.people(contest)
            terminal.print_leaderboard(
                board.standings, board.ranges, people, board.rule, options["top"]
            )
        print(f"Imported the {contest.visibility} contest {contest.get_absolute_url()}")
