import logging
import re
import socket
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured
from django.urls import reverse

from contest import environment, logs
from tests.site import MANAGE, Site, free_port

ROOT = MANAGE.parent
KEY = "0123456789abcdef" * 4
# Nothing listens on port 1, and start-up should stop before it tries.
POSTGRES = "postgres://me:hunter2@127.0.0.1:1/site"


def refusal(tmp_path, *options, **settings):
    result = Site(tmp_path, **settings).run("serve", "--port", free_port(), *options, check=False)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert "hunter2" not in result.stderr
    return result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("FORETALLY_URL", "contest.example"),
        ("FORETALLY_SECRET_KEY", "hunter2"),
        ("FORETALLY_DATA_DIR", str(MANAGE)),
        ("FORETALLY_TRUSTED_PROXIES", "*"),
        ("FORETALLY_LOG_LEVEL", "chatty"),
        ("FORETALLY_API_RATE", "0"),
        ("DATABASE_URL", "postgres://me:hunter2/x@127.0.0.1/site"),
        ("DATABASE_URL", POSTGRES),
        ("REDIS_URL", "127.0.0.1:6379"),
        ("EMAIL_URL", "smtps://me:hunter2@127.0.0.1:465"),
    ],
)
def test_a_bad_setting_stops_start_up_and_is_named(tmp_path, name, value):
    assert name in refusal(tmp_path, **{name: value})


@pytest.mark.parametrize(
    ("check", "value"),
    [
        *(
            (environment.site_host, url)
            for url in ("https://a.example/x", "https://a.example:x", "http://[::1", "http://a@b")
        ),
        (environment.postgres, "mysql://127.0.0.1/site"),
        (environment.postgres, "postgres://127.0.0.1"),
        (environment.redis_url, "redis://127.0.0.1/first"),
        (environment.redis_url, "redis://:a#b@127.0.0.1"),
        (environment.mail, "smtp://"),
        (environment.proxies, "10.0.0.1/8"),
    ],
)
def test_malformed_addresses_are_refused(check, value):
    with pytest.raises(ImproperlyConfigured, match="Set "):
        check(value)


def test_values_are_taken_as_typed(monkeypatch):
    monkeypatch.setenv("FORETALLY_SECRET_KEY", f"${KEY}")
    assert environment.read("FORETALLY_SECRET_KEY") == f"${KEY}"
    assert environment.postgres("postgres://me:a%2Fb@db/site?sslmode=require")["PASSWORD"] == "a/b"
    assert environment.proxies("10.0.0.5, ::1") == ["10.0.0.5/32", "::1/128"]


def test_postgres_off_loopback_needs_a_shared_secret(tmp_path):
    url = {"FORETALLY_URL": "https://contest.example"}
    assert "FORETALLY_SECRET_KEY" in refusal(tmp_path, DATABASE_URL=POSTGRES, **url)


def test_a_port_in_use_is_not_shared(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in refusal(tmp_path, "--port", taken.getsockname()[1])


@pytest.mark.slow
def test_redis_refusing_stops_start_up_but_redis_being_away_does_not(tmp_path, redis):
    assert "REDIS_URL" in refusal(tmp_path, REDIS_URL=f"redis://127.0.0.1:{redis.port}/99")
    with redis.client() as client:
        client.config_set("requirepass", "right")
    assert "REDIS_URL" in refusal(tmp_path, REDIS_URL=f"redis://:hunter2@127.0.0.1:{redis.port}")
    redis.stop()
    site = Site(tmp_path, REDIS_URL=f"redis://:hunter2@127.0.0.1:{redis.port}")
    with site.serving():
        assert site.run("worker", "--check", check=False).returncode == 1
    assert "Redis does not answer" in site.log
    assert "hunter2" not in site.log


@pytest.mark.parametrize(
    "settings", [{}, {"FORETALLY_SECRET_KEY": KEY}], ids=["generated", "given"]
)
def test_the_deployment_check_is_clean_behind_https(tmp_path, settings):
    site = Site(tmp_path, FORETALLY_URL="https://contest.example", **settings)
    assert "no issues (0 silenced)" in site.run("check", "--deploy").stdout


def test_every_setting_is_documented_and_reaches_the_containers():
    source, compose = (
        (ROOT / name).read_text() for name in ("contest/settings.py", "docker-compose.yml")
    )
    assert not re.search(r"os\.environ|getenv|\benv\.", source)
    names = set(re.findall(r'read\(\s*"(\w+)"', source))
    assert "DATABASE_URL" in names
    assert {name for name in names if f"  {name}: " not in compose} == {"FORETALLY_DATA_DIR"}
    guide = Path(ROOT, "docs/operators.md").read_text()
    names |= set(re.findall(r"\$\{(\w+)", compose))
    assert [name for name in names if f"| `{name}` |" not in guide] == []


@pytest.mark.parametrize(
    "text",
    [
        reverse("join", args=["cup", "hunter2"]),
        reverse("claim", args=[7, "hunter2"]),
        reverse("first_admin", args=["hunter2"]),
        reverse("unsubscribe", args=["u7:hunter2"]),
        reverse("account_confirm_email", args=["MQ:hunter2"]),
        reverse("account_reset_password_from_key", kwargs={"uidb36": "1", "key": "a-hunter2"}),
        "redis://:hunter2@redis:6379/0",
        "postgres://me:a@hunter2@db/site",
        "DETAIL:  Key (session_key)=(hunter2) already exists.",
        "DETAIL:  Failing row contains (1, hunter2).",
    ],
)
def test_secrets_are_hidden_in_messages_and_tracebacks(text):
    error = ValueError(text)
    fields = {"msg": "Failed: %s", "args": (text,), "exc_info": (ValueError, error, None)}
    line = logs.Formatter().format(logging.makeLogRecord(fields))
    assert "hunter2" not in line
    assert line.count("***") == 2
