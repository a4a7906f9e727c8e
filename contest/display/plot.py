"""The one way that charts are drawn: SVG that stretches to any width while its text does not.

Labels and dots are placed in percent. Lines go in an inner SVG that scales freely. Everything is
styled by class, in the stylesheet.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from html import escape
from typing import NamedTuple

import numpy as np
from django.utils.safestring import SafeString
from numpy.typing import ArrayLike

from scoring.arrays import Floats
from scoring.times import SECOND, to_iso


class Tick(NamedTuple):
    """`instant`, an ISO time, lets the page relabel it in the reader's zone."""

    value: float
    label: str
    instant: str = ""


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Sequence[Tick] = ()
    title: str = ""

    def share(self, values: ArrayLike) -> Floats:
        return np.clip((np.asarray(values, float) - self.low) / (self.high - self.low or 1), 0, 1)


@dataclass
class Plot:
    """`description` is read out in place of the picture."""

    x: Axis
    y: Axis
    description: str
    size: str = "medium"
    _shapes: list[str] = field(default_factory=list)
    _marks: list[str] = field(default_factory=list)
    _legend: list[str] = field(default_factory=list)

    def line(self, xs: ArrayLike, ys: ArrayLike, style: str) -> None:
        """NaN leaves a gap."""
        path = "".join(f"M{points}" for points in self._runs(xs, ys))
        self._shapes.append(f'<path class="line {style}" d="{path}"/>')

    def band(self, xs: ArrayLike, lows: ArrayLike, highs: ArrayLike, style: str) -> None:
        back = self._runs(np.asarray(xs)[::-1], np.asarray(lows)[::-1])[::-1]
        path = "".join(f"M{a} {b}Z" for a, b in zip(self._runs(xs, highs), back, strict=True))
        self._shapes.append(f'<path class="band {style}" d="{path}"/>')

    def bars(self, edges: ArrayLike, heights: ArrayLike, style: str, tips: Sequence[str]) -> None:
        lefts, tops = self.x.share(edges) * 100, (1 - self.y.share(heights)) * 100
        for left, right, top, tip in zip(lefts, lefts[1:], tops, tips, strict=False):
            if top < 100:
                gap = (right - left) * 0.06
                self._marks.append(
                    f'<rect class="bar {style}" x="{left + gap:.2f}%" y="{top:.1f}%"'
                    f' width="{right - left - 2 * gap:.2f}%" height="{100 - top:.1f}%">'
                    f"<title>{escape(tip)}</title></rect>"
                )

    def dot(self, x: float, y: float, style: str, tip: str = "") -> None:
        self._marks.append(
            f'<circle class="dot {style}" cx="{self.x.share(x):.2%}" cy="{1 - self.y.share(y):.2%}"'
            f' r="4.5"><title>{escape(tip)}</title></circle>'
        )

    def flags(self, marks: Sequence[tuple[float, str, str]]) -> None:
        """Labelled upright lines, each (x, label, style).

        Labels point to the side with more room and step down towards it, so none crosses a line.
        """
        point_left = sum(float(self.x.share(x)) for x, _, _ in marks) > len(marks) / 2
        anchor, shift = ("end", -6) if point_left else ("start", 6)
        for step, (x, label, style) in enumerate(sorted(marks, reverse=point_left)):
            at = f"{self.x.share(x):.2%}"
            self._marks.append(
                f'<line class="line {style}" x1="{at}" x2="{at}" y1="{15 * step}" y2="100%"/>'
                f'<text class="flag {style}" x="{at}" dx="{shift}" y="{11 + 15 * step}"'
                f' text-anchor="{anchor}">{escape(label)}</text>'
            )

    def level(self, y: float, label: str, style: str) -> None:
        """A labelled line across the chart."""
        at = 1 - float(self.y.share(y))
        self._shapes.append(f'<path class="line {style}" d="M0 {at * 1000:.0f}H1000"/>')
        self._marks.append(
            f'<text class="flag {style}" x="6" y="{at:.2%}" dy="{15 if at < 0.12 else -6}">'
            f"{escape(label)}</text>"
        )

    def tips(self, edges: ArrayLike, texts: Sequence[str]) -> None:
        """Invisible columns between times, each showing a text and its time under the pointer."""
        lefts = (self.x.share(edges) * 100).tolist()
        times = [to_iso(time - time % SECOND) for time in np.asarray(edges).tolist()]
        self._marks += [
            f'<rect class="tip" x="{left:.1f}%" width="{right - left:.1f}%" height="100%">'
            f'<title data-instant="{time}">{escape(text)} · {time}</title></rect>'
            for left, right, text, time in zip(lefts, lefts[1:], texts, times, strict=False)
            if text and right - left >= 0.1
        ]

    def key(self, label: str, style: str) -> None:
        self._legend.append(f'<li><i class="swatch {style}"></i>{escape(label)}</li>')

    def html(self) -> SafeString:
        widest = max((len(tick.label) for tick in self.y.ticks), default=0)
        margin = "bare" if not widest else "narrow" if widest <= 5 else "wide"
        y_title = f'<p class="y-title">{escape(self.y.title)}</p>' if self.y.title else ""
        x_title = f'<p class="x-title">{escape(self.x.title)}</p>' if self.x.title else ""
        legend = f'<ul class="legend">{"".join(self._legend)}</ul>' if self._legend else ""
        return SafeString(
            f'<figure class="chart chart-{self.size} chart-{margin}">{y_title}<div class="frame">'
            f'<svg role="img" aria-label="{escape(self.description)}">{self._axes()}'
            '<svg viewBox="0 0 1000 1000" preserveAspectRatio="none">'
            f"{''.join(self._shapes)}</svg>{''.join(self._marks)}</svg></div>"
            f"{x_title}{legend}</figure>"
        )

    def _axes(self) -> str:
        parts = ['<line class="axis" x2="100%" y1="100%" y2="100%"/>']
        for tick in self.y.ticks:
            y = f"{1 - self.y.share(tick.value):.2%}"
            parts.append(
                f'<line class="grid" x2="100%" y1="{y}" y2="{y}"/>'
                f'<text x="-8" y="{y}" dy="4" text-anchor="end">{escape(tick.label)}</text>'
            )
        is_crowded = sum(len(tick.label) + 2 for tick in self.x.ticks) > 40
        for place, tick in enumerate(self.x.ticks):
            x = float(self.x.share(tick.value))
            anchor = "start" if x < 0.04 else "end" if x > 0.96 else "middle"
            extras = ' class="minor"' if is_crowded and place % 2 else ""
            extras += f' data-instant="{tick.instant}"' if tick.instant else ""
            parts.append(
                f'<text x="{x:.2%}" y="100%" dy="18" text-anchor="{anchor}"{extras}>'
                f"{escape(tick.label)}</text>"
            )
        return "".join(parts)

    def _runs(self, xs: ArrayLike, ys: ArrayLike) -> list[str]:
        """The coordinates of each unbroken stretch of points."""
        points = np.column_stack([self.x.share(xs), 1 - self.y.share(ys)]) * 1000
        present = np.concatenate([[False], ~np.isnan(points[:, 1]), [False]])
        bounds = np.flatnonzero(np.diff(present)).reshape(-1, 2)
        whole = np.nan_to_num(points).round().astype(int)
        return [" ".join(map(str, whole[a:b].ravel().tolist())) for a, b in bounds]


def steps(times: ArrayLike, end: float, *levels: ArrayLike) -> list[Floats]:
    """Points that hold each level until the next time, and the last until `end`."""
    xs = np.repeat(np.append(times, end), 2)[1:-1]
    return [xs, *(np.repeat(np.asarray(level, float), 2) for level in levels)]
