"""Forecasts as the intervals over which they stood."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from scoring.arrays import Bools, Floats, Ints, Table
from scoring.question import Entries, Question


@dataclass(frozen=True, eq=False)
class Timeline(Table):
    """Each forecast that stood at all, oldest first. It stands from `start` until before `end`."""

    forecaster: Ints
    made: Ints
    start: Ints
    end: Ints
    values: Floats
    is_peer: Bools

    def peers(self) -> Self:
        return self if self.is_peer.all() else self.take(self.is_peer)

    def changes(self) -> Ints:
        """Every instant at which a forecast starts or stops standing, in order."""
        instants = np.sort(np.concatenate([self.start, self.end]))
        return instants[np.diff(instants, prepend=instants[:1] - 1) > 0]

    def count_at(self, instants: Ints) -> Ints:
        started = np.searchsorted(self.start, instants, side="right")
        return started - np.searchsorted(np.sort(self.end), instants, side="right")

    def within(self, start: int, end: int) -> Self:
        """What stood between two times, cut to fit."""
        cut = replace(self, start=np.maximum(self.start, start), end=np.minimum(self.end, end))
        stood = cut.start < cut.end
        return cut if stood.all() else cut.take(stood)


def build_timeline(question: Question, entries: Entries, outsiders: ArrayLike = ()) -> Timeline:
    """Work out when each entry stood.

    `outsiders` (bots, where the rule says so) are scored but are not peers. If nobody else has
    forecast, they are the peers, so that there is still a Community Prediction.
    """
    # Both sorts are stable, so of one person's entries at one instant the later one wins.
    by_person = np.lexsort((entries.time, entries.forecaster))
    replaced = np.diff(entries.forecaster[by_person]) == 0
    end = np.full(len(entries), question.actual_close)
    end[by_person[:-1][replaced]] = entries.time[by_person[1:][replaced]]
    end = np.minimum(end, question.actual_close)
    start = np.maximum(entries.time, question.open_time)

    order = np.lexsort((entries.forecaster, entries.time))
    rows = order[((start < end) & ~entries.withdrawn)[order]]
    is_peer = ~np.isin(entries.forecaster[rows], outsiders)
    return Timeline(
        forecaster=entries.forecaster[rows],
        made=entries.time[rows],
        start=start[rows],
        end=end[rows],
        values=entries.values[rows],
        is_peer=is_peer if is_peer.any() else ~is_peer,
    )


@dataclass(frozen=True, eq=False)
class Series(Table):
    """An aggregate over time. Each row holds until the next; a row of NaN means there is none."""

    time: Ints
    values: Floats

    def at(self, instants: Ints) -> Floats:
        before_first = np.full((1, *self.values.shape[1:]), np.nan)
        rows = np.searchsorted(self.time, instants, side="right")
        return np.concatenate([before_first, self.values])[rows]

    def as_timeline(self, forecaster: int, close: int) -> Timeline:
        """The aggregate as a forecaster who is nobody's peer."""
        return Timeline(
            forecaster=np.full(len(self), forecaster),
            made=self.time,
            start=self.time,
            end=np.append(self.time, close)[1:],
            values=self.values,
            is_peer=np.zeros(len(self), bool),
        ).take(~np.isnan(self.values[:, 0]))
