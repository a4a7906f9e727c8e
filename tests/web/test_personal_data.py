import json

from django.apps import apps

from contest.services import accounts, comments, entrants
from tests import build
from tests.web.browsing import bundle_of, unzip, visit
from tests.web.world import World, cast


def test_the_download_has_your_data_and_nobody_elses(contest, ann, bob):
    question, bot = build.question(contest), accounts.create_bot(ann, "Annbot")
    key = accounts.create_token(bot, "Laptop")
    for person, chance in ((ann, 0.25), (bob, 0.777), (bot, 0.5)):
        build.forecast(person, question, chance)
        comments.post(person, question, f"Said by {person.username}")
    build.forecast(ann, question)
    page = visit(ann, "/accounts/data/")
    data = json.loads(page.content)
    assert [each["values"] for each in data["forecasts"]] == [[0.25], "withdrawn"]
    assert [each["text"] for each in data["comments"]] == ["Said by Ann"]
    assert data["email_addresses"] == [{"email": "ann@example.org", "verified": True}]
    [own_bot] = data["bots"]
    assert (own_bot["forecasts"][0]["values"], own_bot["tokens"][0]["label"]) == ([0.5], "Laptop")
    for text in ("Bob", "0.777", key, ann.password):
        assert text not in page.response.text


def test_deleting_an_account_needs_its_name(ann):
    assert "Type your name" in visit(ann, "/accounts/delete/").press("Delete", name="Bob").errors
    assert visit(ann, "/accounts/").url == "/accounts/"


def test_a_deleted_account_leaves_no_name_and_moves_no_score(mail_on, clock):
    people, zelda = cast(), build.reader("Zelda")
    world = World("cup", people)
    contest, bot = world.contest, accounts.create_bot(zelda, "Zelda bot")
    entrants.claim(build.upload(contest, zelda, "Name,Q1\nZelda Z,90").entrants.get(), zelda)
    entrants.set_membership(zelda.memberships.get(), zelda, is_organiser=True)
    build.rule_on(zelda.entries.get(), zelda, unranked=True)
    build.played(contest, {zelda: 0.9, bot: 0.7, people.player: 0.3})
    comments.post(zelda, world.open[0], "Zelda was here")
    release = build.release(contest, "Again")
    before = build.totals(contest)

    def mentions():
        client = build.browser_of(people.admin)
        pages = {url: client.get(url).content for _, url in world.addresses()}
        pages["release"] = visit(None, release).content
        pages |= unzip(visit(None, contest, "release_bundle", 2).content)
        pages |= bundle_of(people.admin, contest, named="")
        for model in apps.get_models():
            pages[model.__name__] = repr(list(model.objects.values_list())).encode()
        return {where for where, content in pages.items() if b"zelda" in content.lower()}

    assert {"release", "forecasts.csv", "Entrant", "/contests/cup/log/"} <= mentions()
    assert "has been deleted" in visit(zelda, "/accounts/delete/").press("Delete", name="zelda")
    assert mentions() == set()
    visit(people.organiser, contest, "settings").press("Save", min_answers="0")
    build.work()
    assert list(build.totals(contest).values()) == list(before.values())
