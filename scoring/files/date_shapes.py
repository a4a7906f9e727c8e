"""The ways of writing a time.

A *shape* is a text with every digit turned to 0. A million times have only a few shapes, so a
pattern is matched once for each shape, and numpy cuts the digits out of all its texts at once.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from scoring.arrays import Bools, Ints, Table
from scoring.times import DAY, SECOND

_BATCH = 100_000
_LONGEST = 100
_ZEROS = str.maketrans("123456789\u00a0\u202f\u2212", "000000000  -")
_MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july", "august"),
    *("september", "october", "november", "december"),
)
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_DAY = r"(?P<day>00?)(?:st|nd|rd|th)?"
_NAME = r"(?P<name>[a-z]{3,9})\.?"
_DATES = (
    r"(?P<year>0000)[-/.](?P<month>00?)[-/.](?P<day>00?)",
    r"(?P<year>0000)(?P<month>00)(?P<day>00)",
    r"(?P<day>00?)(?P<mark>[-/.]) ?(?P<month>00?)(?P=mark) ?(?P<year>0000)",
    r"(?P<day>00?)(?P<mark>[/.])(?P<month>00?)(?P=mark)(?P<year>00)",
    rf"{_DAY}\.?[- /]{_NAME},?[- /](?P<year>0000|00)",
    rf"{_NAME} {_DAY},? (?P<year>0000)",
)
_CLOCK = (
    r"(?:(?:t|,? +(?:at )?)(?P<hour>00?)(?=[:.]00| ?[ap]\.?m)"
    r"(?:[:.](?P<minute>00)(?:[:.](?P<second>00)(?:[.,](?P<micro>0{1,6})0*)?)?)?"
    r" ?(?:(?P<half>[ap])\.? ?m\.?)?"
    r" *(?P<zone>[a-z]{1,5})? ?(?:(?P<sign>[+-])(?P<zone_hour>00?)(?::?(?P<zone_minute>00))?"
    r"(?: \([a-z ]+\))?)?)?"
)
_PATTERNS = [re.compile(_WEEKDAY + date + _CLOCK, re.IGNORECASE | re.ASCII) for date in _DATES]
_COUNT = re.compile(r"(?P<whole>0{5}|0{9,10}|0{12,13})(?:[.,](?P<part>0{1,12})0*)?")
_SPREADSHEET_DAYS_TO_1970 = 25_569


@dataclass(frozen=True, eq=False)
class Parts(Table):
    """`clock` and `offset` are in microseconds. `mark` is 0, or the code of the character in a
    date such as 1/2/2024, whose `day` and `month` may be the other way round.
    """

    valid: Bools
    year: Ints
    month: Ints
    day: Ints
    clock: Ints
    mark: Ints
    has_offset: Bools
    offset: Ints
    unknown_zone: Bools

    @classmethod
    def blank(cls, size: int) -> "Parts":
        kinds = (bool, int, int, int, int, int, bool, int, bool)
        return cls(*(np.zeros(size, kind) for kind in kinds))


def split_times(texts: Sequence[str], zones: Mapping[str, float]) -> Parts:
    """`zones` gives the hours ahead of UTC for each abbreviation."""
    parts = Parts.blank(len(texts))
    cells = np.array(texts, object)
    for shape, rows in _by_shape(texts):
        if len(shape) > _LONGEST:
            continue
        if match := _COUNT.fullmatch(shape):
            found = _from_count(_Digits(match, cells[rows]))
        elif match := next(filter(None, (each.fullmatch(shape) for each in _PATTERNS)), None):
            found = _from_calendar(_Digits(match, cells[rows]), zones)
        else:
            continue
        for name, values in found.items():
            getattr(parts, name)[rows] = values
    return parts


def _by_shape(texts: Sequence[str]) -> Iterator[tuple[str, Ints]]:
    for start in range(0, len(texts), _BATCH):
        shapes = "\0".join(texts[start : start + _BATCH]).translate(_ZEROS).split("\0")
        codes, distinct = pd.factorize(np.array(shapes, object))
        order = start + np.argsort(codes, kind="stable")
        ends = np.bincount(codes).cumsum().tolist()
        for shape, first, end in zip(distinct, [0, *ends], ends, strict=False):
            yield shape, order[first:end]


class _Digits:
    """The numbers that stand where a pattern's groups matched a shape."""

    def __init__(self, match: re.Match[str], texts: np.ndarray) -> None:
        self._match = match
        joined = "".join(texts).encode("ascii", "replace")
        self._letters = np.frombuffer(joined, np.uint8).reshape(len(texts), -1)

    def word(self, group: str) -> str:
        return (self._match.groupdict().get(group) or "").lower()

    def number(self, group: str, places: int = 0) -> Ints:
        """With `places`, the digits are a fraction, given in units of that decimal place."""
        start, end = self._match.span(group) if self.word(group) else (0, 0)
        powers = 10 ** np.arange(places or end - start)[::-1][: end - start]
        return (self._letters[:, start:end].astype(np.int64) - ord("0")) @ powers


def _from_count(digits: _Digits) -> dict[str, object]:
    """A spreadsheet's serial day, or Unix seconds or milliseconds."""
    whole, part = digits.number("whole"), digits.number("part", 12) / 1e12
    length = len(digits.word("whole"))
    if length == 5:
        # Serial days are saved with too few places for anything finer than a second.
        micros = (whole - _SPREADSHEET_DAYS_TO_1970) * DAY + np.rint(part * 86_400) * SECOND
    else:
        unit = SECOND if length <= 10 else SECOND // 1000
        micros = whole * unit + np.rint(part * unit).astype(np.int64)
    epoch = {"year": 1970, "month": 1, "day": 1}
    return {**epoch, "valid": True, "clock": micros, "has_offset": length > 5}


def _from_calendar(digits: _Digits, zones: Mapping[str, float]) -> dict[str, object]:
    year, month = digits.number("year"), digits.number("month")
    if len(digits.word("year")) == 2:
        year += np.where(year < 70, 2000, 1900)
    if name := digits.word("name"):
        month += next((at for at, full in enumerate(_MONTHS, 1) if full.startswith(name)), 0)

    hour, minute, second = (digits.number(group) for group in ("hour", "minute", "second"))
    clock = (minute * 60 + second) * SECOND + digits.number("micro", 6)
    valid = (minute < 60) & (second < 60) & ((hour < 24) | ((hour == 24) & (clock == 0)))
    if half := digits.word("half"):
        valid &= (hour <= 12) | (half == "p")
        hour = np.where(hour > 12, hour, hour % 12 + 12 * (half == "p"))

    zone, sign = digits.word("zone").upper(), digits.word("sign")
    zone_hour, zone_minute = digits.number("zone_hour"), digits.number("zone_minute")
    minutes = (zone_hour * 60 + zone_minute) * (-1 if sign == "-" else 1)
    if not sign:
        minutes += round(zones.get(zone, 0) * 60)
    return {
        "valid": valid & (zone_hour < 24) & (zone_minute < 60),
        "year": year,
        "month": month,
        "day": digits.number("day"),
        "clock": clock + hour * 3600 * SECOND,
        "mark": ord(digits.word("mark") or "\0"),
        "has_offset": bool(zone or sign),
        "offset": minutes * 60 * SECOND,
        "unknown_zone": bool(zone) and not sign and zone not in zones,
    }
