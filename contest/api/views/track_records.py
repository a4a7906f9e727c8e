from functools import lru_cache
from typing import Annotated, Any, TypedDict, cast

from rest_framework import serializers
from rest_framework.exceptions import NotFound

from contest.api import finding, standings
from contest.api.endpoints import Request, endpoint
from contest.api.errors import Refusal
from contest.api.formats import encoded
from contest.api.standings import Forecaster
from contest.api.views.scores import NO_SCORES
from contest.selectors import leaderboard, track
from scoring import AGGREGATE_NAMES, COMMUNITY, SKILL
from scoring.track_record import BinaryRecord, ChoiceRecord, RangedRecord, TrackRecord


class Categories(serializers.Serializer):
    category = serializers.ListField(
        child=serializers.CharField(),
        default=list,
        max_length=100,
        help_text="Keep the questions that are in any of these.",
    )


class Counts(TypedDict):
    questions: int
    forecasts: int
    forecasters: int


class BinaryEvidence(Counts):
    community_brier: float | None
    skill_brier: float | None
    share_worse_if_calibrated: float | None
    community: BinaryRecord | None
    skill: BinaryRecord | None


class ChoiceEvidence(Counts):
    community_brier: float | None
    skill_brier: float | None
    community: ChoiceRecord | None
    skill: ChoiceRecord | None


class RangedEvidence(Counts):
    community_crps: float | None
    skill_crps: float | None
    uniform_crps: float | None
    community: RangedRecord | None
    skill: RangedRecord | None


class Evidence(TypedDict):
    binary: BinaryEvidence
    multiple_choice: ChoiceEvidence
    ranged: RangedEvidence


class Scope(TypedDict):
    is_pending: Annotated[bool, "Whether the latest results have yet to be analysed."]
    categories: Annotated[list[str], "All that can be chosen."]


class CrowdRecord(Scope):
    record: Annotated[Evidence | None, "As in track-record.json. Null until there are results."]


class Records(TypedDict):
    entrant: TrackRecord
    community: Annotated[TrackRecord, "On the questions that the entrant answered."]
    skill: TrackRecord


class EntrantRecord(Scope, Forecaster):
    record: Records | None


@endpoint("GET", query=Categories())
def get_site_track_record(request: Request, query: dict[str, Any]) -> CrowdRecord:
    """Read how well the aggregates have done across public contests."""
    return _crowd_record(track.whole_site(), query)


@endpoint("GET", query=Categories())
def get_track_record(request: Request, contest: str, query: dict[str, Any]) -> CrowdRecord:
    """Read how well the aggregates have done in a contest."""
    return _crowd_record(track.Scope([finding.contest(request.user, contest)]), query)


@endpoint("GET", query=Categories())
@leaderboard.consistently
def get_entrant_track_record(
    request: Request, contest: str, entrant_id: int, query: dict[str, Any]
) -> EntrantRecord:
    """Read how well an entrant has done, beside the aggregates."""
    found = finding.contest(request.user, contest)
    scope = track.Scope([found])
    if not scope.boards or scope.boards[found.pk].standings.of(entrant_id) is None:
        raise NotFound(NO_SCORES)
    return {
        **standings.forecaster(leaderboard.people(found, [entrant_id]), entrant_id),
        **_scope(scope),
        "record": _records(scope, _chosen(scope, query), found.pk, entrant_id),
    }


def _crowd_record(scope: track.Scope, query: dict[str, Any]) -> CrowdRecord:
    return {**_scope(scope), "record": _evidence(scope, _chosen(scope, query))}


def _scope(scope: track.Scope) -> Scope:
    return {"is_pending": scope.is_pending, "categories": list(track.categories(scope))}


def _chosen(scope: track.Scope, query: dict[str, Any]) -> tuple[str, ...]:
    if unknown := [name for name in query["category"] if name not in track.categories(scope)]:
        raise Refusal(400, {"category": f"No scored question is in “{unknown[0][:100]}”."})
    return tuple(sorted(set(query["category"])))


@lru_cache(maxsize=64)
def _evidence(scope: track.Scope, chosen: tuple[str, ...]) -> Evidence | None:
    evidence = track.evidence(scope, chosen)
    return encoded(cast(Evidence, evidence.as_json())) if evidence else None


@lru_cache(maxsize=64)
def _records(
    scope: track.Scope, chosen: tuple[str, ...], contest_id: int, entrant_id: int
) -> Records | None:
    evidence = track.evidence(scope, chosen, ("entrant", {contest_id: entrant_id}))
    if evidence is None:
        return None
    community, skill = (evidence.records[AGGREGATE_NAMES[each]] for each in (COMMUNITY, SKILL))
    return encoded(Records(entrant=evidence.records["entrant"], community=community, skill=skill))
