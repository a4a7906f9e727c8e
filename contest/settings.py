"""Every setting. Those that come from the environment are listed in docs/operators.md."""

from pathlib import Path
from typing import Any

from csp.constants import NONE, SELF

from contest import environment, logs, paths
from contest.environment import read
from contest.secret import stored_secret

# The address that people use. It decides allowed hosts, links in mail and HTTPS hardening.
SITE_URL = read("FORETALLY_URL", "http://127.0.0.1:8000").rstrip("/").lower()
SITE_NAME = read("FORETALLY_SITE_NAME", "Foretally")
_host = environment.site_host(SITE_URL)
ALLOWED_HOSTS = [_host, *environment.LOOPBACK_HOSTS]
CSRF_TRUSTED_ORIGINS = [SITE_URL]
DEBUG = False

DATA_DIR = Path(read("FORETALLY_DATA_DIR", "~/.foretally")).expanduser().resolve()
DATABASE_URL = read("DATABASE_URL")
REDIS_URL = environment.redis_url(read("REDIS_URL"))
GIVEN_SECRET = environment.given_secret(
    read("FORETALLY_SECRET_KEY"), SITE_URL, has_postgres=bool(DATABASE_URL)
)
if not (DATABASE_URL and GIVEN_SECRET):
    DATA_DIR.mkdir(mode=0o700, parents=True, exist_ok=True)
SECRET_KEY = GIVEN_SECRET or stored_secret(DATA_DIR)

DATABASES: dict[str, dict[str, Any]]
if DATABASE_URL:
    DATABASES = {"default": environment.postgres(DATABASE_URL)}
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

MAIL_ENABLED = bool(read("EMAIL_URL"))
if MAIL_ENABLED:
    vars().update(environment.mail(read("EMAIL_URL")))
EMAIL_TIMEOUT = 10
DEFAULT_FROM_EMAIL = read("FORETALLY_MAIL_FROM", f"foretally@{_host}")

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
    "reset_password": "200/10m/ip,5/10m/key",
    "reset_password_from_key": "600/10m/ip",
}

# Requests a minute, for each account or visitor's address, in each web process.
API_RATE = environment.api_rate(read("FORETALLY_API_RATE", "60000"))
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

TRUSTED_PROXIES = environment.proxies(read("FORETALLY_TRUSTED_PROXIES", "127.0.0.1,::1"))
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
if SITE_URL.startswith("https:"):
    SECURE_SSL_HOST = SITE_URL.removeprefix("https://")
    ACCOUNT_DEFAULT_HTTP_PROTOCOL = "https"
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_REDIRECT_EXEMPT = [r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 86_400
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": logs.Formatter, "fmt": "%(asctime)s %(levelname)s %(name)s: %(message)s"}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "contest": {"level": environment.log_level(read("FORETALLY_LOG_LEVEL", "INFO"))},
        "django": {"handlers": []},
        "django.request": {"level": "ERROR"},
        "django.security.DisallowedHost": {"filters": [logs.advise_on_host]},
    },
}
