"""Running the site: the first admin, people's rights, health and status."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.db import DatabaseError
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache

from contest.models import Job, User
from contest.selectors.status import site_status
from contest.services import accounts
from contest.web.access import UserRequest, for_admins
from contest.web.forms.accounts import FirstAdminForm
from contest.web.forms.base import showing_errors
from contest.web.pages import number_in, paged, reporting_errors


def healthz(request: HttpRequest) -> HttpResponse:
    """Redis and the workers are left out: without them, people can still forecast and read."""
    try:
        Job.objects.exists()
    except DatabaseError:
        return HttpResponse("The database is not ready.\n", "text/plain", status=503)
    return HttpResponse("ok\n", "text/plain")


def first_admin(request: HttpRequest, code: str) -> HttpResponse:
    expected = accounts.setup_code()
    if expected is None or not constant_time_compare(code, expected):
        raise Http404
    form = FirstAdminForm(request.POST or None)
    if form.is_valid():
        with showing_errors(form):
            name, password = form.cleaned_data["username"], form.cleaned_data["password"]
            admin = accounts.create_user(name, password, is_admin=True)
            login(request, admin, backend=settings.AUTHENTICATION_BACKENDS[0])
            messages.success(request, "You are this site's admin. Next, create a contest.")
            return redirect("home")
    return render(request, "site/first_admin.html", {"form": form})


@for_admins
@never_cache
def people(request: UserRequest) -> HttpResponse:
    everyone, reset = User.objects.filter(owner=None).order_by("-is_admin", "-is_host", "pk"), None
    if request.method == "POST":
        person = get_object_or_404(everyone, pk=number_in(request, "user"))
        if "reset" in request.POST:
            reset = person, accounts.password_link(person)
        else:
            rights = request.POST.get("rights")
            with reporting_errors(request):
                accounts.set_rights(person, is_admin=rights == "admin", is_host=rights == "host")
                messages.success(request, f"Saved {person.username}'s rights.")
                if person == request.user and not person.is_admin:
                    return redirect("home")
            return redirect(request.get_full_path())
    search = request.GET.get("q", "").strip()
    page = paged(request, everyone.filter(username__icontains=search))
    return render(request, "site/people.html", {"page": page, "search": search, "reset": reset})


@for_admins
def status(request: UserRequest) -> HttpResponse:
    return render(request, "site/status.html", {"status": site_status()})
