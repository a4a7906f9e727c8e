"""The inputs for one question's forecast, alone or on the answer sheet.

They are not Django forms: a sheet has hundreds of inputs, and those would cost most of its time.
"""

import json
import re
from abc import ABC, abstractmethod
from itertools import zip_longest
from typing import ClassVar

import numpy as np
from django.http import QueryDict

from contest.display.question_charts import option_style
from contest.models import Forecast, Question
from contest.models.blobs import digest
from contest.services.forecasts import Answer
from scoring import Binary, Date, Discrete, InvalidInput, MultipleChoice, Ranged
from scoring.percentiles import cdf_from_percentiles
from scoring.types import HIGHEST, LOWEST

_DEFAULT_LEVELS = (0.1, 0.5, 0.9)
_GROUPED = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_MOST_TEXTS = 100


class AnswerBox(ABC):
    """`texts` is what its inputs hold. `was` names what they held when the page was drawn."""

    template: ClassVar[str]

    def __init__(
        self, question: Question, standing: Forecast | None, data: QueryDict | None
    ) -> None:
        self.question, self.standing, self.name = question, standing, f"q{question.pk}"
        self.error = ""
        if data is not None and self.name in data:
            self.texts = [text.strip()[:60] for text in data.getlist(self.name)[:_MOST_TEXTS]]
            self.was = data.get(f"{self.name}-was", "")
        else:
            self.texts = self._texts_for(standing)
            self.was = self._fingerprint()

    @property
    def is_touched(self) -> bool:
        """Whether it was edited. An old tab's other answers must not overwrite newer ones."""
        return self._fingerprint() != self.was

    @property
    def is_blank(self) -> bool:
        return not any(self.texts)

    def answer(self) -> Answer | None:
        """A blank box withdraws. None if it is invalid, and then `error` says why."""
        try:
            return Answer(self.question, None) if self.is_blank else self._parse()
        except InvalidInput as error:
            self.error = str(error)
            return None

    def _fingerprint(self) -> str:
        return "" if self.is_blank else digest(self.texts)[:10]

    @abstractmethod
    def _texts_for(self, standing: Forecast | None) -> list[str]: ...

    @abstractmethod
    def _parse(self) -> Answer: ...


class BinaryBox(AnswerBox):
    template = "answers/binary.html"

    def _texts_for(self, standing: Forecast | None) -> list[str]:
        return _as_percents(standing) or [""]

    def _parse(self) -> Answer:
        return Answer(self.question, [min(max(_probability(self.texts[0]), LOWEST), HIGHEST)])


class ChoiceBox(AnswerBox):
    template = "answers/choice.html"

    @property
    def kind(self) -> MultipleChoice:
        assert isinstance(self.question.type, MultipleChoice)
        return self.question.type

    def rows(self) -> list[tuple[str, str, str]]:
        pairs = zip_longest(self.kind.options, self.texts[: self.kind.width], fillvalue="")
        return [(option, text, option_style(n)) for n, (option, text) in enumerate(pairs)]

    def _texts_for(self, standing: Forecast | None) -> list[str]:
        return _as_percents(standing) or [""] * self.kind.width

    def _parse(self) -> Answer:
        shares = np.array([[_probability(text or "0") for _, text, _ in self.rows()]])
        # 33, 33 and 33 plainly means thirds.
        if abs(shares.sum() - 1) > 0.0101:
            raise InvalidInput(
                f"These add up to {shares.sum() * 100:.4g}%. Make them add up to 100%."
            )
        return Answer(
            self.question, (self.kind.rescale(shares) if self.kind.faults(shares) else shares)[0]
        )


class RangeBox(AnswerBox):
    """`texts` alternates between a percent and the value that the outcome is that likely under."""

    template = "answers/range.html"

    @property
    def kind(self) -> Ranged:
        assert isinstance(self.question.type, Ranged)
        return self.question.type

    @property
    def is_blank(self) -> bool:
        return not any(self.texts[1::2])

    @property
    def input_type(self) -> str:
        if not isinstance(self.kind, Date):
            return "text"
        return "datetime-local" if self.kind.is_short else "date"

    @property
    def relation(self) -> str:
        words = {Date.name: "before", Discrete.name: "at most"}
        return words.get(self.kind.name, "below")

    @property
    def scale(self) -> str:
        """What the page's script needs in order to turn a handle's place into a value."""
        low, high = self.kind.span
        is_whole = isinstance(self.kind, Discrete)
        return json.dumps(
            {"low": low, "high": high, "zero": self.kind.zero_point, "whole": is_whole}
        )

    def rows(self) -> list[tuple[str, str]]:
        return list(zip(self.texts[::2], self.texts[1::2], strict=False))

    def _texts_for(self, standing: Forecast | None) -> list[str]:
        if standing is None or standing.values is None:
            return [text for level in _DEFAULT_LEVELS for text in (_as_percent(level), "")]
        points = standing.percentiles or [
            (level, self._rounded(self.kind.quantile_positions(standing.values[None], level)[0]))
            for level in _DEFAULT_LEVELS
        ]
        return [
            text for level, value in points for text in (_as_percent(level), self._spell(value))
        ]

    def _rounded(self, position: float) -> float:
        value = float(self.kind.value_at(position))
        return (
            value if isinstance(self.kind, Date) else read_number(self.kind.describe_value(value))
        )

    def _spell(self, value: float) -> str:
        length = {"date": 10, "datetime-local": 16}.get(self.input_type)
        return self.kind.spell_value(value)[:length]

    def _parse(self) -> Answer:
        read = self.kind.parse_value if isinstance(self.kind, Date) else read_number
        if any(value and not level for level, value in self.rows()):
            raise InvalidInput("Say how sure you are of each value, as a percent.")
        points = [(_probability(level), read(value)) for level, value in self.rows() if value]
        return Answer(self.question, cdf_from_percentiles(self.kind, points), sorted(points))


def answer_box(
    question: Question, standing: Forecast | None, data: QueryDict | None = None
) -> AnswerBox:
    if isinstance(question.type, Binary):
        return BinaryBox(question, standing, data)
    return (RangeBox if question.type.ranged else ChoiceBox)(question, standing, data)


def read_number(text: str) -> float:
    """
    >>> [read_number(text) for text in ("1,250,000", "2,5", "−3", "1 000")]
    [1250000.0, 2.5, -3.0, 1000.0]
    """
    plain = "".join(text.split()).replace("−", "-")
    plain = plain.replace(",", "" if _GROUPED.fullmatch(plain) else ".")
    try:
        number = float(plain)
    except ValueError:
        number = np.nan
    if not abs(number) < 1e100:
        raise InvalidInput(f"“{text}” is not a number.")
    return number


def _probability(text: str) -> float:
    percent = read_number(text.removesuffix("%"))
    if not 0 <= percent <= 100:
        raise InvalidInput(f"“{text}” is not a percent from 0 to 100.")
    return round(percent / 100, 12)


def _as_percent(probability: float) -> str:
    return f"{round(probability * 100, 4):g}"


def _as_percents(standing: Forecast | None) -> list[str]:
    values = None if standing is None else standing.values
    return [] if values is None else [_as_percent(each) for each in values.tolist()]
