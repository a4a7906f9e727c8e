"""Every setting. Those that come from the environment are listed in docs/operators.md."""

from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import environ
from csp.constants import NONE, SELF
from django.core.exceptions import ImproperlyConfigured

from contest import paths
from contest.secret import stored_secret

env = environ.Env()

# The address that people use. It decides allowed hosts, links in mail and HTTPS hardening.
SITE_URL = env.str("FORETALLY_URL", "").rstrip("/") or "http://127.0.0.1:8000"
SITE_NAME = env.str("FORETALLY_SITE_NAME", "") or "Foretally"
_site = urlsplit(SITE_URL)
if _site.scheme not in ("http", "https") or not _site.hostname or _site.path:
    raise ImproperlyConfigured("Set FORETALLY_URL to an address such as https://contest.example.")
LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"]
_host = f"[{_site.hostname}]" if ":" in _site.hostname else _site.hostname
ALLOWED_HOSTS = [_host, *LOOPBACK_HOSTS]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
DEBUG = False

DATA_DIR = Path(env.str("FORETALLY_DATA_DIR", "") or "~/.foretally").expanduser().resolve()
DATABASE_URL = env.str("DATABASE_URL", "")
REDIS_URL = env.str("REDIS_URL", "")
SECRET_KEY = env.str("FORETALLY_SECRET_KEY", "")
if DATABASE_URL and not SECRET_KEY and _host not in LOOPBACK_HOSTS:
    raise ImproperlyConfigured(
        "Set FORETALLY_SECRET_KEY, to the same value on every host: `openssl rand -hex 32`."
    )
if not (DATABASE_URL and SECRET_KEY):
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
SECRET_KEY = SECRET_KEY or stored_secret(DATA_DIR)

DATABASES: dict[str, dict[str, Any]]
if DATABASE_URL:
    if urlsplit(DATABASE_URL).scheme not in ("postgres", "postgresql"):
        raise ImproperlyConfigured("Set DATABASE_URL to a postgres:// address, or leave it unset.")
    DATABASES = {"default": env.db_url_config(DATABASE_URL)}
    DATABASES["default"]["OPTIONS"] = {
        "connect_timeout": 5,
        **DATABASES["default"].get("OPTIONS", {}),
    }
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
else:
    DATABASES = {
        "default": {
            "ENGINE": "django.db.backends.sqlite3",
            "NAME": DATA_DIR / "foretally.sqlite3",
            "OPTIONS": {
                "timeout": 30,
                "transaction_mode": "IMMEDIATE",
                # Automatic checkpoints are unsafe: see contest/services/checkpoints.py.
                "init_command": (
                    "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA wal_autocheckpoint=0;"
                    "PRAGMA journal_size_limit=67108864; PRAGMA cache_size=-16000"
                ),
            },
        }
    }
DATABASES["default"]["CONN_MAX_AGE"] = None
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

CACHES = {
    # Sign-in limits. In the database, they hold across processes and while Redis is down.
    "default": {
        "BACKEND": "django.core.cache.backends.db.DatabaseCache",
        "LOCATION": "contest_cache",
        "OPTIONS": {"MAX_ENTRIES": 100_000},
    },
    # Keys here name the exact version that was drawn, so an entry cannot go stale.
    "template_fragments": {
        "BACKEND": "django.core.cache.backends.locmem.LocMemCache",
        "OPTIONS": {"MAX_ENTRIES": 600},
    },
}

INSTALLED_APPS = [
    "contest",
    "contest.api",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "allauth",
    "allauth.account",
    "django_htmx",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "contest.web.middleware.refuse_unusable_requests",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "allauth.account.middleware.AccountMiddleware",
]
ROOT_URLCONF = "contest.urls"
TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [paths.TEMPLATES],
        "APP_DIRS": True,
        "OPTIONS": {
            "builtins": ["contest.display.filters", "contest.web.tags"],
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "contest.web.tags.site",
            ],
        },
    }
]
FORM_RENDERER = "contest.web.forms.base.Renderer"
USE_I18N = False
TIME_ZONE = "UTC"
STATIC_URL = "/static/"
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 600

MAX_UPLOAD_BYTES = 200 * 1000 * 1000
DATA_UPLOAD_MAX_MEMORY_SIZE = 10 * 1000 * 1000
DATA_UPLOAD_MAX_NUMBER_FIELDS = 25_000

