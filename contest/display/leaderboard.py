"""A leaderboard's rows, its histogram, and how groups did."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from html import escape
from typing import Protocol

import numpy as np
from django.utils.safestring import SafeString

from contest.display.axes import number_axis
from contest.display.plot import Plot
from contest.display.text import DASH, money, percentile_text, score_text, share_text
from scoring import AGGREGATE_NAMES, COMMUNITY, SKILL, Rule, Standings
from scoring.arrays import Ints
from scoring.resampling import RankRanges

MOST_GROUPS = 12
_MARKED_GROUPS = 3


class Named(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def is_bot(self) -> bool: ...
    @property
    def group(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Row:
    forecaster: int
    name: str
    is_bot: bool
    is_aggregate: bool
    is_ranked: bool
    rank: str
    place: int
    note: str
    total: str
    answered: int
    coverage: str
    percentile: str
    brier: str
    rank_range: str
    first: str
    prize: str


@dataclass(frozen=True)
class Group:
    """Each figure is the median over its ranked members."""

    name: str
    size: int
    total: float
    place: int
    percentile: float


def display_order(standings: Standings, rule: Rule) -> tuple[Ints, Ints]:
    """The rows in the order shown, and how many places come before each.

    Those under the minimum go last. Other unranked rows sit where they would have come, and
    take up no place, so the first ten places always show ten ranked people.
    """
    too_few = (standings.answered < rule.min_answers) & (standings.forecaster >= 0)
    order = np.argsort(too_few, kind="stable")
    takes_place = ((standings.rank > 0) | too_few)[order]
    return order, np.minimum(takes_place.cumsum() - takes_place, max(takes_place.sum() - 1, 0))


def rows(
    standings: Standings,
    ranges: RankRanges,
    people: Mapping[int, Named],
    rule: Rule,
    currency: str = "",
) -> list[Row]:
    """For every row of `standings`: cut them down to a page first."""
    spans = ranges.rows_of(standings.forecaster)
    columns = {name: column.tolist() for name, column in standings.columns().items()}
    made = []
    for index, span in enumerate(spans.tolist()):
        row = {name: column[index] for name, column in columns.items()}
        number = row["forecaster"]
        note = ""
        if not row["rank"]:
            too_few = number >= 0 and row["answered"] < rule.min_answers
            note = "too few answers" if too_few else f"unranked; would be {row['place']:,}"
        made.append(
            Row(
                forecaster=number,
                name=AGGREGATE_NAMES.get(number) or people[number].name,
                is_bot=number >= 0 and people[number].is_bot,
                is_aggregate=number < 0,
                is_ranked=bool(row["rank"]),
                rank=f"{row['rank']:,}" if row["rank"] else DASH,
                place=row["place"],
                note=note,
                total=score_text(row["total"], rule.score),
                answered=row["answered"],
                coverage=share_text(row["coverage"]),
                percentile=percentile_text(row["percentile"]),
                brier=score_text(row["brier"], "brier"),
                rank_range=f"{ranges.low[span]:,}–{ranges.high[span]:,}" if span >= 0 else DASH,
                first=share_text(ranges.first_share[span]) if span >= 0 else DASH,
                prize=money(row["prize_cents"], currency) if row["prize_cents"] else DASH,
            )
        )
    return made


def groups(standings: Standings, people: Mapping[int, Named]) -> list[Group]:
    """The largest groups, best first."""
    ranked = standings.take(standings.rank > 0)
    members = defaultdict(list)
    for row, number in enumerate(ranked.forecaster.tolist()):
        if group := people[number].group:
            members[group].append(row)
    found = []
    for name in sorted(members, key=lambda name: -len(members[name]))[:MOST_GROUPS]:
        own = ranked.take(np.array(members[name]))
        total, rank, percentile = np.median([own.total, own.rank, own.percentile], axis=1).tolist()
        found.append(Group(name, len(own), total, math.ceil(rank), percentile))
    return sorted(found, key=lambda group: group.place)


def totals_histogram(
    standings: Standings, rule: Rule, marked_groups: list[Group], you: int | None = None
) -> SafeString | None:
    totals = standings.total[standings.rank > 0]
    if len(totals) < 5:
        return None
    marks = [
        (standings.total[row], label, style)
        for number, label, style in (
            (you, "You", "own"),
            (COMMUNITY, "Community", "crowd"),
            (SKILL, "Skill", "skill"),
        )
        if number is not None and (row := standings.of(number)) is not None
    ]
    marks += [
        (group.total, f"{group.name[:24]} (median)", "outcome")
        for group in marked_groups[:_MARKED_GROUPS]
    ]
    marks = [mark for mark in marks if not np.isnan(mark[0])]
    # A few disasters would squeeze everyone else into a corner, so they join the last bar.
    bulk = np.quantile(totals, (0, 0.98) if rule.lowest_wins else (0.02, 1), method="nearest")
    span = [*bulk, *(total for total, _, _ in marks)]
    bins = int(np.clip(np.sqrt(len(totals)) * 1.5, 6, 48))
    x = number_axis(
        min(span), max(span), f"Total ({'lower' if rule.lowest_wins else 'higher'} is better)"
    )
    counts, edges = np.histogram(totals.clip(x.low, x.high), bins, (x.low, x.high))
    y = number_axis(0, counts.max() * (1.1 + len(marks) / 8), "Entrants", least_step=1)
    plot = Plot(x, y, "How many ranked entrants have each total")
    tips = [f"From {score_text(e, rule.score)}: {c:,}" for e, c in zip(edges, counts, strict=False)]
    plot.bars(edges, counts, "plain", tips)
    plot.flags(marks)
    return plot.html()


def rows_html(
    lines: list[Row], *, has_prizes: bool, report_url: str = "", you: int | None = None
) -> SafeString:
    """A leaderboard's table rows. A template would take seconds over thousands of them."""
    parts = []
    for row in lines:
        name = escape(row.name)
        if report_url and not row.is_aggregate:
            name = f'<a href="{report_url}{row.forecaster}/">{name}</a>'
        tags = ["bot"] * row.is_bot + ["you"] * (row.forecaster == you)
        name += "".join(f' <span class="tag">{tag}</span>' for tag in tags)
        name += f"<small>{escape(row.note)}</small>" if row.note else ""
        style = ' class="aggregate"' if row.is_aggregate else ""
        style = ' class="yours" id="you"' if row.forecaster == you else style
        prize = f"<td>{escape(row.prize)}</td>" if has_prizes else ""
        details = (row.first, row.percentile, f"{row.answered:,}", row.coverage, row.brier)
        parts.append(
            f'<tr{style}><td>{row.rank}</td><th scope="row">{name}</th><td><b>{row.total}</b></td>'
            f"{prize}<td>{row.rank_range}</td>"
            + "".join(f"<td>{escape(detail)}</td>" for detail in details)
            + "</tr>\n"
        )
    return SafeString("".join(parts))
