"""Creating, changing and deleting contests."""

from collections.abc import Iterable
from copy import copy

from django.db import transaction

from contest.display.text import money
from contest.models import Alias, Contest, Event, Member, User
from contest.services import audit, staleness
from scoring import InvalidInput

# Taken by other pages under /contests/.
RESERVED_SLUGS = ("new",)


@transaction.atomic
def create(contest: Contest, organiser: User | None) -> Contest:
    check_slug(contest.slug)
    contest.set_rule(contest.rule)
    contest.save()
    if organiser:
        Member.objects.create(contest=contest, user=organiser, is_organiser=True)
    return contest


def check_slug(slug: str) -> None:
    # In the API, a number is a contest's id.
    if slug.isdigit() or slug in RESERVED_SLUGS:
        raise InvalidInput(f"“{slug}” cannot be a contest's address. Add a word to it.", "slug")
    if _is_taken(slug):
        raise InvalidInput(f"The address “{slug}” is taken.", "slug")


def is_locked(contest: Contest) -> bool:
    """From the first forecast, the rule changes only by public amendment."""
    return contest.questions.filter(last_forecast__isnull=False).exists()


@transaction.atomic
def update(contest: Contest, actor: User, changes: dict[str, object], reason: str = "") -> None:
    """Set the fields named in `changes`. `reason` is needed to amend a locked rule."""
    staleness.touch(contest)
    was = copy(contest)
    for name, value in changes.items():
        setattr(contest, name, value)
    contest.set_rule(contest.rule)

    # The same instant in another zone is no amendment.
    was.time_zone = contest.time_zone
    amendments = [
        f"Was: {describe(was)} Now: {describe(contest)}"
        for describe in (_describe_rule, _describe_blindness)
        if describe(was) != describe(contest)
    ]
    if amendments and is_locked(contest):
        if not reason:
            message = "People have forecast under the present rule. Say publicly why it changes."
            raise InvalidInput(message, "reason")
        text = " ".join([*amendments, f"Reason: {reason}"])
        audit.record(contest, actor, Event.Kind.AMENDMENT, text)
    if was.visibility != contest.visibility:
        audit.record(contest, actor, Event.Kind.SETTINGS, f"Made the contest {contest.visibility}.")
    contest.save()
    if (was.timing, was.bots_are_peers) != (contest.timing, contest.bots_are_peers):
        staleness.rescore(contest)
    elif was.rule != contest.rule:
        staleness.rerank(contest)


@transaction.atomic
def set_aliases(contest: Contest, names: Iterable[str]) -> None:
    contest.aliases.all().delete()
    for name in dict.fromkeys(names):
        if _is_taken(name):
            raise InvalidInput(f"The name “{name}” is taken.", "aliases")
        contest.aliases.create(name=name)


def delete(contest: Contest) -> None:
    with transaction.atomic():
        staleness.touch(contest)
        if contest.releases.exists() and not contest.is_demo:
            raise InvalidInput("A contest with final results cannot be deleted. Make it private.")
        Contest.objects.filter(pk=contest.pk).update(is_ready=False)
        contest.releases.all().delete()
    # It is already gone for everyone, so the rest can go in short transactions.
    contest.jobs.all().delete()
    for question in contest.questions.all():
        question.delete()
    contest.delete()


def _is_taken(name: str) -> bool:
    return Contest.objects.filter(slug=name).exists() or Alias.objects.filter(name=name).exists()


def _describe_rule(contest: Contest) -> str:
    rule = contest.rule
    if not rule.prize_pool:
        return rule.describe()
    pool, least = (
        money(int(amount * 100), contest.currency) for amount in (rule.prize_pool, rule.min_payout)
    )
    return f"{rule.describe()} Prize pool {pool}, least payout {least}."


def _describe_blindness(contest: Contest) -> str:
    if not contest.blind:
        return "Not blind."
    if contest.reveal_time:
        return f"Blind until {audit.spell_time(contest, contest.reveal_time)}."
    return "Blind until each question closes."
