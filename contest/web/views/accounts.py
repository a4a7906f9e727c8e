"""Your own account: tokens, bots, mail, imported entries, your data, and leaving."""

from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_required
from django.db.models import Q, QuerySet
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from contest.models import Entrant, Token, User
from contest.selectors.personal_data import personal_data
from contest.services import accounts, entrants, outbox
from contest.web.access import Request, UserRequest
from contest.web.forms.accounts import NameForm
from contest.web.pages import number_in, reporting_errors
from scoring import InvalidInput


@login_required
@never_cache
def account(request: UserRequest) -> HttpResponse:
    user, key = request.user, None
    if request.method == "POST":
        with reporting_errors(request):
            form = NameForm(request.POST)
            if not form.is_valid():
                raise InvalidInput(str(form.errors["name"][0]))
            name = form.cleaned_data["name"]
            match request.POST.get("action"):
                case "token":
                    holder = get_object_or_404(
                        _own_accounts(user), pk=number_in(request, "account")
                    )
                    key = accounts.create_token(holder, name)
                case "bot":
                    key = accounts.create_token(accounts.create_bot(user, name))
                case "revoke":
                    own = Token.objects.filter(user__in=_own_accounts(user))
                    own.filter(pk=number_in(request, "token")).delete()
                    messages.success(request, "Token revoked.")
                case "mail":
                    accounts.set_mail(user, wanted="wants_mail" in request.POST)
                    messages.success(request, "Saved.")
        if key is None:
            return redirect("account")
    context = {
        "key": key,
        "accounts": _own_accounts(user),
        "tokens": Token.objects.filter(user__in=_own_accounts(user)).select_related("user"),
        "claimable": entrants.claimable_by_email(user),
    }
    return render(request, "account/home.html", context)


@login_required
def download_data(request: UserRequest) -> HttpResponse:
    response = JsonResponse(personal_data(request.user), json_dumps_params={"indent": 1})
    response["Content-Disposition"] = 'attachment; filename="my-data.json"'
    return response


@login_required
def delete_account(request: UserRequest) -> HttpResponse:
    if request.method == "POST":
        if request.POST.get("name", "").strip().casefold() != request.user.username.casefold():
            messages.error(request, "Type your name to confirm.")
        else:
            with reporting_errors(request):
                accounts.delete(request.user)
                logout(request)
                messages.success(request, "Your account has been deleted.")
                return redirect("home")
    return render(request, "account/delete.html")


def claim_by_link(request: Request, entrant_id: int, code: str) -> HttpResponse:
    unclaimed = Entrant.objects.filter(user=None, is_active=True, contest__is_ready=True)
    entrant = get_object_or_404(unclaimed.exclude(claim_code=""), pk=entrant_id)
    if not constant_time_compare(code, entrant.claim_code):
        raise Http404
    if request.method == "POST" and isinstance(request.user, User):
        return _claim(request, entrant, request.user)
    return render(request, "claim.html", {"entrant": entrant})


@require_POST
@login_required
def claim_by_email(request: UserRequest, entrant_id: int) -> HttpResponse:
    entrant = get_object_or_404(entrants.claimable_by_email(request.user), pk=entrant_id)
    return _claim(request, entrant, request.user)


# Mail programs post here for their own unsubscribe button. The signed code is the proof.
@csrf_exempt
def unsubscribe(request: Request, code: str) -> HttpResponse:
    recipient = outbox.recipient_of(code)
    if recipient is None:
        raise Http404
    if request.method == "POST":
        accounts.set_mail(recipient, wanted=False)
    return render(request, "unsubscribe.html", {"is_done": not recipient.wants_mail})


def _claim(request: Request, entrant: Entrant, user: User) -> HttpResponse:
    with reporting_errors(request):
        entrants.claim(entrant, user)
        messages.success(request, f"The entry “{entrant.name}” is now yours.")
        return redirect(entrant.contest)
    return redirect("account")


def _own_accounts(user: User) -> QuerySet[User]:
    return User.objects.filter(Q(pk=user.pk) | Q(owner=user)).order_by("pk")
