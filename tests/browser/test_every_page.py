"""Every kind of page that links lead to fits its screen and passes axe-core."""

import re
from urllib.parse import urlsplit

import pytest

from tests.browser.people import PHONE

DOWNLOADS = re.compile(r"\.(csv|zip)$|/data/$|/bundle/$|^/api/")
EVERY_LINK = "[...document.links].filter(a => a.origin == location.origin).map(a => a.pathname)"


def tour(person, *starts):
    """Inspects one page of each kind, and returns the kinds."""
    waiting, seen = list(starts), set()
    while waiting:
        path = urlsplit(waiting.pop()).path
        kind = re.sub(r"\d+", "N", re.sub(r"^/contests/(?!new)[^/]+", "", path) or "/") + path[:2]
        if kind not in seen and not DOWNLOADS.search(path):
            seen.add(kind)
            assert person.page.goto(path).status == 200, path
            person.inspect()
            waiting += person.page.evaluate(EVERY_LINK)
    return {kind[:-2] for kind in seen}


@pytest.mark.serve_with("--demo")
@pytest.mark.parametrize("device", [{}, PHONE], ids=["desktop", "phone"])
def test_with_the_demo(admin, arrive, device):
    person = arrive(**device)
    person.go("/accounts/login/")
    person.inspect()
    person.sign_in("Admin")
    kinds = tour(person, "/", "/contests/demo/", "/contests/demo-finished/results/1/")
    assert {"/entrants/N/", "/people/N/", "/manage/resolve/", "/site/status/"} <= kinds
    person.go("/contests/demo/")
    for path in [path for path in person.page.evaluate(EVERY_LINK) if "/questions/" in path][:5]:
        person.go(path)
        person.inspect()


def test_with_nothing_but_long_names(admin, arrive):
    contest = admin.create_contest("Averyveryverylongword" * 9)
    person = arrive(**PHONE | {"color_scheme": "light"})
    for path in ("/", "/accounts/password/reset/", "/nowhere/"):
        person.go(path)
        person.inspect()
    person.go("/accounts/login/")
    person.sign_in("Admin")
    assert "/leaderboard/" in tour(person, contest)
