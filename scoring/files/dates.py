"""Turn the times of one file into instants."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np

from scoring.arrays import Bools, Ints
from scoring.files.date_shapes import Parts, split_times
from scoring.files.options import ReadOptions
from scoring.files.text import shown
from scoring.times import DAY, SECOND, to_datetime, to_micros

# Hours ahead of UTC. Those with no usual meaning, such as IST, come from the chosen time zone.
_ZONES: dict[str, float] = {
    **{"Z": 0, "UTC": 0, "GMT": 0, "WET": 0, "WEST": 1, "BST": 1, "CET": 1, "CEST": 2},
    **{"MEZ": 1, "MESZ": 2, "EET": 2, "EEST": 3, "MSK": 3, "SGT": 8, "HKT": 8, "JST": 9, "KST": 9},
    **{"AWST": 8, "ACST": 9.5, "ACDT": 10.5, "AEST": 10, "AEDT": 11, "NZST": 12, "NZDT": 13},
    **{"AST": -4, "ADT": -3, "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6},
    **{"PST": -8, "PDT": -7, "AKST": -9, "AKDT": -8, "HST": -10},
}
# Any zone can show a time between these.
_EARLIEST = to_micros(datetime(999, 1, 1, tzinfo=UTC))
_LATEST = to_micros(datetime(9999, 12, 31, tzinfo=UTC))
_MINUTE = 60 * SECOND

_UNREADABLE, _EITHER_ORDER, _BOTH_ORDERS, _UNKNOWN_ZONE, _SKIPPED = range(1, 6)
_FAULTS = {
    _UNREADABLE: ("is not a time such as 2030-08-10 14:00.", ""),
    _EITHER_ORDER: ("could have the day or the month first.", "date_order"),
    _BOTH_ORDERS: ("has day and month in the other order from the rest of the file.", "date_order"),
    _UNKNOWN_ZONE: ("names a time zone that is unknown, or has several meanings.", "timezone"),
    _SKIPPED: ("never happened in this time zone: the clocks went forward.", "timezone"),
}


@dataclass(frozen=True, eq=False)
class Instants:
    """An item for each text. `twice` marks a clock time that came twice; the first is taken."""

    texts: Sequence[str]
    micros: Ints
    faults: Ints
    twice: Bools

    def fault(self, item: int) -> tuple[str, str]:
        """The cause, and the option that would settle it."""
        if not self.texts[item]:
            return "The time is missing.", ""
        cause, option = _FAULTS[int(self.faults[item])]
        return f"“{shown(self.texts[item])}” {cause}", option


def parse_times(
    texts: Sequence[str], options: ReadOptions, in_utc: Bools | bool = False
) -> Instants:
    """Day-first or month-first is decided once for all. Texts `in_utc` ignore the time zone."""
    zone = ZoneInfo(options.timezone)
    parts = split_times(texts, _ZONES | _abbreviations(zone))
    day, month, faults = _order_dates(parts, options.date_order)

    months = ((parts.year - 1970) * 12 + month - 1).astype("datetime64[M]")
    first, following = ((months + n).astype("datetime64[D]").astype(np.int64) for n in (0, 1))
    micros = (first + day - 1) * DAY + parts.clock - parts.offset
    valid = parts.valid & (month >= 1) & (month <= 12) & (day >= 1) & (day <= following - first)
    valid &= (micros >= _EARLIEST) & (micros < _LATEST + DAY * parts.has_offset)
    faults[parts.unknown_zone] = _UNKNOWN_ZONE
    faults[~valid & (faults != _BOTH_ORDERS)] = _UNREADABLE

    local = np.flatnonzero(valid & ~(parts.has_offset | in_utc))
    before, after = _offsets(micros[local], zone)
    micros[local] -= before
    faults[local[(before < after) & (faults[local] == 0)]] = _SKIPPED
    twice = np.zeros(len(texts), bool)
    twice[local] = before > after
    return Instants(texts, micros, faults, twice)


def _abbreviations(zone: ZoneInfo) -> dict[str, float]:
    seasons = [datetime(2024, month, 15, tzinfo=zone) for month in (1, 7)]
    return {str(each.tzname()): _offset(each) / (60 * _MINUTE) for each in seasons}


def _order_dates(parts: Parts, order: str) -> tuple[Ints, Ints, Ints]:
    """Each day and month, and a fault where the file does not show which is which."""
    faults = np.zeros(len(parts), np.int64)
    open_to_doubt = parts.valid & (parts.mark > 0)
    day_first = open_to_doubt & (parts.day > 12) & (parts.month <= 12)
    month_first = open_to_doubt & (parts.month > 12) & (parts.day <= 12)
    if not order and (day_first.any() or month_first.any()):
        order = "dmy" if day_first.sum() >= month_first.sum() else "mdy"
    if order:
        faults[month_first if order == "dmy" else day_first] = _BOTH_ORDERS
    else:
        # Nobody writes the month first with full stops.
        faults[open_to_doubt & (parts.day != parts.month) & (parts.mark != ord("."))] = (
            _EITHER_ORDER
        )
    swap = open_to_doubt & (order == "mdy")
    return np.where(swap, parts.month, parts.day), np.where(swap, parts.day, parts.month), faults


def _offsets(clock_times: Ints, zone: ZoneInfo) -> Ints:
    """The zone's offsets before and after any change of the clocks that spans each time."""

    def look_up(times: Ints) -> Ints:
        distinct, codes = np.unique(times, return_inverse=True)
        moments = [to_datetime(time).replace(tzinfo=zone) for time in distinct.tolist()]
        pairs = [(_offset(each), _offset(each.replace(fold=1))) for each in moments]
        return np.array(pairs, np.int64).reshape(-1, 2)[codes].T

    # Only on the days that the clocks change is each minute looked up.
    midnights = clock_times // DAY * DAY
    offsets, at_end = look_up(midnights), look_up(midnights + DAY - 1)
    changing = offsets[0] != at_end[1]
    offsets[:, changing] = look_up(clock_times[changing] // _MINUTE * _MINUTE)
    return offsets


def _offset(moment: datetime) -> int:
    return (moment.utcoffset() or timedelta()) // timedelta(microseconds=1)
