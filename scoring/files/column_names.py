"""What forms and people call the columns that are not a question's."""

import re

from scoring.files.text import key

_ASKING = r"(whatis|whats|(please)?(enter|give|type))?(your)?"
_AFTER = r"(optional|required|or.*|for.*|as.*|\d)?"
# For each role, patterns of a header's `key`, best first.
_PATTERNS = {
    "question": [r"questionid|qid", r"question|questiontitle|questionnumber"],
    "value": [r"value", r"forecast|probability|prediction|prob|percent|answer"],
    "time": [
        r"timestamp.{0,8}|time(utc)?|zeitstempel|horodat(eur|age)|marcatemporal|tijdstempel",
        r"carimbodedatahora|informazionicronologiche|completiontime|submi(tted|ssion).{0,4}",
        r"date(and)?time|date(submitted)?|(created|recorded|forecast)(at|date|time)|enddate|when",
        r"starttime",
    ],
    "email": [
        r"e?mail(address|adresse)?|adresseemail",
        r".*(email|correoelectronico|courriel).*",
    ],
    "name": [
        r"(forecaster|entrant|participant|player|student|respondent)(s?name)?",
        rf"{_ASKING}((full|display|nick|screen|public)?name|pseudonym|handle|alias){_AFTER}",
        rf"{_ASKING}(username|firstandlastname){_AFTER}|user|person|who|nom|nombre|naam|nome",
        r"whatname.*|whoareyou|(forecaster|entrant|participant|player|student|user)id",
        rf"{_ASKING}(first|given|fore)name{_AFTER}|vorname|prenom",
        rf"{_ASKING}(last|family|sur)name{_AFTER}|nachname",
    ],
    "bot": [r"(is)?bot"],
    "unranked": [r"unranked"],
    "group": [r"group"],
}
FIRST_NAME, LAST_NAME = len(_PATTERNS["name"]) - 2, len(_PATTERNS["name"]) - 1
_COMPILED = [
    (role, rank, re.compile(pattern))
    for role, patterns in _PATTERNS.items()
    for rank, pattern in enumerate(patterns)
]
# What a quiz adds: a row number, a total, and marks and comments beside each question.
_BOOKKEEPING = re.compile(
    r"id|(total )?(score|points)|(points|feedback) - .*|.* \[(score|feedback)\]",
    re.IGNORECASE | re.DOTALL,
)


def role_of(header: str) -> tuple[str, int]:
    """The role that a header suggests, or "", and its rank among such headers.

    >>> role_of("What is your name?")[0], role_of("Team name")[0]
    ('name', '')
    """
    name = key(header[:200]).lstrip("0123456789")
    return next(((role, rank) for role, rank, each in _COMPILED if each.fullmatch(name)), ("", 0))


def is_bookkeeping(header: str) -> bool:
    return bool(_BOOKKEEPING.fullmatch(header))