AUTH_USER_MODEL = "contest.User"
AUTHENTICATION_BACKENDS = ["allauth.account.auth_backends.AuthenticationBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword")
]
# Memory-hard, and quick enough for a whole class to sign up at once.
PASSWORD_HASHERS = ["django.contrib.auth.hashers.ScryptPasswordHasher"]
LOGIN_URL = "account_login"
LOGIN_REDIRECT_URL = "home"
SESSION_COOKIE_AGE = 90 * 86_400
CSRF_FAILURE_VIEW = "contest.web.errors.csrf_failure"

MAIL_ENABLED = bool(env.str("EMAIL_URL", ""))
if MAIL_ENABLED:
    vars().update(env.email_url("EMAIL_URL"))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = env.str("FORETALLY_MAIL_FROM", "") or f"foretally@{_host}"

ACCOUNT_ADAPTER = "contest.web.adapter.AccountAdapter"
ACCOUNT_FORMS = {
    "login": "contest.web.forms.entrance.LoginForm",
    "signup": "contest.web.forms.entrance.SignupForm",
}
ACCOUNT_LOGIN_METHODS = {"username", "email"}
ACCOUNT_SIGNUP_FIELDS = ["username*", "email", "password1*"]
ACCOUNT_EMAIL_VERIFICATION = "optional" if MAIL_ENABLED else "none"
ACCOUNT_EMAIL_SUBJECT_PREFIX = f"[{SITE_NAME}] "
ACCOUNT_EMAIL_UNKNOWN_ACCOUNTS = False
ACCOUNT_USERNAME_VALIDATORS = "contest.models.user.USERNAME_VALIDATORS"
ACCOUNT_SESSION_REMEMBER = True
ACCOUNT_LOGIN_ON_PASSWORD_RESET = True
# Limits by address leave room for a class of 200; guessing is held back account by account.
ACCOUNT_RATE_LIMITS = {
    "signup": "600/h/ip",
    "login": "600/10m/ip",
    "login_failed": "300/10m/ip,10/10m/key",
}

# Requests a minute, for each account or visitor's address, in each web process.
_rate = env.str("FORETALLY_API_RATE", "") or "60000"
if not _rate.isdecimal() or not int(_rate):
    raise ImproperlyConfigured("Set FORETALLY_API_RATE to a number of requests a minute.")
API_RATE = int(_rate)
REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["contest.api.tokens.HashedTokenAuthentication"],
    "DEFAULT_RENDERER_CLASSES": ["contest.api.formats.Renderer"],
    "DEFAULT_CONTENT_NEGOTIATION_CLASS": "contest.api.formats.IgnoreAccept",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "contest.api.errors.handle",
}
SPECTACULAR_SETTINGS = {
    "TITLE": f"{SITE_NAME} API",
    "DESCRIPTION": (
        "Questions, forecasts and comments are as bots written for Metaculus expect them: give"
        f" yours the base URL `{SITE_URL}/api` and a token from your account page. Public contests"
        f" can be read with no token. An account can make {API_RATE:,} requests a minute."
    ),
    "VERSION": "1",
    "OAS_VERSION": "3.1.0",
    "SORT_OPERATIONS": False,
    "SORT_OPERATION_PARAMETERS": False,
    "PREPROCESSING_HOOKS": ["contest.api.reference.one_spelling_each"],
    "POSTPROCESSING_HOOKS": ["contest.api.shapes.add_components"],
}

TRUSTED_PROXIES = env.list("FORETALLY_TRUSTED_PROXIES", default=["127.0.0.1", "::1"])
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [NONE],
        **{f"{kind}-src": [SELF] for kind in ("script", "style", "connect", "font")},
        "img-src": [SELF, "data:"],
        "form-action": [SELF],
        "base-uri": [NONE],
        "frame-ancestors": [NONE],
    }
}
if _site.scheme == "https":
    ACCOUNT_DEFAULT_HTTP_PROTOCOL = "https"
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 86_400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "contest": {"level": env.str("FORETALLY_LOG_LEVEL", "") or "INFO"},
        "django": {"handlers": []},
        "django.request": {"level": "ERROR"},
    },
}
