"""Seeded contests. Forecasts come at distinct times over 90 days."""

from dataclasses import dataclass

import numpy as np
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection, transaction
from django.utils import timezone

import scoring
from contest.jobs.runner import catch_up
from contest.management.base import migrate
from contest.models import Contest, Entrant, Member, Token, User
from contest.services import imports
from scoring.times import DAY, to_micros

ACX_PEOPLE = 3295
NUMERIC = scoring.Numeric(0, 100, open_lower=True, open_upper=True)


def generate(
    questions: int,
    people: int,
    forecasts: int,
    kind: scoring.QuestionType = scoring.Binary(),  # noqa: B008
    resolved: bool = False,
    stagger_days: float = 0,
) -> scoring.Contest:
    """`forecasts` is for each question. With a stagger, each opens that long before the next."""
    random, now = np.random.default_rng(questions + people + forecasts), to_micros(timezone.now())
    specs, entries = [], []
    for index in range(questions):
        opens = now - 92 * DAY - int((questions - index) * stagger_days * DAY)
        closes = opens + (91 if resolved else 120) * DAY
        lean = random.normal(0, 1.2)
        outcome = "55" if kind.ranged else "yes" if random.logistic() < lean else "no"
        specs.append(
            scoring.Question(
                id=str(index + 1),
                type=kind,
                open_time=opens,
                close_time=closes,
                resolution=outcome if resolved else "",
                title=f"Will event {index + 1} happen before the end of the year?",
                categories=(f"Topic {index % 5}",),
            )
        )
        who = random.permutation(max(people, forecasts))[:forecasts] % people
        beliefs = random.normal(lean, 1, (forecasts, 1))
        values = (1 / (1 + np.exp(-beliefs))).round(3).clip(0.001, 0.999)
        if kind.ranged:
            edges = np.linspace(0, 1, kind.width)
            values = 0.002 + 0.02 * edges + 0.976 / (1 + np.exp((0.5 + beliefs / 20 - edges) * 15))
        times = opens + np.sort(random.choice(90 * DAY, forecasts, replace=False))
        entries.append(scoring.Entries(who, times, values))
    entrants = {number: scoring.Entrant(f"Entrant {number + 1}") for number in range(people)}
    return scoring.Contest(specs, entries, entrants, scoring.Rule())


def store(slug: str, data: scoring.Contest) -> Contest:
    migrate()
    contest = Contest(slug=slug, title=slug.title(), visibility="public")
    imports.import_contest(contest, data)
    if connection.vendor == "postgresql":
        # As autovacuum soon would.
        connection.cursor().execute("ANALYZE")
    catch_up(contest)
    return contest


@dataclass(frozen=True)
class Account:
    user: User
    session: str
    token: str


@transaction.atomic
def accounts(contest: Contest, count: int, *, claim: bool = True) -> list[Account]:
    """Signed-in members, each with a token and, if they `claim` one, an existing entry."""
    users = User.objects.bulk_create([User(username=f"{contest.slug} {n}") for n in range(count)])
    Member.objects.bulk_create([Member(contest=contest, user=user) for user in users])
    for user, pk in zip(users, contest.entrants.values_list("pk", flat=True), strict=False):
        if claim:
            Entrant.objects.filter(pk=pk).update(user=user)
    made = []
    for user in users:
        session = SessionStore()
        session["_auth_user_id"], session["_auth_user_hash"] = (
            str(user.pk),
            user.get_session_auth_hash(),
        )
        session["_auth_user_backend"] = "allauth.account.auth_backends.AuthenticationBackend"
        session.create()
        Token.objects.create(user=user, digest=Token.digest_of(f"{user.pk:040}"))
        made.append(Account(user, session.session_key, f"{user.pk:040}"))
    return made
