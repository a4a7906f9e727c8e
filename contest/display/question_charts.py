"""The charts on a question's page."""

import numpy as np
from django.utils.safestring import SafeString
from numpy.typing import ArrayLike

from contest.display.axes import number_axis, percent_axis, range_axis, time_axis
from contest.display.plot import Axis, Plot, steps
from contest.display.text import count_text
from scoring import CrowdSummary, Discrete, MultipleChoice, Question, Ranged, Timeline
from scoring.analysis import SkillSummary
from scoring.arrays import Floats, Ints
from scoring.scores import PeerField, peer_score_so_far
from scoring.times import SECOND
from scoring.types import percent

OPTION_COLOURS = 8
_SHORTEST_AXIS = 240 * SECOND


def option_style(index: int) -> str:
    return f"option-{index % OPTION_COLOURS}"


def history_chart(
    question: Question,
    crowd: CrowdSummary | None,
    skill: SkillSummary | None,
    own: Timeline,
    until: int,
) -> SafeString:
    """The Community Prediction over time, up to `until`. With no crowd, your forecasts alone."""
    kind = question.type
    own_lines = own.values
    if isinstance(kind, Ranged):
        own_lines = kind.quantile_positions(own.values, 0.5)[:, None]
    y = percent_axis("Chance of Yes" if kind.width == 1 else "Chance of each option")
    if isinstance(kind, Ranged):
        shown: list[ArrayLike] = [
            own_lines,
            crowd.quartiles if crowd else [],
            skill.centres if skill else [],
        ]
        y = _zoomed_axis(question, kind, np.concatenate([np.ravel(each) for each in shown]))
    first = min([*own.start[:1], *(crowd.time[:1] if crowd else []), until - _SHORTEST_AXIS])
    description = "The Community Prediction over time" if crowd else "Your forecasts over time"
    plot = Plot(time_axis(int(first), until), y, description, size="large")

    options = kind.options if isinstance(kind, MultipleChoice) else ()
    for line in range(own_lines.shape[1]):
        colour = option_style(line) if options else ""
        if crowd:
            xs, low, centre, high = steps(crowd.time, until, *crowd.quartiles[:, line].T)
            plot.band(xs, low, high, f"{colour} faint" if options else "crowd")
            plot.line(xs, centre, colour or "crowd")
        if skill:
            xs, centre = steps(skill.time, until, skill.centres[:, line])
            plot.line(xs, centre, f"skill {colour}")
        gaps = np.full(len(own), np.nan)
        xs = np.column_stack([own.start, np.minimum(own.end, until), own.end]).ravel()
        ys = np.column_stack([own_lines[:, line], own_lines[:, line], gaps]).ravel()
        if not options or not crowd:
            plot.line(xs, ys, colour or "own")
        if options:
            plot.key(options[line], colour)
    if crowd:
        plot.tips(np.append(crowd.time, until), _history_tips(question, crowd))
    for start, row, values in zip(own.start[-40:], own_lines[-40:], own.values[-40:], strict=True):
        for line, level in enumerate(row):
            style = option_style(line) if options else "own"
            plot.dot(start, level, style, f"You: {kind.describe(values)}")

    if crowd and not options:
        plot.key("Community Prediction", "crowd")
        plot.key("Middle half", "crowd wash")
    if skill:
        plot.key("Skill Prediction", "skill")
    if len(own):
        plot.key("You", "own round")
    if question.is_scored and not options:
        level = question.outcome.position if kind.ranged else question.outcome.index
        plot.level(level, f"Outcome: {kind.describe_resolution(question.resolution)}", "outcome")
    return plot.html()


def density_chart(
    question: Question, crowd: Floats | None, skill: Floats | None, own: Floats | None
) -> SafeString:
    """Where CDFs put their probability, with the outcome marked once there is one."""
    kind = question.type
    assert isinstance(kind, Ranged)
    curves = [
        (label, style, np.diff(cdf))
        for label, style, cdf in (
            ("Community Prediction", "crowd", crowd),
            ("Skill Prediction", "skill", skill),
            ("You", "own", own),
        )
        if cdf is not None and not np.isnan(cdf[0])
    ]
    top = max((masses.max() for _, _, masses in curves), default=1) * 1.12
    description = "How likely each outcome is: the higher the curve, the likelier"
    plot = Plot(range_axis(kind, question.unit), Axis(0, top), description, size="small")
    edges: Floats = np.linspace(0, 1, kind.width)
    for label, style, masses in curves:
        xs: Floats = (edges[:-1] + edges[1:]) / 2
        ys: Floats = masses
        if isinstance(kind, Discrete):
            xs, ys = steps(edges[:-1], 1, masses)
        if style != "skill":
            plot.band(xs, np.zeros(len(xs)), ys, style)
        plot.line(xs, ys, style)
        plot.key(label, style)
    if question.is_scored:
        label = f"Outcome: {kind.describe_resolution(question.resolution)}"
        plot.flags([(question.outcome.position, label, "outcome")])
    return plot.html()


def forecast_histogram(crowd: CrowdSummary, own: Floats | None) -> SafeString:
    """Of the standing forecasts on a yes-or-no question."""
    counts = crowd.histogram
    y = number_axis(0, max(counts.max(), 1) * 1.15, "Forecasters", least_step=1)
    plot = Plot(percent_axis(), y, "How many forecasters give each probability", size="small")
    tips = [f"{5 * step}% to {5 * step + 5}%: {count:,}" for step, count in enumerate(counts)]
    plot.bars(np.linspace(0, 1, len(counts) + 1), counts, "crowd", tips)
    if own is not None:
        plot.flags([(own[0], f"You: {percent(own[0])}", "own")])
    return plot.html()


def peer_score_chart(question: Question, own: Timeline, field: PeerField) -> SafeString:
    evenly = np.linspace(question.open_time, question.actual_close, 100).astype(np.int64)
    instants: Ints = np.union1d(evenly, own.start[-100:])
    score = peer_score_so_far(question, own, field, instants)
    margin = max(np.abs(score).max() * 0.1, 0.1)
    y = number_axis(min(score.min(), 0) - margin, max(score.max(), 0) + margin, "Peer score so far")
    x = time_axis(question.open_time, question.actual_close)
    plot = Plot(x, y, "How your Peer score built up over time", size="small")
    plot.band(instants, np.zeros(len(score)), score, "own")
    plot.line(instants, score, "own")
    return plot.html()


def _zoomed_axis(question: Question, kind: Ranged, positions: Floats) -> Axis:
    if question.is_scored:
        positions = np.append(positions, question.outcome.position)
    positions = positions[~np.isnan(positions)]
    low, high = (positions.min(), positions.max()) if len(positions) else (0, 1)
    margin = max((high - low) * 0.15, 0.05)
    return range_axis(kind, question.unit, max(low - margin, 0), min(high + margin, 1))


def _history_tips(question: Question, crowd: CrowdSummary) -> list[str]:
    kind = question.type
    describe = (lambda row: kind.describe_centre(row[0])) if kind.ranged else kind.describe
    return [
        f"{describe(centres)} from {count_text(count, 'forecaster')}" if count else ""
        for count, centres in zip(crowd.forecasters.tolist(), crowd.quartiles[:, :, 1], strict=True)
    ]
