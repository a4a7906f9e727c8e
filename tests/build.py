"""Making things for tests, through the real services."""

from datetime import timedelta
from itertools import count

from django.test import Client
from django.utils import timezone

from contest.jobs.runner import catch_up
from contest.models import Contest, Question
from contest.services import accounts, contests, entrants, questions, resolutions
from contest.services.forecasts import Answer, submit
from scoring import Binary

_numbers = count(1)


def user(name=None, **fields):
    return accounts.create_user(name or f"person{next(_numbers)}", **fields)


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


def resolve(question, resolution, known=None):
    verdict = resolutions.Verdict(question, resolution, known)
    resolutions.resolve(question.contest, None, [verdict])
    question.refresh_from_db()


def work():
    """Do, here and now, all that a worker would."""
    for each in Contest.objects.all():
        catch_up(each)


def browser_of(user=None):
    client = Client()
    if user:
        client.force_login(user)
    return client
