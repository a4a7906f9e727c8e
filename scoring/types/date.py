import math
from dataclasses import dataclass
from datetime import UTC, datetime

from scoring.errors import InvalidInput
from scoring.times import DAY, SECOND, to_datetime, to_iso
from scoring.types.ranged import Ranged

_EARLIEST_DATE = datetime(1000, 1, 1, tzinfo=UTC).timestamp()
_LATEST_DATE = datetime(9999, 1, 1, tzinfo=UTC).timestamp()
_DAY = DAY // SECOND


@dataclass(frozen=True)
class Date(Ranged):
    """Values are Unix seconds. They read as UTC dates, so everyone sees the same day."""

    name = "date"
    label = "Date"
    _sides = {"below": "before", "above": "after"}

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.minimum < _EARLIEST_DATE or self.maximum > _LATEST_DATE:
            raise InvalidInput("Dates must lie between the years 1000 and 9998.", "min")

    def parse_value(self, text: str) -> float:
        try:
            moment = datetime.fromisoformat(text)
            seconds = moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
        except (ValueError, OverflowError):
            seconds = math.nan
        if not _EARLIEST_DATE <= seconds <= _LATEST_DATE:
            raise InvalidInput(f"“{text}” is not a date such as 2030-08-10.")
        return seconds

    def spell_value(self, value: float) -> str:
        return to_iso(round(value * SECOND))

    def describe_value(self, value: float) -> str:
        moment = to_datetime(round(min(max(value, _EARLIEST_DATE), _LATEST_DATE)) * SECOND)
        day = f"{moment.day} {moment:%b %Y}"
        return f"{day} {moment:%H:%M} UTC" if self.is_short else day

    def describe_centre(self, centre: float) -> str:
        if self.is_short or not 0 < centre < 1:
            return super().describe_centre(centre)
        # A typed date is a midnight, and a median just short of it must not read as the day before.
        return self.describe_value(min(float(self.value_at(centre)) + _DAY / 2, self.maximum))

    @property
    def is_short(self) -> bool:
        return self.maximum - self.minimum < 5 * _DAY

    def _describe_exactly(self, value: float) -> str:
        return self.describe_value(value)
