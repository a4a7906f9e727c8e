import pytest

from contest.api import rates
from contest.api.views import track_records
from tests import build
from tests.api.support import Caller


@pytest.fixture(autouse=True)
def fresh_start(db):
    for tally in (rates.RequestRate.tally, rates.CommentRate.tally):
        tally.counts.clear()
    for value in vars(track_records).values():
        getattr(value, "cache_clear", lambda: None)()


@pytest.fixture
def organiser():
    return Caller(build.user())


@pytest.fixture
def contest(organiser):
    return build.contest("league", organiser.user)


@pytest.fixture
def player():
    return Caller(build.user())


@pytest.fixture
def visitor():
    return Caller()
