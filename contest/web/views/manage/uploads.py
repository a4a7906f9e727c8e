"""Importing forecasts: upload a file, check how it was read, and confirm."""

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from contest.models import Contest, Upload
from contest.selectors import visibility
from contest.services import uploads
from contest.web.access import UserRequest, for_organisers
from contest.web.forms.uploads import ReadOptionsForm
from contest.web.pages import Live, reporting_errors


@for_organisers
def new_upload(request: UserRequest, contest: Contest) -> HttpResponse:
    if request.method == "POST":
        if "file" in request.FILES:
            return redirect(
                uploads.receive(contest, request.user, request.FILES.getlist("file")[0])
            )
        messages.error(request, "Choose a file first.")
    context = {
        "uploads": contest.uploads.defer("preview"),
        "has_questions": visibility.published_questions(contest).exists(),
        "megabytes": settings.MAX_UPLOAD_BYTES // 10**6,
    }
    return render(request, "manage/uploads.html", context)


@for_organisers
def upload(request: UserRequest, contest: Contest, upload_id: int) -> HttpResponse:
    found = get_object_or_404(contest.uploads, pk=upload_id)
    live = Live(request, found.state, found.percent_done)
    if live.is_current:
        return live.no_change()
    if "remove" in request.POST:
        uploads.remove(found, request.user)
        return redirect("uploads", contest.slug)
    form = None
    if found.state == Upload.State.PREVIEW:
        form = ReadOptionsForm(found, request.POST or None)
        if form.is_valid():
            with reporting_errors(request):
                # Any correction is previewed before it is imported.
                if "confirm" in request.POST and form.options() == form.stored:
                    uploads.confirm(found)
                else:
                    uploads.reread(found, form.options())
            return redirect(found)
    return render(request, "manage/upload.html", {"upload": found, "form": form, "live": live})
