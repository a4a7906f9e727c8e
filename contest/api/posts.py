"""The post: a question as bots read it, with the caller's own forecasts."""

from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from itertools import zip_longest
from typing import Annotated, Literal, NotRequired, TypedDict
from zlib import crc32

import numpy as np
from django.utils import timezone

from contest.api.aggregates import Aggregations, aggregations
from contest.api.formats import encoded
from contest.api.values import forecast_values, seconds, spell_resolution
from contest.models import Contest, Forecast, Question
from contest.selectors import crowd, forecasts, visibility
from contest.selectors.crowd import VisibleCrowd
from contest.selectors.visibility import Viewer
from scoring import MultipleChoice, QuestionType, Ranged


class OwnForecast(TypedDict):
    start_time: Annotated[float, "Unix seconds."]
    end_time: Annotated[float | None, "When it was replaced or withdrawn."]
    forecast_values: Annotated[list[float], "[no, yes], the options' probabilities, or the CDF."]


class OwnForecasts(TypedDict):
    history: Annotated[list[OwnForecast], "Oldest first."]
    latest: OwnForecast | None


class Scaling(TypedDict):
    range_min: Annotated[float, "Unix seconds for a date. Half a step out if discrete."]
    range_max: float
    zero_point: Annotated[float | None, "Null on a linear scale."]
    inbound_outcome_count: Annotated[int, "A CDF has one more value than this."]
    nominal_min: Annotated[float, "The lowest outcome in the range."]
    nominal_max: float
    continuous_range: Annotated[list[float], "The points at which a CDF is given."]


class PostQuestion(TypedDict):
    id: int
    key: Annotated[str, "Its id in exported files."]
    type: Annotated[str, "`binary`, `multiple_choice`, `numeric`, `discrete` or `date`."]
    status: Annotated[str, "`upcoming`, `open`, `closed` or `resolved`. A draft is `upcoming`."]
    title: str
    description: str
    resolution_criteria: str
    fine_print: Annotated[str, "Always empty: it is part of the criteria."]
    unit: str
    open_time: datetime
    scheduled_close_time: datetime
    scheduled_resolve_time: datetime
    actual_resolve_time: datetime | None
    spot_scoring_time: datetime | None
    cp_reveal_time: Annotated[datetime | None, "Null if the crowd is never hidden."]
    resolution: str | None
    question_weight: float
    include_bots_in_aggregates: bool
    aggregations: Aggregations
    my_forecasts: OwnForecasts
    options: NotRequired[list[str]]
    group_variable: NotRequired[str]
    open_lower_bound: NotRequired[bool]
    open_upper_bound: NotRequired[bool]
    scaling: NotRequired[Scaling]


class Project(TypedDict):
    id: int
    slug: str
    name: str
    visibility: Annotated[str, "`normal` for a public contest, else `unlisted` or `private`."]


class Category(TypedDict):
    id: Annotated[int, "A checksum of the name."]
    name: str


class Projects(TypedDict):
    default_project: Annotated[Project, "The contest."]
    tournament: list[Project]
    category: list[Category]


class Post(TypedDict):
    id: int
    title: str
    curation_status: Literal["draft", "approved"]
    published_at: datetime | None
    nr_forecasters: Annotated[int, "0 while the crowd is hidden."]
    forecasts_count: Annotated[int, "0 while the crowd is hidden."]
    projects: Projects
    question: PostQuestion


def posts(viewer: Viewer, questions: Sequence[Question], *, with_history: bool) -> list[Post]:
    """The viewer must be allowed to see the questions."""
    crowds, own = crowd.crowds(questions), forecasts.histories(viewer, questions)
    return [
        _post(question, crowds.get(question.pk), own[question.pk], with_history)
        for question in questions
    ]


def _post(
    question: Question, visible: VisibleCrowd | None, own: list[Forecast], with_history: bool
) -> Post:
    contest, kind = question.contest, question.type
    status = Question.Status.UPCOMING if question.is_draft else question.status_at(timezone.now())
    inner: PostQuestion = {
        "id": question.pk,
        "key": question.key,
        "type": kind.name,
        "status": status,
        "title": question.title,
        "description": question.description,
        "resolution_criteria": question.resolution_criteria,
        "fine_print": "",
        "unit": question.unit,
        "open_time": question.open_time,
        "scheduled_close_time": question.close_time,
        "scheduled_resolve_time": question.due_time or question.close_time,
        "actual_resolve_time": question.resolved_time,
        "spot_scoring_time": question.spot_time,
        "cp_reveal_time": visibility.reveal_time(question),
        "resolution": spell_resolution(kind, question.resolution) or None,
        "question_weight": question.weight,
        "include_bots_in_aggregates": contest.bots_are_peers,
        "aggregations": aggregations(kind, visible, with_history=with_history),
        "my_forecasts": _own_forecasts(kind, own),
    }
    if isinstance(kind, MultipleChoice):
        inner["options"], inner["group_variable"] = list(kind.options), ""
    if isinstance(kind, Ranged):
        inner["open_lower_bound"], inner["open_upper_bound"] = kind.open_lower, kind.open_upper
        inner["scaling"] = _scaling(kind)
    project = _project(contest)
    return {
        "id": question.pk,
        "title": question.title,
        "curation_status": "draft" if question.is_draft else "approved",
        "published_at": None if question.is_draft else question.published,
        "nr_forecasters": visible.forecasters if visible else 0,
        "forecasts_count": visible.forecasts if visible else 0,
        "projects": {
            "default_project": project,
            "tournament": [project],
            "category": [{"id": crc32(n.encode()), "name": n} for n in question.categories],
        },
        "question": inner,
    }


def _project(contest: Contest) -> Project:
    is_public = contest.visibility == Contest.Visibility.PUBLIC
    return {
        "id": contest.pk,
        "slug": contest.slug,
        "name": contest.title,
        "visibility": "normal" if is_public else contest.visibility,
    }


def _own_forecasts(kind: QuestionType, entries: list[Forecast]) -> OwnForecasts:
    history: list[OwnForecast] = [
        {
            "start_time": seconds(entry.time),
            "end_time": seconds(following.time) if following else None,
            "forecast_values": forecast_values(kind, values),
        }
        for entry, following in zip_longest(entries, entries[1:])
        if (values := entry.values) is not None
    ]
    return {"history": history, "latest": history[-1] if history else None}


@lru_cache(maxsize=512)
def _scaling(kind: Ranged) -> Scaling:
    low, high = kind.span
    edges = np.linspace(low, high, kind.width)
    if kind.zero_point is not None:
        edges[1:-1] = kind.value_at(np.linspace(0, 1, kind.width)[1:-1])
    scaling = Scaling(
        range_min=low,
        range_max=high,
        zero_point=kind.zero_point,
        inbound_outcome_count=kind.bins,
        nominal_min=kind.minimum,
        nominal_max=kind.maximum,
        continuous_range=edges.tolist(),
    )
    return encoded(scaling)
