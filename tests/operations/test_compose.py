"""docker-compose.yml without Docker: its commands and environment, run as plain processes."""

import ipaddress
import json
import os
import re
import secrets
import shutil
import subprocess
import sys
from contextlib import ExitStack

import psycopg
import pytest

from tests.operations.outside import Visitor, running
from tests.operations.traffic import Traffic
from tests.servers import Postgres, Redis
from tests.site import MANAGE, Site, wait_until

pytestmark = pytest.mark.slow
ROOT = MANAGE.parent
SECRETS = ("FORETALLY_SECRET_KEY", "POSTGRES_PASSWORD", "REDIS_PASSWORD")


@pytest.fixture
def configure(tmp_path):
    """Fills in .env.example as an operator would, and returns what Compose makes of it."""
    if not (program := shutil.which("docker-compose")):
        pytest.skip("docker-compose is not on the PATH")

    def configure(url="https://contest.example", leaving_out=None):
        values = {"FORETALLY_URL": url} | {name: secrets.token_hex(32) for name in SECRETS}
        values[leaving_out] = ""
        example = (ROOT / ".env.example").read_text()
        (tmp_path / "env").write_text(
            re.sub(r"^(\w+)=$", lambda line: line[0] + values[line[1]], example, flags=re.M)
        )
        command = [program, "--env-file", tmp_path / "env", "config", "--format", "json"]
        return subprocess.run(
            command, cwd=ROOT, env={}, capture_output=True, text=True, check=False
        )

    return configure


@pytest.mark.parametrize("name", ["FORETALLY_URL", *SECRETS])
def test_there_is_no_default_secret(configure, name):
    result = configure(leaving_out=name)
    assert result.returncode != 0
    assert name in result.stderr


def test_only_the_web_port_is_published_and_only_its_network_is_trusted(configure):
    config = json.loads(configure().stdout)
    services = config["services"]
    published = [(name, p["host_ip"]) for name, s in services.items() for p in s.get("ports", ())]
    assert published == [("web", "127.0.0.1")]
    assert {name for name, each in services.items() if "healthcheck" not in each} == {"migrate"}
    for name in ("web", "worker"):
        waits_for = services[name]["depends_on"]["migrate"]["condition"]
        assert waits_for == "service_completed_successfully"
    [network] = config["networks"]["default"]["ipam"]["config"]
    assert services["web"]["environment"]["FORETALLY_TRUSTED_PROXIES"] == network["subnet"]
    assert ipaddress.ip_network(network["subnet"]).is_private
    assert re.search(r"^USER [1-9]", (ROOT / "Dockerfile").read_text(), re.M)


def test_its_commands_run_a_site(configure, tmp_path):
    if not (Postgres.program() and Redis.program()):
        pytest.skip("PostgreSQL and Redis are not both installed")
    services = json.loads(configure("http://contest.example").stdout)["services"]
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres(*services["postgres"]["command"][1:]))
        redis = stack.enter_context(Redis(*services["redis"]["command"][1:]))
        do_as_the_image_does(postgres, services["postgres"]["environment"])
        site = Site(tmp_path)
        # All that changes: each container's address becomes a port on loopback.
        swaps = {"postgres": "127.0.0.1", "redis": "127.0.0.1", "0.0.0.0": "127.0.0.1"}
        swaps |= {"5432": postgres.port, "6379": redis.port, "8000": site.port}

        def local(text):
            pattern = r"(?<=@)(postgres|redis)|0\.0\.0\.0|\b(5432|6379|8000)\b"
            return re.sub(pattern, lambda match: str(swaps[match[0]]), text)

        def environment(name):
            return {key: local(value) for key, value in services[name]["environment"].items()}

        def command(name):
            return map(local, services[name]["command"])

        def is_healthy(name):
            _, program, *arguments = map(local, services[name]["healthcheck"]["test"])
            programs = {"python": [sys.executable], "foretally": site.command}
            check = [*(programs.get(program) or [Postgres.program(program)]), *arguments]
            variables = {"PATH": os.environ["PATH"]} | environment(name)
            return subprocess.run(check, env=variables, check=False).returncode == 0

        assert environment("migrate") == environment("web") == environment("worker")
        site.environment |= environment("web")
        assert is_healthy("postgres")
        assert is_healthy("redis")
        assert not is_healthy("web")
        site.run(*command("migrate"))
        for name in ("web", "worker", "worker"):
            stack.enter_context(running(site, *command(name)))
        wait_until(lambda: "Create the first admin: http://contest.example/" in site.log, 90)
        assert is_healthy("web")
        assert is_healthy("worker")
        assert Visitor(site, {"Host": "contest.example"}).get("/").status == 200
        with Traffic(site) as traffic:
            traffic.flow()
        traffic.audit()
        assert not (tmp_path / "data").exists()
        redis.stop()
        assert not is_healthy("worker")
    assert traffic.faults == []


def do_as_the_image_does(postgres, environment):
    """Create the database, and ask for its password from then on."""
    user, password = environment["POSTGRES_USER"], environment["POSTGRES_PASSWORD"]
    with psycopg.connect(postgres.url, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {environment['POSTGRES_DB']}")
        connection.execute(f"ALTER USER {user} PASSWORD '{password}'")
        (postgres.folder / "data/pg_hba.conf").write_text("host all all all scram-sha-256\n")
        connection.execute("SELECT pg_reload_conf()")
