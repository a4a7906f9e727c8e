"""The options that `score` and `import_contest` share, and reading the two files by them."""

from argparse import ArgumentParser, ArgumentTypeError
from dataclasses import fields
from decimal import Decimal, InvalidOperation
from typing import Any

from contest.management.terminal import plain
from scoring import Contest, Rule, files
from scoring.results import Progress
from scoring.rule import SCORES, TIMINGS, TOTALS


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("questions", help="a CSV or XLSX file with a row per question")
    parser.add_argument("forecasts", help="a log (a row per forecast) or a sheet (a row per entry)")
    parser.add_argument("--top", type=int, default=20, metavar="N", help="rows to print; 0 for all")
    rule = parser.add_argument_group("the rule").add_argument
    rule("--score", choices=SCORES, default="peer")
    rule("--timing", choices=TIMINGS, help="by default, average for a log and spot for a sheet")
    rule("--total", choices=TOTALS, default="sum")
    rule("--min-answers", type=int, default=1, metavar="N", help="needed to be ranked")
    rule("--bots-are-peers", action="store_true")
    rule("--prize-pool", type=_amount, default=Decimal(0), metavar="AMOUNT")
    rule("--min-payout", type=_amount, default=Decimal(0), metavar="AMOUNT")
    reading = parser.add_argument_group("reading the files").add_argument
    reading("--group", default="", metavar="COLUMN", help="the column that groups entrants")
    reading("--timezone", default="UTC", metavar="ZONE", help="for times that name none")
    reading("--by-position", action="store_true", help="take the answer columns in order")
    reading("--scale", choices=("percent", "probability"), default="")
    reading("--date-order", choices=("dmy", "mdy"), default="")
    reading("--decimal", choices=(".", ","), default="", metavar=". or ,")
    reading("--encoding", default="", help="such as cp1251")


def read(
    options: dict[str, Any], progress: Progress, now: int | None = None
) -> tuple[Contest, str]:
    """The contest, and what to tell the user of how it was read."""

    def among(kind: Any) -> dict[str, Any]:
        return {field.name: options[field.name] for field in fields(kind) if field.name in options}

    sources = [files.Source.from_path(options[name]) for name in ("questions", "forecasts")]
    read_options = files.ReadOptions(**among(files.ReadOptions))
    reading = files.read_contest(sources[0], sources[1], read_options, progress, untimed_close=now)
    options["timing"] = options["timing"] or reading.default_timing
    rule = Rule(**among(Rule))
    scored = sum(question.is_scored for question in reading.questions)
    lines = [
        *reading.summary.lines(),
        f"Questions with an outcome to score: {scored:,} of {len(reading.questions):,}.",
        f"Rule: {rule.describe()}",
    ]
    return reading.contest(rule), plain("\n".join(lines))


def _amount(text: str) -> Decimal:
    try:
        return Decimal(text)
    except InvalidOperation:
        raise ArgumentTypeError(f"“{text}” is not an amount such as 500 or 12.50") from None
