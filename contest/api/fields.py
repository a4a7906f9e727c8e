"""Fields for requests. DRF's own take `true` and "NaN" for numbers, and any year for a time."""

from datetime import UTC, datetime
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

LARGEST_ID = 2**63 - 1
_NUMBER = {"type": "number"}
# Far enough from the ends of the calendar for any time zone.
_FIRST_YEAR, _LAST_YEAR = 1900, 9000


def _are_numbers(values: Any) -> bool:
    """The parser lets no NaN or infinity through, so the type says it all."""
    return set(map(type, values)) <= {int, float}


class Id(serializers.IntegerField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(min_value=1, max_value=LARGEST_ID, **kwargs)


class Number(serializers.FloatField):
    def to_internal_value(self, data: Any) -> float:
        if not _are_numbers([data]):
            self.fail("invalid")
        return float(data)


@extend_schema_field({"type": "array", "items": _NUMBER})
class Numbers(serializers.Field):
    def to_internal_value(self, data: Any) -> list[float]:
        if not isinstance(data, list) or not _are_numbers(data):
            raise serializers.ValidationError("Give a list of numbers.")
        return data


@extend_schema_field({"type": "object", "additionalProperties": _NUMBER})
class NumbersByName(serializers.Field):
    def to_internal_value(self, data: Any) -> dict[str, float]:
        if not isinstance(data, dict) or not _are_numbers(data.values()):
            raise serializers.ValidationError("Give an object with a number for each name.")
        return data


@extend_schema_field({"type": ["number", "string"]})
class NumberOrText(serializers.CharField):
    def to_internal_value(self, data: Any) -> Any:
        return float(data) if _are_numbers([data]) else super().to_internal_value(data)


class Time(serializers.DateTimeField):
    """ISO 8601. With no zone it is UTC, and with no time of day, midnight."""

    def __init__(self, **kwargs: Any) -> None:
        super().__init__(default_timezone=UTC, **kwargs)

    def to_internal_value(self, value: Any) -> datetime:
        moment = super().to_internal_value(value)
        if not _FIRST_YEAR <= moment.year <= _LAST_YEAR:
            raise serializers.ValidationError(f"Give a year from {_FIRST_YEAR} to {_LAST_YEAR}.")
        return moment


class Words(serializers.ListField):
    """A query parameter that may be repeated, or joined with commas."""

    def to_internal_value(self, data: Any) -> list[Any]:
        words = list(dict.fromkeys(word for text in data for word in text.split(",") if word))
        try:
            return super().to_internal_value(words)
        except serializers.ValidationError as error:
            # A place in the list means nothing in an address.
            [first, *_] = error.detail.values()  # type: ignore[union-attr]
            raise serializers.ValidationError(first) from error
