"""Queuing mail. Nothing is queued unless a mail server is configured; the worker sends it."""

import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.core.signing import BadSignature, Signer

from contest.models import Contest, Entrant, Mail, Release, User

RECEIPT_WINDOW = timedelta(minutes=30)


def queue(mails: list[Mail]) -> None:
    if settings.MAIL_ENABLED:
        Mail.objects.bulk_create(mails, ignore_conflicts=True, batch_size=500)


def queue_account_mail(address: str, subject: str, body: str) -> None:
    details = {"to": address, "subject": subject, "body": body}
    queue([Mail(kind=Mail.Kind.ACCOUNT, key=secrets.token_hex(16), details=details)])


def queue_receipt(user: User, contest: Contest, now: datetime) -> None:
    """One receipt covers everything that was saved in a half hour, and goes at the end of it."""
    if settings.MAIL_ENABLED and user.email and user.wants_mail:
        window = int(now.timestamp() // RECEIPT_WINDOW.total_seconds()) + 1
        end = datetime.fromtimestamp(window * RECEIPT_WINDOW.total_seconds(), now.tzinfo)
        key = f"receipt {contest.pk} {user.pk} {window}"
        queue(
            [
                Mail(
                    kind=Mail.Kind.RECEIPT,
                    key=key,
                    contest=contest,
                    user=user,
                    created=now,
                    due_at=end,
                )
            ]
        )


def queue_results(release: Release) -> None:
    placed = {row[0] for row in release.rows}
    reachable = release.contest.entrants.exclude(user=None, email="")
    queue(
        [
            Mail(
                kind=Mail.Kind.RESULTS,
                key=f"results {release.pk} {entrant}",
                contest=release.contest,
                user_id=user,
                entrant_id=entrant,
                details={"release": release.pk},
            )
            for entrant, user in reachable.values_list("id", "user_id")
            if entrant in placed
        ]
    )


def unsubscribe_code(recipient: User | Entrant) -> str:
    return _signer().sign(f"{recipient._meta.model_name}-{recipient.pk}")


def recipient_of(code: str) -> User | Entrant | None:
    try:
        kind, pk = _signer().unsign(code).split("-")
    except BadSignature:
        return None
    return (User if kind == "user" else Entrant).objects.filter(pk=pk).first()


def _signer() -> Signer:
    return Signer(salt="unsubscribe")
