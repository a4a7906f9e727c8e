"""Wording each mail, when it is sent. It tells people only of their own forecasts and results."""

from collections.abc import Callable
from datetime import timedelta

from allauth.account.models import EmailAddress
from django.conf import settings
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils import timezone

from contest.display.text import count_text, money, score_text
from contest.models import Contest, Forecast, Mail, Question, Release
from contest.selectors import forecasts, releases, visibility
from contest.services import audit, outbox
from scoring.times import to_micros

# A subject, and paragraphs. None if there is no longer anything to say.
Letter = tuple[str, list[str]] | None


def compose(mail: Mail) -> EmailMessage | None:
    if mail.kind == Mail.Kind.ACCOUNT:
        return EmailMessage(mail.details["subject"], mail.details["body"], to=[mail.details["to"]])
    recipient, contest = mail.user or mail.entrant, mail.contest
    if recipient is None or contest is None or not recipient.wants_mail:
        return None
    address = recipient.email
    if mail.user:
        # An unconfirmed address may be someone else's.
        confirmed = EmailAddress.objects.filter(user=mail.user, primary=True, verified=True)
        may_see = visibility.may_enter(mail.user, contest)
        address = "".join(confirmed.values_list("email", flat=True)) if may_see else ""
    letter = _WRITERS[mail.kind](mail, contest) if address else None
    if letter is None:
        return None
    subject, paragraphs = letter
    stop = _link("unsubscribe", outbox.unsubscribe_code(recipient))
    return EmailMessage(
        subject=" ".join(f"{contest.title}: {subject}".split()),
        body="\n\n".join([*paragraphs, f"To get no more mail about contests: {stop}\n"]),
        to=[address],
        headers={
            "List-Unsubscribe": f"<{stop}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        },
    )


def _receipt(mail: Mail, contest: Contest) -> Letter:
    since = to_micros(mail.created - timedelta(seconds=1))
    own = Forecast.objects.filter(
        entrant__user=mail.user, entrant__contest=contest, time__gte=since
    )
    latest = {each.question_id: each for each in own.select_related("question").order_by("pk")}
    lines = [f"- {each.question.title}: {each.describe(each.question)}" for each in latest.values()]
    ending = f"You can change them until they close: {_link('sheet', contest.slug)}"
    return ("your forecasts", ["These are saved:", "\n".join(lines), ending]) if lines else None


def _reminder(mail: Mail, contest: Contest) -> Letter:
    now = timezone.now()
    closing = contest.questions.filter(Question.status_filter("open", now))
    closing = closing.filter(close_time__lte=now + timedelta(days=2))
    answered = forecasts.standing(mail.user, closing) if mail.user else {}
    lines = [
        f"- {question.title} (closes {audit.spell_time(contest, question.close_time)})"
        for question in closing
        if question.pk not in answered
    ]
    if not lines or contest.entrants.filter(user=mail.user, disqualified=True).exists():
        return None
    subject = f"{count_text(len(lines), 'unanswered question')} closing soon"
    return subject, ["You have no forecast on:", "\n".join(lines), _link("sheet", contest.slug)]


def _resolved(mail: Mail, contest: Contest) -> Letter:
    resolved = contest.questions.filter(pk__in=mail.details["questions"]).exclude(resolution="")
    lines = [f"- {question.title}: {question.outcome_text}" for question in resolved]
    ending = f"See how you did: {_link('own_report', contest.slug)}"
    return (
        (f"{count_text(len(lines), 'question')} resolved", ["\n".join(lines), ending])
        if lines
        else None
    )


def _results(mail: Mail, contest: Contest) -> Letter:
    release = Release.objects.defer("rows", "archive", "questions").get(pk=mail.details["release"])
    rows, entrant = releases.contents(release.pk, release.created).rows, mail.entrant
    if entrant is None:
        return None
    row = next(row for row in rows if row.entrant == entrant.pk)
    ranked = sum(each.rank > 0 for each in rows)
    place = f"is ranked {row.rank:,} of {ranked:,}" if row.rank else "is unranked"
    text = f"{entrant.name} {place}, with a total of {score_text(row.total or 0, release.score)}."
    if row.prize_cents:
        text += f" Your prize is {money(row.prize_cents, release.currency)}."
    link = f"Your report: {_link('report', contest.slug, entrant.pk)}"
    if entrant.claim_code:
        link = (
            f"Claim your entry to see your report: {_link('claim', entrant.pk, entrant.claim_code)}"
        )
    subject = (
        "your results" if release.number == 1 else f"corrected results (release {release.number})"
    )
    return subject, [text, *filter(None, [release.note]), link]


def _link(name: str, *args: object) -> str:
    return settings.SITE_URL + reverse(name, args=args)


_WRITERS: dict[str, Callable[[Mail, Contest], Letter]] = {
    Mail.Kind.RECEIPT: _receipt,
    Mail.Kind.REMINDER: _reminder,
    Mail.Kind.RESOLVED: _resolved,
    Mail.Kind.RESULTS: _results,
}
