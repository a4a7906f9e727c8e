from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponse

from contest.web.errors import refusal

# Room for the rest of the form around an uploaded file.
_FORM_BYTES = 100_000


def refuse_unusable_requests(
    get_response: Callable[[HttpRequest], HttpResponse],
) -> Callable[[HttpRequest], HttpResponse]:
    """Turn away, unread, what is too large to store or holds text that no database takes."""

    def middleware(request: HttpRequest) -> HttpResponse:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return refusal(request, 400, "The address holds a NUL character.")
        length = request.META.get("CONTENT_LENGTH") or ""
        # Django would read such a body as empty.
        if not length and "HTTP_TRANSFER_ENCODING" in request.META:
            return refusal(request, 411, "Send the body with a Content-Length, not in chunks.")
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if request.path.endswith("/manage/import/"):
            limit = settings.MAX_UPLOAD_BYTES
        if length.isdigit() and int(length) > limit + _FORM_BYTES:
            return refusal(request, 413, f"That is too large. The limit is {limit // 10**6} MB.")
        return get_response(request)

    return middleware
