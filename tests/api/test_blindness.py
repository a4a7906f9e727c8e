"""Two sites that differ only in other people's hidden forecasts must give the same replies."""

from datetime import UTC, datetime, timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.db import transaction

from contest.services import accounts, comments, releases
from tests import build
from tests.api.routes import Targets
from tests.api.support import KINDS, Caller

NOW = datetime(2030, 1, 1, tzinfo=UTC)
LATER = NOW + timedelta(days=30)
# Sequences do not roll back on PostgreSQL, so what these make has another id on the second site.
MAKERS = ("create_post", "create_comment")


def seen(caller, name, request):
    with transaction.atomic():
        reply = caller.call(*request)
        transaction.set_rollback(True)
    content = reply.content
    if reply.get("Content-Type") == "application/zip":
        archive = ZipFile(BytesIO(content))
        content = {each: archive.read(each) for each in archive.namelist()}
    elif name in MAKERS and reply.status_code == 201:
        content = reply.json()
        for made in (content, content.get("question", {})):
            made.pop("id", None)
    return reply.status_code, reply.get("Content-Type"), content


@pytest.mark.parametrize(
    ("of_contest", "of_question", "days"),
    [
        ({"blind": True}, {}, 1),
        ({}, {"reveal_time": LATER}, 1),
        ({"blind": True, "reveal_time": LATER}, {}, 20),
    ],
    ids=["blind until the close", "one question hidden", "closed but still hidden"],
)
def test_hidden_forecasts_change_no_reply(time_machine, of_contest, of_question, days):
    time_machine.move_to(NOW, tick=False)
    organiser, member, rival, newcomer = (build.user() for _ in range(4))
    contest = build.contest("league", organiser, [member], **of_contest)
    resolved = build.question(contest)
    hidden = [build.question(contest, kind, **of_question) for kind in KINDS.values()]
    for person, probability in ((member, 0.6), (rival, 0.3)):
        build.forecast(person, resolved, probability)
    build.forecast(member, hidden[0], 0.55)
    build.resolve(resolved, "yes")
    build.work()
    releases.finalise(contest, organiser)
    build.work()
    own, draft = comments.post(member, hidden[0], "Mine."), build.question(contest, is_draft=True)
    targets = Targets(contest, hidden[0], draft, resolved, contest.entrants.get(user=rival).pk, own)
    # Even the owner of a bot sees none of its forecasts.
    others = [Caller(each) for each in (rival, newcomer, accounts.create_bot(member, "Hidden"))]
    bot, admin = accounts.create_bot(rival, "Bot"), build.user(is_admin=True)
    viewers = [Caller(each) for each in (None, build.user(), member, bot, organiser, admin)]
    requests = targets.requests() | {
        "named bundle": ("GET", "contests/league/bundle.zip?named=true"),
        "by hotness": ("GET", "posts/?order_by=-hotness"),
        "by the rival": ("GET", f"posts/?forecaster_id={rival.pk}"),
        "not by the rival": ("GET", f"posts/?not_forecaster_id={rival.pk}"),
        **{f"post {each.pk}": ("GET", f"posts/{each.pk}/") for each in hidden},
    }

    def look():
        return {
            (index, name): seen(viewer, name, request)
            for index, viewer in enumerate(viewers)
            for name, request in requests.items()
        }

    def site(players):
        with transaction.atomic():
            time_machine.move_to(NOW + timedelta(hours=1), tick=False)
            for player in players:
                for question in hidden:
                    assert player.forecast(question).status_code == 201
                    comments.post(player.user, question, "Theirs.", is_private=False)
            time_machine.move_to(NOW + timedelta(days=days), tick=False)
            before_the_worker = look()
            for is_named in (False, True):
                releases.current_bundle(contest, is_named=is_named)
            build.work()
            after_the_worker = look()
            time_machine.move_to(LATER, tick=False)
            revealed = viewers[0].read(f"posts/{hidden[0].pk}/")["nr_forecasters"]
            transaction.set_rollback(True)
        return before_the_worker, after_the_worker, revealed

    quiet, busy = site([]), site(others)
    for one, other in zip(quiet[:2], busy[:2], strict=True):
        assert [key for key in one if one[key] != other[key]] == []
    assert isinstance(busy[1][4, "named bundle"][2], dict)
    assert (quiet[2], busy[2]) == (1, 4)
