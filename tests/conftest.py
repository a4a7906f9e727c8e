import os
from pathlib import Path

import pytest
from django.core.cache import caches

from contest.selectors import leaderboard, releases, track
from contest.web.views import leaderboards


@pytest.fixture(autouse=True)
def forget_drawn_pages():
    """Ids and revisions start again in each test's database, which they never do on a site."""
    caches["template_fragments"].clear()
    for module in (leaderboard, releases, track, leaderboards):
        for value in vars(module).values():
            getattr(value, "cache_clear", lambda: None)()


@pytest.fixture
def reference_data():
    if not os.environ.get("FORETALLY_REFERENCE_DATA"):
        pytest.skip("FORETALLY_REFERENCE_DATA is not set")
    return Path(os.environ["FORETALLY_REFERENCE_DATA"])
