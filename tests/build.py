"""Making things for tests, through the real services."""

from datetime import UTC, datetime, timedelta
from itertools import count

import numpy as np
from allauth.account.models import EmailAddress
from django.core import mail
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from contest.jobs.runner import catch_up, run
from contest.models import Contest, Job, Question
from contest.selectors import leaderboard
from contest.services import (
    accounts,
    contests,
    entrants,
    questions,
    releases,
    resolutions,
    staleness,
    uploads,
)
from contest.services.forecasts import Answer, submit
from scoring import Binary, Date, Discrete, MultipleChoice, Numeric

_DATES = [datetime(year, 1, 1, tzinfo=UTC).timestamp() for year in (2039, 2041)]
# One of each type, with an outcome that it could have.
KINDS = {
    Binary(): "yes",
    MultipleChoice(("Red", "Green", "Blue")): "Red",
    Numeric(0, 100, open_upper=True): "70",
    Discrete(0, 35): "30",
    Date(*_DATES): "2040-08-10",
}

_numbers = count(1)


def user(name=None, **fields):
    return accounts.create_user(name or f"person{next(_numbers)}", **fields)


def reader(name, *, verified=True):
    """A user with the address <name>@example.org."""
    made = user(name, email=f"{name.lower()}@example.org")
    EmailAddress.objects.create(user=made, email=made.email, primary=True, verified=verified)
    return made


def contest(slug=None, organiser=None, members=(), **fields):
    slug = slug or f"contest-{next(_numbers)}"
    made = Contest(**{"slug": slug, "title": slug.title(), "visibility": "public", **fields})
    contests.create(made, organiser)
    for member in members:
        entrants.join(made, member)
    return made


def question(contest, kind=Binary(), **fields):  # noqa: B008
    """Open from yesterday for ten days, unless `fields` say otherwise."""
    opens = timezone.now() - timedelta(days=1)
    defaults = {"open_time": opens, "close_time": opens + timedelta(days=10)}
    made = Question(**{"title": f"Question {next(_numbers)}?", **defaults, **fields})
    made.set_type(kind)
    questions.add(contest, None, [made])
    return made


def forecast(user, question, *values):
    """With no values, it withdraws."""
    submit(user, [Answer(question, values or None)])


def lean(user, question, towards):
    """Forecast on any type. The nearer `towards` is to 1, the likelier its outcome in `KINDS`."""
    kind = question.type
    if kind.ranged:
        edges = np.linspace(0, 1, kind.width)
        cdf = (1 - towards) * edges + towards * edges**3
        low, high = 0.05 * kind.open_lower, 1 - 0.05 * kind.open_upper
        forecast(user, question, *(low + (high - low) * cdf))
    else:
        others = kind.width - 1
        forecast(user, question, towards, *[(1 - towards) / max(others, 1)] * others)


def played(contest, chances, resolution="yes", **fields):
    """A binary question that each user in `chances` has answered, resolved and scored."""
    made = question(contest, **fields)
    for person, chance in chances.items():
        forecast(person, made, chance)
    resolve(made, resolution)
    work()
    return made


def resolve(question, resolution, known=None):
    verdict = resolutions.Verdict(question, resolution, known)
    resolutions.resolve(question.contest, None, [verdict])
    question.refresh_from_db()


def work():
    """Do, here and now, all that a worker would."""
    for each in Contest.objects.all():
        catch_up(each)


def rule_on(entrant, actor=None, **ruling):
    plain = {"unranked": False, "disqualified": False, "group": "", "reason": "Because"}
    entrants.rule_on(entrant, actor, **plain | ruling)


def upload(contest, organiser, text, *, confirm=True):
    made = uploads.receive(contest, organiser, SimpleUploadedFile("answers.csv", text.encode()))
    work()
    made.refresh_from_db()
    if confirm:
        uploads.confirm(made)
        work()
        made.refresh_from_db()
    return made


def release(contest, note=""):
    work()
    made = releases.finalise(contest, None, note)
    work()
    made.refresh_from_db()
    return made


def totals(contest):
    """The stored leaderboard's totals, by name, aggregates included."""
    board, people = leaderboard.board(contest), leaderboard.people(contest)
    rows = zip(board.standings.forecaster, board.standings.total, strict=True) if board else ()
    return {people[number].name: total for number, total in rows}


def deliver():
    """Run one round of the mail job, and return what it sent."""
    mail.outbox.clear()
    staleness.request(Job.Kind.MAIL, [0], None)
    assert run(Job.objects.get(kind=Job.Kind.MAIL).pk)
    return list(mail.outbox)


def browser_of(user=None):
    client = Client()
    if user:
        client.force_login(user)
    return client
