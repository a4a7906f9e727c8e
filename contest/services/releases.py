"""Asking for final results and for bundles. The worker makes them."""

from django.db import transaction

from contest.models import Bundle, Contest, Event, Job, Release, User
from contest.selectors import exports, leaderboard
from contest.services import audit, outbox, staleness
from scoring import InvalidInput


@transaction.atomic
def finalise(contest: Contest, actor: User | None, note: str = "") -> Release:
    staleness.touch(contest)
    last = contest.releases.defer("rows", "archive").first()
    if last and not last.is_ready:
        return last
    if leaderboard.is_pending(contest):
        raise InvalidInput("Results are still being computed. Try again in a moment.")
    board = leaderboard.board(contest)
    if board is None:
        raise InvalidInput("Resolve at least one question first.")
    if last and last.leaderboard_digest == board.digest:
        raise InvalidInput(f"Nothing has changed since release {last.number}.")
    if last and not note:
        raise InvalidInput("Say what this release corrects.", "note")
    number = last.number + 1 if last else 1
    release = contest.releases.create(number=number, note=note, leaderboard_digest=board.digest)
    audit.record(contest, actor, Event.Kind.RELEASE, f"Finalised release {number}. {note}".strip())
    staleness.request(Job.Kind.RELEASE, [release.pk], contest.pk)
    return release


def publish(release: Release, made_from: str | None) -> None:
    """Store a finished release, if it is the very leaderboard that the organiser finalised.

    `made_from` is the leaderboard's settled digest from before its data was read.
    """
    contest = release.contest
    if made_from is None or made_from != leaderboard.settled_digest(contest):
        staleness.request(Job.Kind.RELEASE, [release.pk], contest.pk)
    elif made_from == release.leaderboard_digest:
        release.save()
        outbox.queue_results(release)
    else:
        text = f"Release {release.number} was not published, because the results changed first."
        audit.record(contest, None, Event.Kind.RELEASE, text)
        release.delete()


def current_bundle(contest: Contest, *, is_named: bool) -> bytes | None:
    """The zip file, if it is up to date. Otherwise the worker is asked for it."""
    bundles = Bundle.objects.filter(contest=contest, is_named=is_named)
    for archive in bundles.filter(fingerprint=exports.fingerprint(contest)).values_list("archive"):
        return bytes(archive[0])
    bundle, _ = bundles.defer("archive").get_or_create(contest=contest, is_named=is_named)
    if not contest.jobs.filter(kind=Job.Kind.BUNDLE, target=bundle.pk, stale_since__isnull=False):
        staleness.request(Job.Kind.BUNDLE, [bundle.pk], contest.pk)
    return None
