from datetime import datetime
from typing import Annotated, Any, TypedDict

from django.http import HttpResponse
from django.urls import reverse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.response import Response

from contest.api import finding
from contest.api.endpoints import Request, endpoint, file_reply
from contest.api.paging import Page, Paging, page, window
from contest.api.shapes import schema_of
from contest.selectors import exports
from contest.services import releases

_ZIP, _CSV = "application/zip", "text/csv; charset=utf-8"


class BundleOptions(serializers.Serializer):
    named = serializers.BooleanField(
        default=False, help_text="For organisers: entrants' names in place of pseudonyms."
    )


class Building(TypedDict):
    message: str


class FinalResults(TypedDict):
    number: int
    created_at: datetime
    note: str
    rule: str
    bundle: Annotated[str, "The address of its zip file."]


class FinalResultsPage(Page):
    results: list[FinalResults]


_BUILDING = {202: OpenApiResponse(schema_of(Building), "Ask again after `Retry-After` seconds.")}


@endpoint("GET", query=BundleOptions(), refusals=[403], other_replies=file_reply(_ZIP) | _BUILDING)
def get_bundle(request: Request, contest: str, query: dict[str, Any]) -> HttpResponse:
    """Download a contest as it stands.

    The zip file has the questions, the forecasts that anyone may see, and the results.
    """
    found = finding.contest(request.user, contest)
    if query["named"]:
        finding.require_organiser(request.user, found)
    if archive := releases.current_bundle(found, is_named=query["named"]):
        return _file(archive, _ZIP, f"{found.slug}.zip")
    waiting = Building(message="The bundle is being built. Ask again in a moment.")
    return Response(waiting, 202, headers={"Retry-After": "1"})


@endpoint("GET", other_replies=file_reply(_CSV))
def get_leaderboard_file(request: Request, contest: str) -> HttpResponse:
    """Download the whole leaderboard."""
    found = finding.contest(request.user, contest)
    return _file(exports.leaderboard_csv(found), _CSV, f"{found.slug}-leaderboard.csv")


@endpoint("GET", query=Paging())
def list_releases(request: Request, contest: str, query: dict[str, Any]) -> FinalResultsPage:
    """List a contest's final results, newest first."""
    found = finding.contest(request.user, contest)
    ready = found.releases.filter(is_ready=True).defer("rows", "archive", "questions")
    results: list[FinalResults] = [
        {
            "number": release.number,
            "created_at": release.created,
            "note": release.note,
            "rule": release.rule,
            "bundle": request.build_absolute_uri(
                reverse("api:release_bundle", args=[found.slug, release.number])
            ),
        }
        for release in ready[window(query)]
    ]
    return {**page(request, query, ready.count()), "results": results}


@endpoint("GET", other_replies=file_reply(_ZIP))
def get_release_bundle(request: Request, contest: str, number: int) -> HttpResponse:
    """Download a release, which never changes."""
    found = finding.contest(request.user, contest)
    for (archive,) in found.releases.filter(number=number, is_ready=True).values_list("archive"):
        return _file(bytes(archive), _ZIP, f"{found.slug}-release-{number}.zip")
    raise NotFound("There is no such release.")


def _file(data: bytes, media_type: str, name: str) -> HttpResponse:
    disposition = content_disposition_header(as_attachment=True, filename=name)
    return HttpResponse(data, media_type, headers={"Content-Disposition": disposition})
