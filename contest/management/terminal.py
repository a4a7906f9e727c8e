"""Progress bars and tables."""

import re
import sys
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

from rich.box import SIMPLE_HEAD
from rich.console import Console
from rich.progress import Progress as Bars
from rich.progress import TaskID
from rich.table import Table
from rich.text import Text

from contest.display import leaderboard
from contest.display.text import count_text, percentile_text
from scoring import InvalidInput, Rule, Standings
from scoring.resampling import RankRanges
from scoring.results import Progress

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    """A file's text must not send commands to the terminal, nor fail on one that is ASCII."""
    encoding = sys.stdout.encoding or "utf-8"
    return _CONTROL.sub("?", text).encode(encoding, "replace").decode(encoding)


def explain(error: InvalidInput) -> str:
    options = {problem.option for problem in getattr(error, "problems", ())} - {"", "columns"}
    flags = " or ".join(f"--{option.replace('_', '-')}" for option in sorted(options))
    return plain(f"{error}\nSettle this with {flags}." if flags else str(error))


@contextmanager
def progress_bars() -> Iterator[Progress]:
    console = Console(stderr=True)
    with Bars(console=console, transient=True, disable=not console.is_terminal) as bars:
        tasks: dict[str, TaskID] = {}

        def show(task: str, done: int, total: int) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(task)
            bars.update(tasks[task], completed=done, total=total)

        yield show


def print_leaderboard(
    standings: Standings,
    ranges: RankRanges,
    people: Mapping[int, leaderboard.Named],
    rule: Rule,
    top: int,
) -> None:
    order, places = leaderboard.display_order(standings, rule)
    shown = order[(places < top) | (standings.forecaster[order] < 0)] if top else order
    table = Table(box=SIMPLE_HEAD, pad_edge=False)
    headings = ["Rank", "Forecaster", "Total", "Answered", "Rank range", "Prize"]
    for heading in headings if rule.prize_pool else headings[:-1]:
        table.add_column(heading, justify="left" if heading == "Forecaster" else "right")
    for row in leaderboard.rows(standings.take(shown), ranges, people, rule):
        name = row.name + " [bot]" * row.is_bot + (f" ({row.note})" if row.note else "")
        cells = [row.rank, name, row.total, str(row.answered), row.rank_range, row.prize]
        # Plain signs, for whatever reads this output.
        cells = [
            cell if cell is name else cell.replace("−", "-").replace("–", "-") for cell in cells
        ]
        texts = [Text(plain(cell)) for cell in cells[: len(table.columns)]]
        table.add_row(*texts, style="italic" if row.is_aggregate else "")
    Console(width=None if sys.stdout.isatty() else 250).print(table)
    ranked = int((standings.rank > 0).sum())
    print(
        f"{count_text(ranked, 'entrant')} ranked.", "--top 0 shows all." * (len(shown) < len(order))
    )
    for group in leaderboard.groups(standings, people):
        place = f"rank {group.place:,}, {percentile_text(group.percentile)} percentile"
        print(plain(f"Median of the {group.size:,} in “{group.name}”: {place}."))
