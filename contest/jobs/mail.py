"""Sending the outbox. Mail is marked after it goes: a crash can repeat one, never lose it."""

import logging
import time
from datetime import timedelta

from django.conf import settings
from django.core.mail import get_connection
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from contest.jobs.letters import compose
from contest.jobs.results import Store
from contest.models import Entrant, Job, Mail, Member, Question
from contest.models.blobs import digest
from contest.services import outbox, staleness

log = logging.getLogger(__name__)

REMIND_BEFORE = timedelta(hours=24)
MAX_ATTEMPTS = 8
_KEEP = timedelta(days=30)
_BATCH = 500
# Then other slow jobs get their turn.
_ROUND_SECONDS = 5


def send_due(_: int) -> Store:
    if not settings.MAIL_ENABLED:
        return lambda: None
    _queue_reminders()
    _queue_notices()
    due = Mail.objects.filter(due_at__lte=timezone.now()).select_related(
        "contest", "user", "entrant"
    )
    # Someone is waiting for account mail, and "account" sorts first.
    if batch := list(due.order_by("kind", "due_at")[:_BATCH]):
        _send(batch)
        Mail.objects.filter(due_at=None, created__lt=timezone.now() - _KEEP).delete()
    return lambda: staleness.request(Job.Kind.MAIL, [0], None)


def _send(batch: list[Mail]) -> None:
    deadline, server = time.monotonic() + _ROUND_SECONDS, get_connection()
    for mail in batch:
        row = Mail.objects.filter(pk=mail.pk)
        try:
            if message := compose(mail):
                server.open()
                server.send_messages([message])
        except Exception as error:
            log.warning("Mail %s was not sent: %s", mail.pk, type(error).__name__)
            server = get_connection()
            retry = timezone.now() + timedelta(minutes=3**mail.attempts / 4)
            is_last = mail.attempts + 1 >= MAX_ATTEMPTS
            row.update(
                due_at=None if is_last else retry,
                details={} if is_last else mail.details,
                attempts=F("attempts") + 1,
                error=f"{type(error).__name__}: {error}"[:300],
            )
        else:
            # The details of account mail hold a link that signs someone in.
            row.update(due_at=None, details={}, error="")
        if time.monotonic() > deadline:
            break
    server.close()


def _queue_reminders() -> None:
    """One for each day on which some of a contest's questions close."""
    now = timezone.now()
    closing = Question.objects.filter(
        Question.status_filter("open", now),
        close_time__lte=now + REMIND_BEFORE,
        open_time__lte=now - REMIND_BEFORE / 2,
        contest__is_ready=True,
    )
    for contest, day in {
        (pk, close.date()) for pk, close in closing.values_list("contest", "close_time")
    }:
        key = f"reminder {contest} {day}"
        if Mail.objects.filter(key=key).exists():
            continue
        members = Member.objects.filter(contest=contest).exclude(user__email="")
        outbox.queue(
            [
                *(
                    Mail(
                        kind=Mail.Kind.REMINDER,
                        key=f"{key} {user}",
                        contest_id=contest,
                        user_id=user,
                    )
                    for user in members.values_list("user", flat=True)
                ),
                # Never sent: it notes that this day's reminders have been queued.
                Mail(kind=Mail.Kind.REMINDER, key=key, contest_id=contest, due_at=None),
            ]
        )


def _queue_notices() -> None:
    """One for each entrant, covering all of a contest's resolutions that have stood long enough."""
    now = timezone.now()
    due = Question.objects.filter(announce_time__lte=now)
    for contest in set(due.values_list("contest", flat=True)):
        with transaction.atomic():
            locked = due.filter(contest=contest).select_for_update(no_key=True)
            times = dict(locked.values_list("pk", "announce_time"))
            Question.objects.filter(pk__in=times).update(announce_time=None)
            # Older ones were resolved while the site had no mail server.
            ids = [pk for pk, due in times.items() if due and now - due < timedelta(days=1)]
            entrants = Entrant.objects.filter(forecasts__question__in=ids, user__email__gt="")
            outbox.queue(
                [
                    Mail(
                        kind=Mail.Kind.RESOLVED,
                        key=f"resolved {digest(times)} {user}",
                        contest_id=contest,
                        user_id=user,
                        details={"questions": ids},
                    )
                    for user in entrants.values_list("user", flat=True).distinct()
                ]
            )
