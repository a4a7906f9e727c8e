"""Creating a contest, its overview and settings, finalising it and deleting it."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.views.decorators.http import require_POST

from contest.models import Contest, Question
from contest.selectors import leaderboard
from contest.services import contests, entrants, releases
from contest.web.access import UserRequest, for_organisers
from contest.web.forms.base import showing_errors
from contest.web.forms.contests import ContestSettingsForm, NewContestForm, ReleaseForm
from contest.web.pages import reporting_errors


@login_required
def new_contest(request: UserRequest) -> HttpResponse:
    if not request.user.may_create_contests:
        raise PermissionDenied("Ask this site's admin to let you create contests.")
    form = NewContestForm(request.POST or None)
    if form.is_valid():
        with showing_errors(form):
            contest = contests.create(Contest(**form.contest_fields()), request.user)
            messages.success(request, "Contest created. Now add its questions.")
            return redirect("manage", contest.slug)
    return render(request, "manage/new_contest.html", {"form": form})


@for_organisers
def overview(request: UserRequest, contest: Contest) -> HttpResponse:
    now = timezone.now()
    counts = {s: Count("pk", filter=Question.status_filter(s, now)) for s in Question.Status.values}
    context = {
        "counts": contest.questions.aggregate(total=Count("pk"), **counts),
        "members": contest.members.count(),
        "release": contest.releases.only("number", "contest").first(),
    }
    return render(request, "manage/overview.html", context)


@require_POST
@for_organisers
def invite(request: UserRequest, contest: Contest) -> HttpResponse:
    entrants.set_invite(contest, active="revoke" not in request.POST)
    messages.success(request, "Any earlier invite link no longer works.")
    return redirect("manage", contest.slug)


@for_organisers
def contest_settings(request: UserRequest, contest: Contest) -> HttpResponse:
    form = ContestSettingsForm(
        request.POST or None, initial=ContestSettingsForm.initial_for(contest)
    )
    if form.is_valid():
        with showing_errors(form), transaction.atomic():
            contests.update(
                contest, request.user, form.contest_fields(), form.cleaned_data["reason"]
            )
            contests.set_aliases(contest, form.cleaned_data["aliases"])
            messages.success(request, "Settings saved.")
            return redirect("manage", contest.slug)
        contest.refresh_from_db()
    context = {"form": form, "is_locked": contests.is_locked(contest)}
    return render(request, "manage/settings.html", context)


@for_organisers
def finalise(request: UserRequest, contest: Contest) -> HttpResponse:
    form = ReleaseForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with showing_errors(form):
            release = releases.finalise(contest, request.user, form.cleaned_data["note"])
            messages.success(request, f"Finalised release {release.number}.")
            return redirect("results", contest.slug)
    unresolved = contest.questions.filter(is_draft=False, resolution="")
    context = {
        "form": form,
        "board": leaderboard.board(contest),
        "previous": contest.releases.only("number", "contest").first(),
        "unresolved": unresolved.count(),
    }
    return render(request, "manage/finalise.html", context)


@require_POST
@for_organisers
def delete_contest(request: UserRequest, contest: Contest) -> HttpResponse:
    if request.POST.get("slug", "").strip() != contest.slug:
        messages.error(request, f"To delete the contest, type {contest.slug} in the box.")
    else:
        with reporting_errors(request):
            contests.delete(contest)
            messages.success(request, "Contest deleted.")
            return redirect("home")
    return redirect("settings", contest.slug)
