"""Error replies: a page, or for the API the shape that all of its errors have."""

from http import HTTPStatus

from django.conf import settings
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string


def refusal(request: HttpRequest, status: int, message: str) -> HttpResponse:
    """Uses no session or database, so that it works whatever has gone wrong."""
    if request.path.startswith("/api/"):
        return JsonResponse({"errors": [{"field": None, "message": message}]}, status=status)
    context = {"heading": HTTPStatus(status).phrase, "message": message}
    page = render_to_string("error.html", context | {"site_name": settings.SITE_NAME})
    return HttpResponse(page, status=status)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return refusal(request, 400, "The request could not be understood.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    context = {"heading": "Not allowed", "message": str(exception) or "You may not do that."}
    return render(request, "error.html", context, status=403)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    if request.path.startswith("/api/"):
        return refusal(request, 404, "There is no such route.")
    return render(request, "not_found.html", status=404)


def server_error(request: HttpRequest) -> HttpResponse:
    message = "Something went wrong on our side. Go back and try again: what you typed is kept."
    return refusal(request, 500, message)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = (
        "Nothing was saved, because your sign-in has changed since that page was opened."
        " Go back and reload it: what you typed is kept."
    )
    return refusal(request, 403, message)
