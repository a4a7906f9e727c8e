"""Times are whole microseconds since 1970 in UTC: exact, sortable and good to the year 9999."""

from datetime import UTC, datetime, timedelta

SECOND = 1_000_000
DAY = 86_400 * SECOND

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def to_micros(moment: datetime) -> int:
    """
    >>> to_micros(datetime(1970, 1, 2, tzinfo=UTC)) == DAY
    True
    """
    return (moment - _EPOCH) // _MICROSECOND


def to_datetime(micros: int) -> datetime:
    return _EPOCH + int(micros) * _MICROSECOND


def to_iso(micros: int) -> str:
    """
    >>> to_iso(DAY)
    '1970-01-02T00:00:00Z'
    """
    return to_datetime(micros).isoformat().replace("+00:00", "Z")
