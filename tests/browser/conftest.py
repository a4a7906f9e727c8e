import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.people import Person
from tests.site import Site

CHROMIUM = os.environ.get("CHROMIUM") or shutil.which("chromium") or shutil.which("google-chrome")


@pytest.fixture
def browser():
    """Per test: while Playwright runs, its event loop keeps other tests from Django's ORM."""
    if not CHROMIUM:
        pytest.skip("Chromium is not on the PATH")
    expect.set_options(timeout=20_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


@pytest.fixture
def site(browser, tmp_path, request):
    """`serve`, with its real workers. A test's `serve_with` mark gives it options."""
    site, options = Site(tmp_path), request.node.get_closest_marker("serve_with")
    with site.serving(*(options.args if options else ())):
        yield site
    assert "Traceback" not in site.log, site.log


@pytest.fixture
def arrive(browser, site):
    """Makes a person with a browser of their own. Any script or CSP error fails the test."""
    everyone = []

    def arrive(**device):
        everyone.append(Person(browser, site, **device))
        return everyone[-1]

    yield arrive
    assert [error for person in everyone for error in person.errors] == []


@pytest.fixture
def admin(arrive, site):
    person = arrive(timezone_id="America/New_York")
    person.page.goto(site.setup_link)
    person.inspect()
    person.fill({"Name": "Admin", "Password": person.password})
    person.press("Create admin")
    return person
