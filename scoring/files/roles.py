"""Find the columns that are not a question's, by what forms and people call them."""

import re

from scoring.files.grid import Grid
from scoring.files.problems import Problems
from scoring.files.text import find_email, key
from scoring.files.values import looks_like_answers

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
        r".{0,40}(yourname|username|nickname|pseudonym|handle).{0,80}",
    ],
    "bot": [r"(is)?bot"],
    "unranked": [r"unranked"],
    "group": [r"group"],
}
_FIRST_NAME, _LAST_NAME, _LOOSE_NAME = range(len(_PATTERNS["name"]))[-3:]
_CLOCK = re.compile(r"\d\d?:\d\d")
_STAMP = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}.{1,2}\d\d?[:.]\d\d")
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
    if not name:
        return "", 0
    return next(((role, rank) for role, rank, each in _COMPILED if each.fullmatch(name)), ("", 0))


def is_bookkeeping(header: str) -> bool:
    return bool(_BOOKKEEPING.fullmatch(header))


class RoleFinder:
    def __init__(self, grid: Grid, is_log: bool) -> None:
        self._grid, self._is_log = grid, is_log
        self._suggested = [role_of(header) for header in grid.header]

    def find(self, role: str, free: list[int], problems: Problems) -> list[int]:
        """The best of the `free` columns for a role, or the two that make it up together."""
        merits = {
            at: (not self._grid.samples(at, 1), self._suggested[at][1])
            for at in free
            if self._suits(at, role)
        }
        ranked = sorted(merits, key=merits.__getitem__)
        if not ranked:
            return self._unnamed_timestamp(free) if role == "time" else []
        if halves := self._halves(role, ranked):
            return halves
        best, *rivals = (at for at in ranked if merits[at] == merits[ranked[0]])
        if rivals and role in ("question", "value", "time"):
            cause = f"More than one column could hold the {role}."
            problems.add(self._grid.problem(None, rivals[0], cause, "columns"))
        return [best]

    def _suits(self, column: int, role: str) -> bool:
        suggested, rank = self._suggested[column]
        if suggested != role and (suggested, role) != ("name", "email"):
            return False
        samples = self._grid.samples(column)
        if role == "email":
            # "May we email you?" holds no addresses, and Google's "Username" holds nothing else.
            if suggested == "email":
                return any(map(find_email, samples))
            only_addresses = all(find_email(text) == text.lower() for text in samples)
            return bool(samples) and only_addresses and not self._is_log
        if role == "name" and rank == _LOOSE_NAME and looks_like_answers(samples):
            return False
        return bool(samples) or self._is_log

    def _halves(self, role: str, ranked: list[int]) -> list[int]:
        """A first and a last name, or a date and a clock time."""
        headers = [key(self._grid.header[at]) for at in ranked]
        if role == "time" and "date" in headers and headers[0] != "date":
            is_clock = _CLOCK.match("".join(self._grid.samples(ranked[0], 1)))
            return [ranked[headers.index("date")], ranked[0]] if is_clock else []
        halves = {self._suggested[at][1]: at for at in ranked}
        found = [halves[rank] for rank in (_FIRST_NAME, _LAST_NAME) if rank in halves]
        if role != "name" or not found:
            return []
        if len(found) == 1 and headers[0] == "name":
            return [ranked[0], *found]
        return found if ranked[0] in found else []

    def _unnamed_timestamp(self, free: list[int]) -> list[int]:
        """A form in any language puts its timestamp first."""
        samples = self._grid.samples(0) if 0 in free else []
        return [0] if samples and all(map(_STAMP.match, samples)) else []
