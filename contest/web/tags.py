"""What every template can use."""

from functools import lru_cache
from typing import Any

from django import template
from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from contest.selectors.visibility import Role

register = template.Library()

_MANAGE = (
    ("manage", "Overview"),
    ("manage_questions", "Questions", "new_question", "bulk_questions", "edit_question", "clarify"),
    ("uploads", "Import", "upload"),
    ("resolve", "Resolve", "proposal"),
    ("manage_entrants", "Entrants", "manage_entrant"),
    ("members", "Members"),
    ("finalise", "Finalise"),
    ("settings", "Settings"),
)


def site(request: HttpRequest) -> dict[str, Any]:
    return {
        "site_name": settings.SITE_NAME,
        "site_url": settings.SITE_URL,
        "mail_enabled": settings.MAIL_ENABLED,
    }


@register.simple_tag(takes_context=True)
def here(context: template.Context, **changes: object) -> str:
    """This page's address, with some of its query changed. None removes a parameter."""
    request = context["request"]
    query = request.GET.copy()
    for name, value in {"seen": None, **changes}.items():
        query.pop(name, None)
        if value is not None:
            query[name] = value
    return f"{request.path}?{query.urlencode()}" if query else request.path


@register.simple_tag(takes_context=True)
def entrance(context: template.Context, name: str) -> str:
    """The sign-in or sign-up page, set to lead back to where the reader is."""
    request = context["request"]
    is_entering = request.path.startswith("/accounts/")
    back = request.GET.get("next") if is_entering else here(context)
    return reverse(name, query={"next": back} if back else None)


@register.simple_tag(takes_context=True)
def contest_tabs(context: template.Context) -> SafeString:
    request = context["request"]
    tabs = [
        ("contest", "Questions", "question"),
        ("sheet", "Answer sheet"),
        ("leaderboard", "Leaderboard", "other_rules"),
        *([("own_report", "My report")] if request.user.is_authenticated else []),
        ("track_record", "Track record"),
        ("rules", "Rules", "log"),
        ("results", "Results", "release", "bundle"),
    ]
    if request.role == Role.ORGANISER:
        tabs.append(("manage", "Manage", *(name for tab in _MANAGE for name in (tab[0], *tab[2:]))))
    return _tabs(request.contest.slug, tuple(tabs), request.resolver_match.url_name)


@register.simple_tag(takes_context=True)
def manage_tabs(context: template.Context) -> SafeString:
    request = context["request"]
    return _tabs(
        request.contest.slug, (*_MANAGE, ("log", "Audit log")), request.resolver_match.url_name
    )


@lru_cache(maxsize=512)
def _tabs(slug: str, tabs: tuple[tuple[str, ...], ...], page: str) -> SafeString:
    """A tab is a URL name, a label, and the names of any other pages that come under it."""
    return format_html_join(
        "",
        '<a href="{}" aria-current="{}">{}</a>',
        (
            (reverse(name, args=[slug]), "true" if page in (name, *under) else "false", label)
            for name, label, *under in tabs
        ),
    )
