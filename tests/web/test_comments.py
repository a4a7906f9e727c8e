import pytest

from contest.services import accounts, comments
from tests import build
from tests.web.browsing import address, visit


@pytest.fixture
def question(contest):
    return build.question(contest)


def test_an_attached_forecast_is_shown_to_others_after_the_close(question, ann, bob, clock):
    build.forecast(ann, question, 0.37)
    assert "forecast: 37%" in visit(ann, question).press("Post comment", text="Because")
    page = visit(bob, question)
    assert "Because" in page
    assert "forecast: 37%" not in page
    clock.day(10)
    assert "forecast: 37%" in page.reload()


def test_private_comments_and_bots_comments_are_for_organisers(question, organiser, ann, bob):
    visit(ann, question).press("Post comment", text="Aside", is_private="on")
    comments.post(accounts.create_bot(bob, "Bot"), question, "Beep")
    seen = [visit(each, question).texts(".comment .prose") for each in (None, ann, organiser)]
    assert seen == [[], ["Aside"], ["Beep", "Aside"]]


def test_only_an_organiser_removes_anothers_comment_and_it_is_logged(question, organiser, ann, bob):
    url = address(question, "remove_comment", comments.post(ann, question, "Rude").pk)
    build.forecast(bob, question, 0.5)
    assert build.browser_of(bob).post(url).status_code == 403
    assert "Rude" not in visit(organiser, question).press("Remove")
    assert "Removed a comment" in visit(bob, question.contest, "log")


def test_a_long_comment_is_shown_in_full_on_request(question, ann):
    comments.post(ann, question, "First words. " + "More words. " * 400 + "Last words.")
    page = visit(None, question)
    assert ("First words." in page, "Last words." in page) == (True, False)
    assert "Last words." in page.go(page.soup.find("a", string="Read it all")["href"])
