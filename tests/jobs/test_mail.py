import re
from smtplib import SMTPException

import pytest
from django.core.mail.backends.locmem import EmailBackend
from django.test import Client
from django.utils import timezone

from contest.jobs.mail import MAX_ATTEMPTS
from contest.models import Mail
from contest.services import accounts, entrants, outbox, resolutions
from tests import build
from tests.web.browsing import visit
from tests.web.fixtures import day

pytestmark = pytest.mark.usefixtures("mail_on")


def sent(about=""):
    """The bodies of what goes out now with that in its subject, by the start of the address."""
    found = [each for each in build.deliver() if about in each.subject]
    bodies = {each.to[0].split("@")[0]: each.body for each in found}
    assert len(bodies) == len(found)
    return bodies


def test_one_receipt_covers_a_sitting(contest, ann, clock):
    first, second = (build.question(contest, title=title) for title in ("Snow?", "Rain?"))
    for question, chance in ((first, 0.1), (second, 0.2), (first, 0.3)):
        build.forecast(ann, question, chance)
        clock.wait(minutes=2)
    assert sent() == {}
    clock.wait(minutes=30)
    assert "- Snow?: 30%\n- Rain?: 20%" in sent("your forecasts")["ann"]
    assert sent() == {}


def test_nothing_is_queued_without_a_mail_server(settings, contest, ann):
    settings.MAIL_ENABLED = False
    build.played(contest, {ann: 0.5})
    build.release(contest)
    assert not Mail.objects.exists()


def test_no_mail_goes_to_the_unverified_the_unwilling_or_the_removed(organiser, ann, bob, clock):
    cy, di = build.reader("Cy", verified=False), build.reader("Di")
    contest = build.contest(None, organiser, [ann, bob, cy, di], visibility="private")
    build.played(contest, dict.fromkeys([ann, bob, cy, di], 0.5))
    visit(bob, "/accounts/").press("Save", wants_mail=False)
    entrants.set_membership(di.memberships.get(), organiser, is_organiser=None)
    clock.wait(hours=1)
    assert {each.to[0] for each in build.deliver()} == {ann.email}


def test_one_reminder_lists_what_is_unanswered(ann, bob, clock):
    contest = build.contest(members=[ann, bob])
    snow, rain = (build.question(contest, title=t, close_time=day(5)) for t in ("Snow?", "Rain?"))
    build.question(contest, title="Far off?")
    build.question(contest, title="Draft?", close_time=day(5), is_draft=True)
    for person, question in ((ann, snow), (bob, snow), (bob, rain)):
        build.forecast(person, question, 0.5)
    clock.day(3.9)
    assert sent("closing soon") == {}
    clock.day(4.1)
    reminders = sent("1 unanswered question closing soon")
    assert list(reminders) == ["ann"]
    assert re.findall("^- (.*)", reminders["ann"], re.M) == ["Rain? (closes 6 Oct 2030, 12:00 UTC)"]
    clock.day(4.5)
    assert sent() == {}


def test_a_resolution_sent_twice_makes_one_notice_of_the_final_outcome(contest, ann, clock):
    question = build.played(contest, {ann: 0.5}, "no", title="Snow?")
    build.resolve(question, "yes")
    build.resolve(question, "yes")
    assert sent("resolved") == {}
    clock.wait(minutes=16)
    assert "- Snow?: Yes" in sent("1 question resolved")["ann"]
    build.resolve(question, "yes")
    clock.wait(minutes=16)
    assert sent("resolved") == {}


@pytest.mark.parametrize("is_queued", [False, True])
def test_an_undone_resolution_makes_no_notice(organiser, contest, ann, clock, outage, is_queued):
    question = build.played(contest, {ann: 0.5})
    if is_queued:
        clock.wait(minutes=16)
        build.deliver()
        assert Mail.objects.filter(kind="resolved").exclude(due_at=None).exists()
    resolutions.undo(question, organiser)
    outage.clear()
    clock.wait(hours=1)
    assert sent("resolved") == {}


def test_results_go_to_accounts_and_to_imported_addresses(organiser, ann):
    contest = build.contest(None, organiser, timing="spot", prize_pool=50)
    question = build.question(contest)
    build.upload(contest, organiser, "Name,Email,Q1\nCy,cy@example.org,40\nDi,,40")
    build.forecast(ann, question, 0.8)
    build.resolve(question, "yes")
    build.release(contest)
    results = sent("your results")
    assert results.keys() == {"ann", "cy"}
    assert "Ann is ranked 1 of 3, with a total of 69.3. Your prize is $50.00." in results["ann"]
    claim = re.search(r"/claim/\S+", results["cy"])[0]
    assert "the entry Cy" in visit(None, claim)

    build.resolve(question, "no")
    build.release(contest, "It was No")
    assert "Ann is ranked 3 of 3" in sent("corrected results (release 2)")["ann"]


def test_one_click_unsubscribes_without_signing_in(contest, ann, clock):
    question = build.question(contest)
    build.forecast(ann, question, 0.5)
    clock.wait(hours=1)
    [message] = build.deliver()
    link = message.extra_headers["List-Unsubscribe"].strip("<>")
    assert link in message.body
    Client(enforce_csrf_checks=True).post(link, {"List-Unsubscribe": "One-Click"})
    build.forecast(ann, question, 0.6)
    clock.wait(hours=1)
    assert sent() == {}


def test_a_title_cannot_add_a_header(ann, clock):
    contest = build.contest(title="Cup\r\nBcc: eve@example.org")
    build.forecast(ann, build.question(contest), 0.5)
    clock.wait(hours=1)
    [message] = build.deliver()
    assert message.recipients() == [ann.email]
    assert message.message()["Subject"] == "Cup Bcc: eve@example.org: your forecasts"


@pytest.fixture
def outage(monkeypatch):
    """The addresses that the mail server refuses."""
    refused, send = {"ann@example.org"}, EmailBackend.send_messages

    def refusing(self, messages):
        if messages[0].to[0] in refused:
            raise SMTPException("Mailbox unavailable")
        return send(self, messages)

    monkeypatch.setattr(EmailBackend, "send_messages", refusing)
    return refused


def test_a_failing_mail_backs_off_holds_up_no_other_and_goes_later(outage, clock):
    for name in ("ann", "bob"):
        outbox.queue_account_mail(f"{name}@example.org", "Hello", "Words")
    assert list(sent()) == ["bob"]
    assert "Mailbox unavailable" in visit(build.user(is_admin=True), "/site/status/")
    outage.clear()
    assert sent() == {}
    clock.wait(minutes=1)
    assert list(sent()) == ["ann"]


def test_a_mail_that_never_goes_is_given_up_and_forgets_its_link(outage, ann, clock):
    outbox.queue_account_mail(ann.email, "Reset", accounts.password_link(ann))
    waits = []
    for _ in range(MAX_ATTEMPTS):
        build.deliver()
        if due := Mail.objects.get().due_at:
            waits.append(due - timezone.now())
            clock.wait(seconds=waits[-1].total_seconds() + 1)
    assert waits == sorted(set(waits))
    assert len(waits) == MAX_ATTEMPTS - 1
    assert Mail.objects.get().details == {}
