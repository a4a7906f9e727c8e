"""The text of one cell."""

import re
import unicodedata

# Bounded, so that a long cell cannot make a search slow.
EMAIL = re.compile(r"[\w.+'%-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63}){0,8}\.[^\W\d_]{2,24}")
NULL_MARKS = frozenset({"", "#null!", "#n/a", "#nv"})
_FORMULA = re.compile(r"'*[=+\-@\s]")
_TRUE = ("true", "yes", "1", "1.0", "y", "t", "wahr", "vrai", "verdadero")
_FALSE = ("false", "no", "0", "0.0", "n", "f", "falsch", "faux", "falso")
FLAGS = dict.fromkeys(_TRUE, True) | dict.fromkeys(_FALSE, False)


def escape(text: str) -> str:
    """Keep a spreadsheet from running text as a formula. `clean` undoes it.

    >>> [escape(text) for text in ("=1+1", "'=1+1", "'tis")]
    ["'=1+1", "''=1+1", "'tis"]
    """
    return "'" + text if _FORMULA.match(text) else text


def clean(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", text).strip("\ufeff\u200b")
    if text[:1] == "'" and _FORMULA.match(text, 1):
        return text[1:]
    return text.strip()


def key(text: str) -> str:
    """What is left of a label without case, accents, spacing and punctuation.

    >>> key("Open  Time:"), key("Café")
    ('opentime', 'cafe')
    """
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def find_email(text: str) -> str:
    found = EMAIL.search(text) if "@" in text else None
    return found[0].lower() if found else ""


def shown(text: str, most: int = 60) -> str:
    """A cell as a message may quote it: short, on one line and with no email address."""
    text = EMAIL.sub("(email address)", text[: 10 * most])
    text = "".join(letter if letter.isprintable() else " " for letter in text)
    return text if len(text) <= most else text[: most - 1] + "…"
