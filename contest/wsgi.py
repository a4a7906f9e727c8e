"""The web application, and how it learns from a proxy who is asking and over what."""

import logging
import os
import re
from collections.abc import Iterable
from functools import lru_cache
from importlib import import_module
from wsgiref.types import StartResponse, WSGIEnvironment

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from granian.utils.proxies import wrap_wsgi_with_proxy_headers

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "contest.settings")

log = logging.getLogger(__name__)
_django = get_wsgi_application()
# Loaded now, so that nobody's request waits for them.
for _module in (settings.ROOT_URLCONF, "scoring.files"):
    import_module(_module)
_UNUSED_PARAMETER = re.compile(r";(?!\s*boundary=)[^;]*", re.IGNORECASE)
_ADVICE = (
    "FORETALLY_URL is https, so the proxy must send X-Forwarded-Proto and X-Forwarded-For, and"
    " its address must be in FORETALLY_TRUSTED_PROXIES."
)


def application(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    # The site reads only UTF-8, and Django raises on a charset such as "hex" before any middleware.
    environ["CONTENT_TYPE"] = _UNUSED_PARAMETER.sub("", environ.get("CONTENT_TYPE", ""))
    # granian heeds X-Forwarded-Proto only beside this header.
    environ.setdefault("HTTP_X_FORWARDED_FOR", environ["REMOTE_ADDR"])
    return _heeding_trusted_proxies(environ, start_response)


def _unless_looping(environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
    """Redirecting to HTTPS someone who came by HTTPS would send them round in circles."""
    scheme = environ.get("HTTP_X_FORWARDED_PROTO")
    is_unsure = environ["wsgi.url_scheme"] == "http" and scheme != "http"
    if settings.SECURE_SSL_REDIRECT and is_unsure and environ["PATH_INFO"] != "/healthz":
        _warn_once(environ["REMOTE_ADDR"] if scheme else "")
        if scheme:
            start_response("500 Internal Server Error", [("Content-Type", "text/plain")])
            return [f"This site is not set up properly. {_ADVICE}\n".encode()]
    return _django(environ, start_response)


@lru_cache(maxsize=100)
def _warn_once(proxy: str) -> None:
    if proxy:
        log.error("Cannot tell whether a request from %s came by HTTPS. %s", proxy, _ADVICE)
    else:
        log.warning("Redirected a request with no X-Forwarded-Proto, which may loop. %s", _ADVICE)


_heeding_trusted_proxies = wrap_wsgi_with_proxy_headers(_unless_looping, settings.TRUSTED_PROXIES)
