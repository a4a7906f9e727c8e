"""Template filters. They need no settings, so the report that `score` writes has them too."""

from datetime import UTC, datetime

from django import template
from django.utils.html import format_html

from contest.display import text

register = template.Library()
register.filter("markdown", text.markdown)
register.filter("summary", text.summary)
register.filter("score", text.score_text)
register.filter("share", text.share_text)
register.filter("ordinal", text.ordinal)
register.filter("percentile", text.percentile_text)
register.filter("count", text.count_text)


@register.filter
def thousands(number: int) -> str:
    return f"{number:,}"


@register.filter
def when(moment: datetime | None) -> str:
    """In UTC, which the page's script turns into the reader's own zone."""
    if moment is None:
        return ""
    utc = moment.astimezone(UTC)
    label = f"{utc.day} {utc:%b %Y, %H:%M} UTC"
    return format_html('<time datetime="{}">{}</time>', utc.isoformat(timespec="seconds"), label)
