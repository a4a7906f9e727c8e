"""Which question a column header, or a log's cell, stands for."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence

from scoring.files.text import key
from scoring.question import Question

_NUMBER_ID = re.compile(r"(?i:q|question)?[ _-]?(\d{1,18})(?:\.0)?")
# "1st" and "1.5 degrees" do not start with a question's number, but "@1.2024Election" does.
_NUMBERED = re.compile(
    r"@(\d{1,18})|[#(\[]?(?i:q|question)?[ ._#-]{0,2}(\d{1,18})(?![\da-z%]|[.,/:-]\d)"
)
_BETWEEN_DIGITS = re.compile(r"(?<=\d)[\W_]+(?=\d)")


class QuestionIndex:
    """Each look-up gives the positions of all the questions that fit equally well."""

    def __init__(self, questions: Sequence[Question]) -> None:
        self._ids = _positions(question.id for question in questions)
        self._titles = _positions(question.title.casefold() for question in questions)
        self._id_keys = _positions(_id_key(question.id) for question in questions)
        self._title_keys = _positions(key(question.title) for question in questions)
        numbers = [_NUMBER_ID.fullmatch(question.id) for question in questions]
        if any(numbers):
            self._numbers = _positions(str(int(each[1])) if each else "" for each in numbers)
        else:
            self._numbers = _positions(str(number + 1) for number in range(len(questions)))

    def named(self, text: str) -> list[int]:
        """By id or title."""
        return (
            self._ids.get(text)
            or self._titles.get(text.casefold())
            or sorted({*self._id_keys.get(_id_key(text), ()), *self._titled(text)})
        )

    def for_header(self, header: str) -> list[int]:
        """By id or title, or else by the number that it starts with."""
        if named := self.named(header):
            return named
        header = unicodedata.normalize("NFKC", header)
        match = _NUMBERED.match(header)
        if not match:
            return []
        numbered = self._numbers.get(str(int(match[1] or match[2])), [])
        titled = self._titled(header[match.end() :])
        # A number and a title that disagree leave both as candidates.
        return sorted(set(numbered) & set(titled) or {*numbered, *titled})

    def _titled(self, text: str) -> list[int]:
        title = key(text)
        # A title that is only a number is a copy of the id, where 1.2 is not 12.
        return [] if title.isdigit() else self._title_keys.get(title, [])


def _id_key(text: str) -> str:
    """
    >>> _id_key("Q-1"), _id_key("1.2"), _id_key("12.0")
    ('q1', '1.2', '12')
    """
    return ".".join(map(key, _BETWEEN_DIGITS.split(text.removesuffix(".0"))))


def _positions(keys: Iterable[str]) -> dict[str, list[int]]:
    positions = defaultdict(list)
    for position, each in enumerate(keys):
        if each:
            positions[each].append(position)
    return dict(positions)
