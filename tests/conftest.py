import os
from pathlib import Path

import pytest
from django.core.cache import caches

from contest.selectors import leaderboard, releases, track
from contest.web.views import leaderboards


def pytest_configure(config):
    config.addinivalue_line("markers", "slow: `make test` leaves it out, and .ci/run does not")
    config.addinivalue_line("markers", "database: set on each test that uses Django's database")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """These are the tests that DATABASE_URL moves to PostgreSQL."""
    for item in items:
        has_fixture = {"db", "transactional_db"} & set(getattr(item, "fixturenames", ()))
        if has_fixture or item.get_closest_marker("django_db"):
            item.add_marker("database")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    return _refusing_skips((yield))


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report():
    return _refusing_skips((yield))


def _refusing_skips(report):
    """Where everything is meant to be installed, a skip would hide that it is not."""
    is_skip = report.skipped and not hasattr(report, "wasxfail")
    if is_skip and os.environ.get("FORETALLY_FULL_TESTS") == "1":
        report.outcome = "failed"
        report.longrepr = f"FORETALLY_FULL_TESTS allows no skips. {report.longrepr[2]}"
    return report


@pytest.fixture(autouse=True)
def forget_drawn_pages():
    """Ids and revisions start again in each test's database, which they never do on a site."""
    caches["template_fragments"].clear()
    leaderboard._latest.clear()
    for module in (leaderboard, releases, track, leaderboards):
        for value in vars(module).values():
            getattr(value, "cache_clear", lambda: None)()


@pytest.fixture
def reference_data():
    if not os.environ.get("FORETALLY_REFERENCE_DATA"):
        pytest.skip("FORETALLY_REFERENCE_DATA is not set")
    return Path(os.environ["FORETALLY_REFERENCE_DATA"])
