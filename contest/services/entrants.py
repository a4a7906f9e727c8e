"""Joining a contest, claiming an imported entry, and an organiser's rulings on people."""

from collections.abc import Container
from itertools import count

from allauth.account.models import EmailAddress
from django.db import transaction
from django.db.models import QuerySet

from contest.models import Contest, Entrant, Event, Member, User
from contest.models.contest import new_code
from contest.selectors import sql
from contest.services import audit, staleness
from scoring import AGGREGATE_NAMES, InvalidInput


def join(contest: Contest, user: User) -> None:
    # A bot's access comes from its owner, and must end with its owner's.
    if not user.is_bot:
        Member.objects.bulk_create([Member(contest=contest, user=user)], ignore_conflicts=True)


def enter(contest: Contest, user: User) -> tuple[int, bool]:
    """The id of the user's entry, made on their first forecast, and whether it is disqualified."""
    query = "SELECT id, disqualified FROM contest_entrant WHERE user_id = %s AND contest_id = %s"
    while not (found := sql.rows(query, user.pk, contest.pk)):
        name = free_name(contest, user.username)
        new = Entrant(contest=contest, user=user, name=name, is_bot=user.is_bot)
        # The same person may be saving from another tab.
        Entrant.objects.bulk_create([new], ignore_conflicts=True)
        join(contest, user)
    return found[0]


def free_name(contest: Contest, wanted: str, also_taken: Container[str] = ()) -> str:
    """Names identify entrants in files, so a second "Ann" becomes "Ann (2)"."""
    reserved = {name.casefold() for name in AGGREGATE_NAMES.values()}
    active = Entrant.objects.filter(contest=contest, is_active=True)
    names = (wanted if number == 1 else f"{wanted} ({number})" for number in count(1))
    return next(
        name
        for name in names
        if name.casefold() not in reserved
        and name not in also_taken
        and not active.filter(name=name).exists()
    )


def claimable_by_email(user: User) -> QuerySet[Entrant]:
    """Imported entries made under an address that the user has shown to be theirs."""
    verified = EmailAddress.objects.filter(user=user, verified=True).values("email")
    unclaimed = Entrant.objects.filter(user=None, is_active=True, contest__is_ready=True)
    return unclaimed.filter(email__in=verified).select_related("contest")


@transaction.atomic
def claim(entrant: Entrant, user: User) -> None:
    contest = entrant.contest
    staleness.touch(contest)
    if contest.entrants.filter(user=user).exists():
        raise InvalidInput("You already have an entry in this contest, and can have only one.")
    unclaimed = contest.entrants.filter(pk=entrant.pk, user=None, is_active=True)
    if not unclaimed.update(user=user, claim_code="", email=""):
        raise InvalidInput("This entry has been claimed already.")
    join(contest, user)


@transaction.atomic
def rule_on(
    entrant: Entrant, actor: User, *, unranked: bool, disqualified: bool, group: str, reason: str
) -> None:
    contest = entrant.contest
    staleness.touch(contest)
    entrant.refresh_from_db()
    if disqualified and not entrant.disqualified and not reason:
        raise InvalidInput("Give the reason for disqualifying them.", "reason")
    changes = []
    if disqualified != entrant.disqualified:
        changes.append("Disqualified." if disqualified else "Reinstated.")
        staleness.rescore(contest)
    if unranked != entrant.unranked:
        changes.append("Marked as unranked." if unranked else "Ranked again.")
        staleness.rerank(contest)
    if changes:
        text = " ".join([*changes, f"Reason: {reason}"] if reason else changes)
        audit.record(contest, actor, Event.Kind.ENTRANT, text, entrant=entrant)
    entrant.unranked, entrant.disqualified, entrant.group = unranked, disqualified, group
    entrant.save(update_fields=["unranked", "disqualified", "group"])


@transaction.atomic
def set_membership(member: Member, actor: User, *, is_organiser: bool | None) -> None:
    """None removes them from the contest. Their forecasts stay, so no one's score moves."""
    contest = member.contest
    staleness.touch(contest)
    others = contest.members.filter(is_organiser=True).exclude(pk=member.pk)
    if member.is_organiser and not is_organiser and not others.exists():
        raise InvalidInput("A contest needs an organiser. Make someone else one first.")
    if is_organiser is None:
        member.delete()
    else:
        member.is_organiser = is_organiser
        member.save(update_fields=["is_organiser"])
    text = {None: "Removed a member.", True: "Added an organiser.", False: "Removed an organiser."}
    audit.record(contest, actor, Event.Kind.SETTINGS, text[is_organiser])


def set_invite(contest: Contest, *, active: bool) -> None:
    """Either way, the old link stops working."""
    contest.invite_code = new_code() if active else ""
    contest.save(update_fields=["invite_code"])
