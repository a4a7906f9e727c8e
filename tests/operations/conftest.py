import pytest

from tests.servers import Postgres, Redis
from tests.site import Site


def _started(server):
    if not server.program():
        pytest.skip(f"{server.__name__} is not installed")
    return server()


@pytest.fixture(scope="session")
def postgres():
    with _started(Postgres) as server:
        yield server


@pytest.fixture
def redis():
    with _started(Redis) as server:
        yield server


@pytest.fixture
def new_site(request, tmp_path_factory):
    """Makes a site that has never run: "sqlite", "postgres", or "production", which adds Redis."""

    def new_site(kind="sqlite", **settings):
        if kind != "sqlite":
            settings["DATABASE_URL"] = request.getfixturevalue("postgres").new_database()
        if kind == "production":
            settings["REDIS_URL"] = request.getfixturevalue("redis").url
        return Site(tmp_path_factory.mktemp(kind), **settings)

    return new_site
