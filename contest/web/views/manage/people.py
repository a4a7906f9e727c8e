"""Members and entrants."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from contest.models import Contest
from contest.selectors import exports
from contest.services import entrants
from contest.web.access import UserRequest, for_organisers
from contest.web.forms.base import showing_errors
from contest.web.forms.contests import EntrantForm
from contest.web.pages import attachment, number_in, paged, reporting_errors

_ROLES = {"organiser": True, "member": False, "remove": None}


@for_organisers
def members(request: UserRequest, contest: Contest) -> HttpResponse:
    everyone = contest.members.select_related("user").order_by("-is_organiser", "user__username")
    if request.method == "POST" and request.POST.get("role") in _ROLES:
        member = get_object_or_404(everyone, pk=number_in(request, "member"))
        with reporting_errors(request):
            entrants.set_membership(member, request.user, is_organiser=_ROLES[request.POST["role"]])
            messages.success(request, "Saved.")
        return redirect("home" if member.user == request.user else request.get_full_path())
    search = request.GET.get("q", "").strip()
    page = paged(request, everyone.filter(user__username__icontains=search))
    return render(request, "manage/members.html", {"page": page, "search": search})


@for_organisers
def entrant_list(request: UserRequest, contest: Contest) -> HttpResponse:
    active, search = contest.entrants.filter(is_active=True), request.GET.get("q", "").strip()
    context = {
        "page": paged(request, active.filter(name__icontains=search).order_by("pk")),
        "search": search,
        "has_unclaimed": active.exclude(claim_code="").exists(),
    }
    return render(request, "manage/entrants.html", context)


@for_organisers
def entrant(request: UserRequest, contest: Contest, entrant_id: int) -> HttpResponse:
    person = get_object_or_404(contest.entrants, pk=entrant_id, is_active=True)
    form = EntrantForm(request.POST or None, initial=vars(person))
    if form.is_valid():
        with showing_errors(form):
            entrants.rule_on(person, request.user, **form.cleaned_data)
            messages.success(request, f"Saved {person.name}.")
            return redirect("manage_entrants", contest.slug)
    return render(request, "manage/entrant.html", {"form": form, "entrant": person})


@require_POST
@for_organisers
def claim_links(request: UserRequest, contest: Contest) -> HttpResponse:
    return attachment(exports.claim_links_csv(contest), f"{contest.slug}-claim-links.csv")
