"""A question's Community and Skill Predictions, from its stored summary."""

from collections.abc import Iterator
from functools import lru_cache
from typing import Annotated, NotRequired, TypedDict

import numpy as np

from contest.api.formats import encoded
from contest.api.values import forecast_values, seconds
from contest.selectors.crowd import VisibleCrowd
from scoring import QuestionType, Ranged
from scoring.arrays import Floats, Ints


class AggregatePoint(TypedDict):
    start_time: Annotated[float, "Unix seconds. The values are exact at this instant."]
    end_time: Annotated[float | None, "When the next point starts. Null for the last."]
    centers: Annotated[
        list[float],
        "The probability of Yes, or of each option, or the median's place on the range (0 to 1).",
    ]
    median: NotRequired[Annotated[float, "On a range, in the question's units."]]
    interval_lower_bounds: NotRequired[Annotated[list[float], "Lower quartiles, as `centers`."]]
    interval_upper_bounds: NotRequired[Annotated[list[float], "Upper quartiles, as `centers`."]]
    forecaster_count: NotRequired[int]
    forecast_values: NotRequired[Annotated[list[float], "The whole forecast. In `latest` only."]]


class Aggregate(TypedDict):
    latest: Annotated[AggregatePoint | None, "Null while it is hidden, or no forecast stands."]
    history: Annotated[list[AggregatePoint], "Oldest first. Empty in lists, unless asked for."]


class Aggregations(TypedDict):
    recency_weighted: Annotated[Aggregate, "The Community Prediction."]
    skill_weighted: Annotated[Aggregate, "The Skill Prediction."]


_NONE = Aggregate(latest=None, history=[])


def aggregations(
    kind: QuestionType, crowd: VisibleCrowd | None, *, with_history: bool
) -> Aggregations:
    if crowd is None:
        return {"recency_weighted": _NONE, "skill_weighted": _NONE}
    # The Skill Prediction moves at scheduled reviews, with no new digest.
    reviews = len(crowd.skill.time) if crowd.skill else 0
    return (_remember_long if with_history else _remember_short)(kind, crowd, reviews, with_history)


def _build(
    kind: QuestionType, crowd: VisibleCrowd, reviews: int, with_history: bool
) -> Aggregations:
    summary, skill = crowd.summary, crowd.skill
    shown = slice(None if with_history else -1, None)

    def aggregate(points: list[AggregatePoint], latest: Floats) -> Aggregate:
        last = None
        if points and not np.isnan(summary.latest[0]):
            last = points[-1].copy()
            last["forecast_values"] = forecast_values(kind, latest)
        return {"latest": last, "history": points if with_history else []}

    lows, centres, highs = summary.quartiles[shown].transpose(2, 0, 1)
    counts, community = summary.forecasters[shown].tolist(), []
    for row, point in _points(kind, summary.time[shown], centres):
        point["interval_lower_bounds"] = lows[row].tolist()
        point["interval_upper_bounds"] = highs[row].tolist()
        point["forecaster_count"] = counts[row]
        community.append(point)
    both = Aggregations(recency_weighted=aggregate(community, summary.latest), skill_weighted=_NONE)
    if skill:
        points = [point for _, point in _points(kind, skill.time[shown], skill.centres[shown])]
        both["skill_weighted"] = aggregate(points, skill.latest)
    return encoded(both)


def _points(
    kind: QuestionType, times: Ints, centres: Floats
) -> Iterator[tuple[int, AggregatePoint]]:
    """Each with its row. Instants at which no forecast stood are left out."""
    starts = [seconds(time) for time in times.tolist()]
    ends = [*starts[1:], None]
    medians = kind.value_at(centres[:, 0]).tolist() if isinstance(kind, Ranged) else None
    for row in np.flatnonzero(~np.isnan(centres[:, 0])).tolist():
        point = AggregatePoint(
            start_time=starts[row], end_time=ends[row], centers=centres[row].tolist()
        )
        if medians:
            point["median"] = medians[row]
        yield row, point


_remember_short = lru_cache(maxsize=512)(_build)
_remember_long = lru_cache(maxsize=128)(_build)
