"""Find the header, which may have a title or notes above it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from scoring.files.limits import MAX_COLUMNS

SEARCHED_ROWS = 50

# How many of a row's cells are column names that the reader knows. The flag says that the row
# is much fuller than all above it, without which a row of answers could pass for question numbers.
Recogniser = Callable[[Sequence[str], bool], int]


class Header(NamedTuple):
    position: int
    recognised: int


def find_header(rows: Sequence[Sequence[str]], recognise: Recogniser) -> Header:
    best, best_merit = Header(0, 0), (0, 0)
    fullest = 0
    for position, row in enumerate(rows):
        cells = [cell.strip() for cell in row[:MAX_COLUMNS] if cell.strip()]
        stands_out = len(cells) >= 1.5 * fullest
        fullest = max(fullest, len(cells))
        merit = (recognise(cells, stands_out), len(cells) * stands_out)
        if merit > best_merit:
            best, best_merit = Header(position, merit[0]), merit
    return best
