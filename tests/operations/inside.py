"""What tests do with a site's own code, through `outside.call`."""

import hashlib
import time
from datetime import timedelta
from decimal import Decimal
from pathlib import Path

from allauth.account.models import EmailAddress
from django.apps import apps
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.utils import timezone

import scoring
from contest.models import Contest, Crowd, Forecast, Job, Question, UploadChunk, User
from contest.models.blobs import pack
from contest.services import accounts, comments, releases, uploads
from scoring import files
from tests import build

AWKWARD = 'Zoë’s \\N \t tab, \\ backslash, "quotes", 🦉 and a\r\nnew line'


def open_cup(closes):
    """A question for each of `closes`, in seconds from now. Everyone has forecast on all."""
    admin, people = build.user("admin", is_admin=True), [build.user() for _ in range(8)]
    cup = build.contest("cup", admin)
    with transaction.atomic():
        asked = [build.question(cup) for _ in closes]
        for question, seconds in zip(asked, closes, strict=True):
            for number, person in enumerate(people):
                build.forecast(person, question, 0.1 + (number * question.pk % 8) / 10)
            question.close_time = timezone.now() + timedelta(seconds=seconds)
            question.save(update_fields=["close_time"])
    return {
        "admin": accounts.create_token(admin),
        "session": build.browser_of(admin).cookies["sessionid"].value,
        "people": {person.username: accounts.create_token(person) for person in people},
        "questions": [[q.pk, q.key, q.close_time.timestamp()] for q in asked],
    }


def late_forecasts():
    closes = {question.pk: question.actual_close for question in Question.objects.all()}
    return [each.pk for each in Forecast.objects.all() if each.made >= closes[each.question_id]]


def wrong_crowds(folder):
    """The questions whose stored Community Prediction is not what the exported files give."""
    sources = [files.Source.from_path(Path(folder, n)) for n in ("questions.csv", "forecasts.csv")]
    exported = files.read_contest(*sources, files.ReadOptions()).contest(scoring.Rule())
    stored = dict(Crowd.objects.values_list("question__key", "summary"))
    return [
        question.id
        for question, timeline in exported.timelines()
        if bytes(stored[question.id]) != pack(scoring.summarise_crowd(question, timeline))
    ]


def deliver_again(times):
    """Send every job's message, wanted or not, newest first, and one for a job that is not."""
    from contest.jobs.kinds import HANDLERS
    from contest.jobs.tasks import run_job

    for _ in range(times):
        for pk, kind in [*Job.objects.order_by("-pk").values_list("pk", "kind"), (0, "crowd")]:
            run_job.apply_async((pk,), queue=HANDLERS[kind].lane)


def write_megabytes(count):
    upload = build.contest().uploads.create(name="filler")
    chunk = UploadChunk.objects.create(upload=upload, data=b"")
    for number in range(count * 4):
        UploadChunk.objects.filter(pk=chunk.pk).update(data=bytes([number % 256]) * 250_000)
        time.sleep(0.015)


def add_one_of_everything():
    """Returns an API token."""
    ann = build.user("Ann", password="a long password", email="ann@example.org", is_admin=True)
    EmailAddress.objects.create(user=ann, email=ann.email, verified=True, primary=True)
    people = [ann, build.user("NA"), accounts.create_bot(ann, "bot")]
    cup = build.contest("cup", ann, description=AWKWARD, prize_pool=Decimal("1234.56"), blind=True)
    colours = build.question(cup, scoring.MultipleChoice(("Red", "null", "7")), title=AWKWARD)
    rain, still_open = build.question(cup, weight=1 / 3), build.question(cup)
    for number, person in enumerate(people, 1):
        build.forecast(person, colours, number / 7, 1 / 7, (6 - number) / 7)
        build.forecast(person, rain, number / 11)
        build.forecast(person, still_open, number / 13)
    build.forecast(ann, rain)
    comments.post(ann, rain, AWKWARD)
    build.resolve(colours, "null")
    build.resolve(rain, "yes")
    build.work()
    releases.finalise(cup, ann)
    build.work()
    uploads.receive(cup, ann, SimpleUploadedFile("sheet.csv", b"name,3\nBo,20\nCy,70\n"))
    build.work()
    return accounts.create_token(ann)


def fingerprints():
    """Of all that must survive a backup, by model, and of the results that are rebuilt."""
    found = {}
    for app in ("contest", "account", "sessions"):
        for model in apps.get_app_config(app).get_models():
            if model.__name__ not in ("Job", "Bundle", "Scorecard"):
                rows = [_plain(row) for row in model.objects.order_by("pk").values()]
                found[model.__name__] = [len(rows), hashlib.sha256(repr(rows).encode()).hexdigest()]
    return found


def _plain(value):
    if isinstance(value, dict):
        return sorted((key, _plain(each)) for key, each in value.items())
    return bytes(value) if isinstance(value, memoryview) else value


def carry_on():
    """Add rows to several tables, which fails if an id is used again."""
    cup = Contest.objects.get(slug="cup")
    build.forecast(build.user("newcomer"), build.question(cup), 0.5)
    build.work()
    return User.objects.get(username="Ann").check_password("a long password")
