"""Answer cells as numbers."""

import unicodedata
from array import array
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from scoring.arrays import Bools, Floats, Ints
from scoring.files.text import NULL_MARKS
from scoring.types import HIGHEST, LOWEST, MultipleChoice, QuestionType

NUMBERS, SKIP, WITHDRAWN, UNREADABLE = range(4)
_WORDS = {
    **dict.fromkeys((*NULL_MARKS, "na", "n/a", "nan", "null", "none", "-", "–", "—"), SKIP),
    "withdrawn": WITHDRAWN,
}
_ROUNDING = 1e-12
_SUM_TOLERANCE = 1e-5


@dataclass(frozen=True, eq=False)
class Values:
    """An item for each text. Its `size` numbers lie in `numbers` from `start` on."""

    kind: Ints
    has_percent: Bools
    start: Ints
    size: Ints
    numbers: Floats

    def matrix(self, items: Ints, width: int) -> Floats:
        return self.numbers[self.start[items, None] + np.arange(width)]

    def telling(self) -> Floats:
        """For each text, the number that best shows its scale."""
        largest = np.maximum.reduceat(self.numbers, self.start)
        # Unlike a lone 1, the options 1|0|0 can only be probabilities.
        return np.where((largest == 1) & (self.size > 1), 0.5, largest)


def parse_values(texts: Sequence[str]) -> Values:
    """A probability has no thousands, so a comma can only be a decimal one."""
    numbers, kinds, sizes = array("d"), array("q"), array("q")
    for text in texts:
        kind = _WORDS.get(text.lower(), NUMBERS) if len(text) < 10 else NUMBERS
        found = _numbers(text) if kind == NUMBERS else None
        kinds.append(UNREADABLE if kind == NUMBERS and not found else kind)
        sizes.append(len(found) if found else 1)
        numbers.extend(found or (0,))
    size = np.array(sizes, np.int64)
    has_percent = np.array(["%" in text or "％" in text for text in texts], bool)
    return Values(np.array(kinds), has_percent, size.cumsum() - size, size, np.asarray(numbers))


def _numbers(text: str) -> list[float] | None:
    if "_" in text:
        return None
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    parts = text.replace(",", ".").split("|")
    if "%" in text:
        parts = [part.strip().removesuffix("%") for part in parts]
    try:
        return list(map(float, parts))
    except ValueError:
        return None


def looks_like_answers(texts: Sequence[str], share: float = 0.5) -> bool:
    kinds = parse_values(texts).kind
    kinds = kinds[kinds != SKIP]
    return bool(len(kinds) and (kinds != UNREADABLE).mean() >= share)


def from_percent(percents: Floats) -> Floats:
    """Rounded so that 99.9% is the very number that 0.999 is."""
    with np.errstate(over="ignore"):
        return (percents / 100).round(15)


def move_to_limits(kind: QuestionType, values: Floats) -> Bools:
    """Bring in, in place, the forecasts that are surer than is allowed, and say which they were."""
    if kind.ranged:
        return np.zeros(len(values), bool)
    too_sure = ((values < LOWEST - _ROUNDING) | (values > HIGHEST + _ROUNDING)).any(axis=1)
    moved = too_sure & ((values >= 0) & (values <= 1)).all(axis=1)
    rows = np.flatnonzero(moved)
    # Rescaling would hide a wrong total, so such rows are left for validation to refuse.
    adds_up = rows[np.abs(values[rows].sum(axis=1) - 1) <= _SUM_TOLERANCE + _ROUNDING]
    values[rows] = values[rows].clip(LOWEST, HIGHEST)
    if isinstance(kind, MultipleChoice):
        values[adds_up] = kind.rescale(values[adds_up])
    return np.asarray(moved)
