"""Who may use each route. A route that is missing here fails the tests."""

from enum import IntEnum
from typing import NamedTuple

from django.core.files.uploadedfile import SimpleUploadedFile

from contest.models import Token
from contest.services import resolutions
from tests import build


class Who(IntEnum):
    ANYONE = 0
    SIGNED_IN = 1
    MEMBER = 2
    ORGANISER = 3
    ADMIN = 4


class Access(NamedTuple):
    """`get` is None where only POST is allowed."""

    get: Who | None
    post: Who


ANYONE, SIGNED_IN, MEMBER, ORGANISER, ADMIN = Who


def _all(names, get, post):
    return dict.fromkeys(names.split(), Access(get, post))


# Inside a private contest, outsiders get none of these.
CONTEST_ROUTES = {
    **_all("contest preview rules leaderboard other_rules leaderboard_file", ANYONE, ANYONE),
    **_all("track_record report entrant_record results release release_bundle", ANYONE, ANYONE),
    "bundle": Access(ANYONE, ANYONE),
    **_all("question sheet", ANYONE, SIGNED_IN),
    "own_report": Access(SIGNED_IN, SIGNED_IN),
    "comment": Access(None, SIGNED_IN),
    # The comment is the member's own.
    "remove_comment": Access(None, MEMBER),
    "log": Access(MEMBER, MEMBER),
    **_all("manage settings finalise members manage_entrants manage_entrant", ORGANISER, ORGANISER),
    **_all("manage_questions new_question bulk_questions edit_question", ORGANISER, ORGANISER),
    **_all("clarify resolve proposal uploads upload", ORGANISER, ORGANISER),
    **_all("invite delete_contest delete_question undo reopen claim_links", None, ORGANISER),
}

SITE_ROUTES = {
    **_all("home site_leaderboard site_track_record profile healthz", ANYONE, ANYONE),
    **_all("account download_data delete_account", SIGNED_IN, SIGNED_IN),
    **_all("site_people status", ADMIN, ADMIN),
}

# Each has its own tests, because a secret or a right other than a role decides.
OTHER_ROUTES = {"join", "claim", "unsubscribe", "first_admin"}
OTHER_ROUTES |= {"claim_by_email", "new_contest", "scoring"}


def prepare(world):
    """Give every change in `changes` something to act on."""
    build.played(world.contest, {world.people.player: 0.5})
    world.unanswered = build.question(world.contest)
    resolutions.close_early(world.open[1], world.people.organiser)


def changes(world):
    """By route: the form that changes something, and any parameters that its address needs."""
    question, contest, people = world.open[0], world.contest, world.people
    box, member = f"q{question.pk}", contest.members.get(user=people.rivals[0])
    times = {"open_time": "2030-09-01T00:00", "close_time": "2030-12-01T00:00"}
    asking = {"title": "New?", "weight": "1", "categories": "A", "due_time": "", **times}
    rule = {"preset": "ongoing", "min_answers": "1", "prize_pool": "5", "currency": "$"}
    about = {
        "title": "T",
        "visibility": "public",
        "time_zone": "UTC",
        "reason": "R",
        "aliases": "a",
    }
    verdict = {f"{box}-resolution": "no", f"{box}-known": "", f"{box}-source": ""}
    ranged = {"type": "numeric", "min": "1", "max": "9", "is_log": "on", "zero_point": "0"}
    forms = {
        "question": {box: "55"},
        "sheet": {box: "55", f"q{world.open[2].pk}": ["10", "5", "50", "9", "90", "60"]},
        "comment": {"text": "Hello"},
        "remove_comment": {},
        "settings": rule | about,
        "finalise": {"note": "Again"},
        "members": {"member": member.pk, "role": "organiser"},
        "manage_entrant": {"unranked": "on", "group": "G", "reason": "R"},
        "manage_questions": {},
        "new_question": asking | ranged,
        "bulk_questions": {"text": "New?", "decimal": ".", **times},
        "edit_question": asking,
        "clarify": {"text": "Note"},
        "resolve": {"id": question.pk, **verdict},
        "proposal": {},
        "uploads": {"file": SimpleUploadedFile("a.csv", b"Name,Q1\nEd,50")},
        "upload": {"confirm": "", "column1": "name"},
        "invite": {},
        "delete_question": {},
        "undo": {},
        "reopen": {},
        "account": {"action": "bot", "name": f"Bot {Token.objects.count()}"},
        "site_people": {"user": people.player.pk, "rights": "admin"},
    }
    targets = {
        "delete_question": world.unanswered,
        "undo": world.resolved[0],
        "reopen": world.open[1],
    }
    return {
        name: (form, {"question_id": targets[name].pk} if name in targets else {})
        for name, form in forms.items()
    }
