import re

import pytest
from django.urls import reverse

from contest.models import Mail, Token, User
from contest.services import accounts
from tests import build
from tests.web.browsing import visit

PASSWORD, NEW_PASSWORD = "purple otter lamp", "green heron chair"


def sign_up(name="Cy", **typed):
    typed = {"username": name, "password1": PASSWORD} | typed
    return visit(None, "/accounts/signup/").press("Sign up", typed)


def sign_in(name, password=PASSWORD, **query):
    return visit(None, "/accounts/login/", **query).press("Sign in", login=name, password=password)


def signed_in(page):
    return getattr(page.response.wsgi_request.user, "username", "")


def link_in(text):
    return re.search(r"https?://[^/]+(/accounts/\S+)", text)[1]


def set_password(link):
    return visit(None, link).press("Change", password1=NEW_PASSWORD, password2=NEW_PASSWORD)


def test_signing_up_out_and_in_needs_no_mail():
    page = sign_up("Zoë O'Neil", email="zoe@example.org")
    assert signed_in(page) == "Zoë O'Neil"
    assert not signed_in(page.go("/accounts/").press("Sign out"))
    assert signed_in(sign_in("zoë o'neil")) == signed_in(sign_in("ZOE@example.org")) == "Zoë O'Neil"
    assert not signed_in(sign_in("Zoë O'Neil", "a wrong password"))
    assert not Mail.objects.exists()


@pytest.mark.parametrize(
    "typed",
    [
        *({"username": name} for name in ("ANN", "cy@example.org", "=1+1", "a\0", "x" * 61, "")),
        *({"password1": password} for password in ("short", "password123")),
        {"email": "nowhere"},
    ],
)
def test_a_bad_sign_up_is_refused(ann, typed):
    assert sign_up(**typed).errors
    assert User.objects.count() == 1


@pytest.mark.parametrize(("back", "ends"), [("/scoring/", "/scoring/"), ("//example.org/", "/")])
def test_signing_in_leads_back_only_within_the_site(back, ends):
    build.user("Cy", password=PASSWORD)
    assert sign_in("Cy", next=back).url == ends


def test_guessing_a_password_is_held_back(clock):
    build.user("Cy", password=PASSWORD)
    for _ in range(10):
        sign_in("Cy", "a guess")
    assert "Too many failed login attempts" in sign_in("Cy")
    clock.wait(minutes=11)
    assert signed_in(sign_in("Cy"))


def test_a_mailed_link_resets_a_password_once(mail_on, ann):
    for address in (ann.email, "stranger@example.org"):
        visit(None, "/accounts/password/reset/").press("Send", email=address)
    [message] = build.deliver()
    assert message.to == [ann.email]
    assert "Hello from Foretally" in message.body
    assert signed_in(set_password(link_in(message.body))) == "Ann"
    assert signed_in(sign_in("Ann", NEW_PASSWORD))
    assert not visit(None, link_in(message.body)).soup.select("[name=password1]")
    assert Mail.objects.get().details == {}


def test_without_mail_an_admin_passes_on_a_reset_link(ann):
    assert "ask its admin" in visit(None, "/accounts/password/reset/")
    page = visit(build.user(is_admin=True), "/site/people/", q="Ann").press("Password link")
    link = link_in(page.texts(".copy code")[0])
    assert signed_in(set_password(link)) == "Ann"
    assert not visit(None, link).soup.select("[name=password1]")


def test_a_mailed_link_confirms_an_address(mail_on):
    page = sign_up(email="cy@example.org")
    [message] = build.deliver()
    page.go(link_in(message.body)).press("Confirm")
    assert User.objects.get().emailaddress_set.get().verified


def test_the_first_admin_link_works_once():
    build.user("Script", is_admin=True)
    link = reverse("first_admin", args=[accounts.setup_code()])
    first, second = visit(None, link), visit(None, link)
    assert first.press("Create admin", username="Root", password="123").errors
    page = first.press("Create admin", username="Root", password=PASSWORD)
    assert page.go("/site/status/").status == 200
    assert second.press("Create admin", username="Late", password=PASSWORD).status == 404

    # Leaving only an admin who cannot sign in would bring the link back to life.
    assert "needs an admin" in page.go("/site/people/?q=Root").press("Save", rights="").errors
    assert "needs an admin" in page.go("/accounts/delete/").press("Delete", name="Root").errors
    assert visit(None, link).status == 404


def test_an_admin_decides_who_may_create_contests(ann):
    assert visit(ann, "/contests/new/").status == 403
    visit(build.user(is_admin=True), "/site/people/", q="Ann").press("Save", rights="host")
    assert [visit(ann, url).status for url in ("/contests/new/", "/site/people/")] == [200, 403]


def test_a_token_is_shown_once_and_only_its_owner_can_revoke_it(ann, bob):
    page = visit(ann, "/accounts/").press("Create bot", name="Annbot")
    [key], token = page.texts(".copy code"), Token.objects.get()
    assert (token.digest, token.user.owner) == (Token.digest_of(key), ann)
    assert key not in page.reload()
    client = build.browser_of(bob)
    client.post("/accounts/", {"action": "revoke", "token": token.pk})
    client.post("/accounts/", {"action": "token", "account": token.user_id})
    assert Token.objects.get() == token
    page.press("Revoke")
    assert not Token.objects.exists()


@pytest.mark.parametrize(("name", "error"), [("ann", "taken"), ("x" * 61, "at most 60")])
def test_a_bad_name_for_a_bot_is_explained(ann, name, error):
    assert error in visit(ann, "/accounts/").press("Create bot", name=name).errors
    assert not ann.bots.exists()
