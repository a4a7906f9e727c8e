"""Checking settings that come from the environment. An error never repeats a value, since it
may hold a password."""

import ipaddress
import os
from typing import Any
from urllib.parse import SplitResult, urlsplit

from django.core.exceptions import ImproperlyConfigured
from environ import Env

LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
_LOG_LEVELS = ("DEBUG", "INFO", "WARNING", "ERROR")
_ENCODE = "Percent-encode any punctuation in a password."


def read(name: str, default: str = "") -> str:
    """Empty means unset. django-environ's reader would take a leading $ for another's name."""
    return os.environ.get(name, "").strip() or default


def site_host(url: str) -> str:
    """The host in FORETALLY_URL, as a Host header spells it."""
    advice = "Set FORETALLY_URL to an address with no path, such as https://contest.example."
    parts = _split(url, ("http", "https"), advice)
    host = parts.hostname
    if not host or not host.isascii() or parts.path or parts.query or "@" in parts.netloc:
        raise ImproperlyConfigured(advice)
    return f"[{host}]" if ":" in host else host


def given_secret(key: str, site_url: str, *, has_postgres: bool) -> str:
    """Empty if a generated one will do, which it cannot where there may be several hosts."""
    is_needed = has_postgres and site_host(site_url) not in LOOPBACK_HOSTS
    if (key or is_needed) and (len(key) < 50 or len(set(key)) < 5):
        raise ImproperlyConfigured(
            "Set FORETALLY_SECRET_KEY to at least 50 random characters, the same on every host:"
            " `openssl rand -hex 32` makes one."
        )
    return key


def postgres(url: str) -> dict[str, Any]:
    advice = (
        f"Set DATABASE_URL to postgres://USER:PASSWORD@HOST:5432/NAME, or leave it unset. {_ENCODE}"
    )
    parts = _split(url, ("postgres", "postgresql"), advice)
    if not parts.path.strip("/"):
        raise ImproperlyConfigured(advice)
    database = Env.db_url_config(url)
    # Without keepalives, a query to a host that has vanished waits for two hours.
    patience = {"connect_timeout": 5, "keepalives_idle": 10, "keepalives_interval": 2}
    options = {**patience, **database.get("OPTIONS", {})}
    return {**database, "OPTIONS": options, "CONN_HEALTH_CHECKS": True}


def redis_url(url: str) -> str:
    if url:
        advice = f"Set REDIS_URL to redis://:PASSWORD@HOST:6379/0, or leave it unset. {_ENCODE}"
        parts = _split(url, ("redis", "rediss"), advice)
        if not parts.hostname or not (parts.path.removeprefix("/") or "0").isdecimal():
            raise ImproperlyConfigured(advice)
    return url


def mail(url: str) -> dict[str, Any]:
    """smtps:// is refused: django-environ takes it for STARTTLS, and most people do not."""
    advice = (
        "Set EMAIL_URL to smtp+tls://USER:PASSWORD@HOST:587, smtp+ssl://USER:PASSWORD@HOST:465"
        f" or smtp://HOST:25, or leave it unset. {_ENCODE}"
    )
    parts = _split(url, tuple(set(Env.EMAIL_SCHEMES) - {"smtps"}), advice)
    if parts.scheme.startswith("smtp") and (not parts.hostname or parts.path.strip("/")):
        raise ImproperlyConfigured(advice)
    return Env.email_url_config(url)


def proxies(text: str) -> list[str]:
    try:
        return [str(ipaddress.ip_network(each.strip())) for each in text.split(",")]
    except ValueError:
        raise ImproperlyConfigured(
            "Set FORETALLY_TRUSTED_PROXIES to addresses or networks, such as 10.0.0.5,10.1.0.0/16."
        ) from None


def api_rate(text: str) -> int:
    if not text.isdecimal() or not int(text):
        raise ImproperlyConfigured("Set FORETALLY_API_RATE to a number of requests a minute.")
    return int(text)


def log_level(name: str) -> str:
    if name.upper() not in _LOG_LEVELS:
        raise ImproperlyConfigured(f"Set FORETALLY_LOG_LEVEL to one of {', '.join(_LOG_LEVELS)}.")
    return name.upper()


def _split(url: str, schemes: tuple[str, ...], advice: str) -> SplitResult:
    try:
        parts = urlsplit(url)
        is_usable = parts.scheme in schemes and parts.port != 0 and not parts.fragment
    except ValueError:
        is_usable = False
    if not is_usable:
        raise ImproperlyConfigured(advice)
    return parts
