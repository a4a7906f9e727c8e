"""Bounds and outcomes, which may have a decimal comma, grouped thousands or a currency sign."""

import re
import unicodedata
from collections.abc import Iterable

from scoring.errors import InvalidInput
from scoring.files.text import shown

_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([ ,.'’])(\d{2,3}\1)*\d{3}(?!\1)([.,]\d+)?")
_CURRENCY = re.compile(r" ?[$€£¥₹] ?")


class UnclearDecimal(InvalidInput):
    """A number such as 1,234, in a file that does not show which mark is its decimal one."""


class Amounts:
    """Reads numbers in the convention that the rest of their file shows.

    >>> Amounts(["1.234", "2,5"], decimal="", delimiter=";").read("1.234")
    1234.0
    """

    def __init__(self, texts: Iterable[str], decimal: str, delimiter: str) -> None:
        marks = {_decimal_mark(_tidy(text.removesuffix("%"))) for text in texts} - {""}
        self._decimal = decimal or (marks.pop() if len(marks) == 1 else "")
        self._delimiter = delimiter

    def read(self, text: str, grouped: bool = True) -> float:
        """Without `grouped`, a lone mark is the decimal one."""
        number = _tidy(text)
        if _EITHER.fullmatch(number):
            mark = self._choose(number) if grouped else number[-4]
        else:
            mark = _decimal_mark(number) or "."
        if (match := _GROUPED.fullmatch(number)) and match[1] != mark:
            number = number.replace(match[1], "")
        number = number.replace(mark, ".")
        if not _PLAIN.fullmatch(number):
            raise InvalidInput(f"“{shown(text)}” is not a number.")
        return float(number)

    def _choose(self, number: str) -> str:
        # A workbook's number cells come with a point, and programs write no trailing zero.
        is_plain = number[-4] == "." and not number.endswith("0")
        if is_plain and not self._delimiter:
            return "."
        if self._decimal:
            return self._decimal
        if is_plain and self._delimiter != ";":
            return "."
        raise UnclearDecimal(f"In “{number}”, “{number[-4]}” could mark decimals or thousands.")


def _tidy(text: str) -> str:
    text = _CURRENCY.sub("", unicodedata.normalize("NFKC", text).replace("\u2212", "-")).strip()
    return f"-{text[1:-1]}" if text[:1] + text[-1:] == "()" else text


def _decimal_mark(number: str) -> str:
    """The decimal mark that this number proves, or ""."""
    if _EITHER.fullmatch(number):
        return ""
    if match := _GROUPED.fullmatch(number):
        return match[3][0] if match[3] else {".": ",", ",": "."}.get(match[1], "")
    if _PLAIN.fullmatch(number.replace(",", ".")):
        return next((mark for mark in ".," if mark in number), "")
    return ""
