"""Numbers and Markdown as people read them."""

import math
from functools import lru_cache
from html import unescape
from textwrap import shorten

import nh3
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

# Pictures are left out: a remote one would tell its host who is reading.
_MARKDOWN = MarkdownIt("js-default", {"breaks": True}).disable("image")
_DECIMALS = {"peer": 1, "baseline": 1, "relative": 3, "brier": 4}
DASH = "–"


@lru_cache(maxsize=512)
def markdown(text: str) -> SafeString:
    html = nh3.clean(_MARKDOWN.render(text), link_rel="nofollow noopener noreferrer ugc")
    # A page has headings of its own, and these belong under them.
    for level in "12":
        html = html.replace(f"<h{level}>", "<h3>").replace(f"</h{level}>", "</h3>")
    return SafeString(html)


def summary(text: str) -> str:
    """The start of some Markdown, as plain text.

    >>> summary("# Who wins?\\n\\n**You** & me")
    'Who wins? You & me'
    """
    return shorten(unescape(nh3.clean(markdown(text[:600]), tags=set())), 170, placeholder="…")


def score_text(value: float, score: str = "peer") -> str:
    """
    >>> score_text(1374.32), score_text(-0.01), score_text(-2), score_text(0.16551, "brier")
    ('1,374.3', '0.0', '−2.0', '0.1655')
    """
    if math.isnan(value):
        return DASH
    decimals = _DECIMALS[score]
    return f"{round(value, decimals) + 0.0:,.{decimals}f}".replace("-", "−")


def share_text(share: float) -> str:
    """
    >>> [share_text(share) for share in (0, 0.004, 0.5, 0.998, 1)]
    ['0%', '<1%', '50%', '>99%', '100%']
    """
    if math.isnan(share):
        return DASH
    return "<1%" if 0 < share < 0.005 else ">99%" if 0.995 <= share < 1 - 1e-9 else f"{share:.0%}"


def ordinal(number: int) -> str:
    """
    >>> [ordinal(number) for number in (1, 12, 23, 1002)]
    ['1st', '12th', '23rd', '1,002nd']
    """
    suffix = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
    return f"{number:,}{suffix or 'th'}"


def percentile_text(percentile: float) -> str:
    """Never "100th": nobody does better than everyone, themselves included."""
    return DASH if math.isnan(percentile) else ordinal(min(round(percentile), 99))


def money(cents: int, currency: str) -> str:
    """
    >>> money(123450, "$"), money(500, "CHF")
    ('$1,234.50', 'CHF 5.00')
    """
    return f"{currency}{' ' if currency[-1:].isalpha() else ''}{cents // 100:,}.{cents % 100:02}"


def count_text(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
