from django.http import HttpRequest, HttpResponse
from django.urls import path

from benchmarks.measure import bare_read
from contest.urls import *  # noqa: F403
from contest.urls import urlpatterns as site_patterns


def nothing(request: HttpRequest) -> HttpResponse:
    return HttpResponse()


def rows(request: HttpRequest, question: int) -> HttpResponse:
    return HttpResponse(str(bare_read([question])))


urlpatterns = [*site_patterns, path("nothing", nothing), path("rows/<int:question>", rows)]
