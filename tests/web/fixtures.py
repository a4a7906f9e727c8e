"""Shared by the tests of pages, services, jobs and commands."""

from datetime import UTC, datetime, timedelta

import pytest
import time_machine

from tests import build

# With microseconds, as a real clock has and a form's fields do not.
START = datetime(2030, 10, 1, 12, 0, 30, 123456, tzinfo=UTC)


class Clock:
    def __init__(self, traveller):
        self.traveller = traveller

    def wait(self, **span):
        self.traveller.shift(timedelta(**span))

    def day(self, number):
        """Go to that many days after the start."""
        self.traveller.move_to(day(number))


def day(number):
    return START + timedelta(days=number)


@pytest.fixture(autouse=True)
def clock(db):
    """It stands still until a test moves it."""
    with time_machine.travel(START, tick=False) as traveller:
        yield Clock(traveller)


@pytest.fixture(autouse=True)
def static_files_on_demand(settings):
    """Otherwise each new client would list them all."""
    settings.WHITENOISE_AUTOREFRESH = True


@pytest.fixture
def mail_on(settings):
    settings.MAIL_ENABLED = True
    settings.ACCOUNT_EMAIL_VERIFICATION = "optional"


@pytest.fixture
def organiser():
    return build.user("Olive", is_host=True)


@pytest.fixture
def contest(organiser):
    """Public, with spot scores, so that nobody's score waits on the clock."""
    return build.contest("cup", organiser, timing="spot")


@pytest.fixture
def ann():
    return build.reader("Ann")


@pytest.fixture
def bob():
    return build.reader("Bob")
