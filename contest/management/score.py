"""`foretally score`. It needs no database and no settings."""

import sys
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from contest.management import reading, terminal
from scoring import InvalidInput
from scoring.results import score_contest


def main(arguments: list[str]) -> None:
    parser = ArgumentParser(
        "foretally score", description="Score two files and print the leaderboard."
    )
    reading.add_arguments(parser)
    parser.add_argument("--out", type=Path, metavar="DIR", help="write the result files here")
    parser.add_argument("--title", default="Contest results", help="for the HTML report")
    try:
        _score(vars(parser.parse_args(arguments)))
    except InvalidInput as error:
        sys.exit(terminal.explain(error))
    except KeyboardInterrupt:
        sys.exit(130)


def _score(options: dict[str, Any]) -> None:
    with terminal.progress_bars() as progress:
        contest, summary = reading.read(options, progress)
        results = score_contest(contest, progress)
        if options["out"]:
            # Imported here to spare a plain run the time that templates take to load.
            from contest.display.result_files import write_results
            from contest.management.folders import writing_to

            progress("Writing", 0, 1)
            with writing_to(options["out"]) as create:
                write_results(results, options["title"], create)
    print(summary)
    terminal.print_leaderboard(
        results.standings, results.ranges, contest.entrants, contest.rule, options["top"]
    )
    if options["out"]:
        print(terminal.plain(f"Wrote the results, and report.html, to {options['out']}."))
