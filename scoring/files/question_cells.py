"""The cells of a questions file, as the values that they stand for."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import numpy as np

from scoring.errors import InvalidInput
from scoring.files.amounts import Amounts, UnclearDecimal
from scoring.files.dates import parse_times
from scoring.files.options import ReadOptions
from scoring.files.text import FLAGS, NULL_MARKS, key, shown
from scoring.times import SECOND

TIME_COLUMNS = ("open_time", "close_time", "resolved_time", "spot_time", "reveal_time")
_RANGE_COLUMNS = ("min", "max", "zero_point", "resolution")
_TYPE_NAMES = {
    **dict.fromkeys(("", "yesno", "yesorno"), "binary"),
    **dict.fromkeys(("multiplechoice", "choice", "mc"), "multiple_choice"),
    **dict.fromkeys(("number", "continuous"), "numeric"),
    **dict.fromkeys(("wholenumber", "integer"), "discrete"),
}

Row = dict[str, str]


class CellFault(InvalidInput):
    """`field` is the column, and `option` is as in `Problem`."""

    def __init__(self, message: str, field: str, option: str = "") -> None:
        super().__init__(message, field)
        self.option = option


@contextmanager
def blame(column: str) -> Iterator[None]:
    try:
        yield
    except CellFault:
        raise
    except InvalidInput as error:
        option = "decimal" if isinstance(error, UnclearDecimal) else ""
        raise CellFault(str(error), column, option) from None


def type_name(row: Row) -> str:
    name = key(row["type"])
    return _TYPE_NAMES.get(name, name)


def is_empty(text: str) -> bool:
    return text.casefold() in NULL_MARKS


def flag(row: Row, column: str) -> bool:
    text = row[column].casefold()
    if is_empty(text) or text in ("open", "closed"):
        return text == "open"
    if text not in FLAGS:
        raise CellFault(f"“{shown(row[column])}” is not true or false.", column)
    return FLAGS[text]


class Cells:
    """Reads times and numbers by conventions that are decided once, from every row."""

    def __init__(self, rows: Sequence[Row], options: ReadOptions, delimiter: str) -> None:
        def range_cells(*types: str) -> list[str]:
            return [row[c] for row in rows if type_name(row) in types for c in _RANGE_COLUMNS]

        numbers = range_cells("numeric", "discrete") + [row["weight"] for row in rows]
        self._amounts = Amounts(numbers, options.decimal, delimiter)
        # A date question's range is in UTC, so that everyone sees the same day.
        times = {(row[column], False) for row in rows for column in TIME_COLUMNS}
        times |= {(text, True) for text in range_cells("date")}
        self._items = {pair: item for item, pair in enumerate(times)}
        in_utc = np.array([utc for _, utc in self._items], bool)
        self._instants = parse_times([text for text, _ in self._items], options, in_utc)

    def time(self, row: Row, column: str, in_utc: bool = False) -> int | None:
        if is_empty(row[column]):
            return None
        item = self._items[row[column], in_utc]
        if self._instants.faults[item]:
            cause, option = self._instants.fault(item)
            raise CellFault(cause, column, option)
        if self._instants.twice[item]:
            cause = f"“{row[column]}” came twice, as the clocks went back. Add its UTC offset."
            raise CellFault(cause, column)
        return int(self._instants.micros[item])

    def weight(self, row: Row) -> float:
        with blame("weight"):
            text = row["weight"]
            return 1.0 if is_empty(text) else self._amounts.read(text, grouped=False)

    def value(self, row: Row, column: str) -> float:
        """A point on a question's range."""
        text = row[column]
        if is_empty(text):
            raise CellFault(f"A {type_name(row)} question needs a {column}.", column)
        if type_name(row) == "date":
            return (self.time(row, column, in_utc=True) or 0) / SECOND
        if "%" in row["unit"] + row["max"] or "percent" in key(row["unit"]):
            text = text.removesuffix("%")
        if not any(map(str.isdigit, row["unit"])):
            text = text.removesuffix(row["unit"])
        with blame(column):
            return self._amounts.read(text)
