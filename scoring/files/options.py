from collections.abc import Mapping
from dataclasses import dataclass, field
from zoneinfo import ZoneInfo

from scoring.errors import InvalidInput

ROLES = ("ignore", "name", "email", "time", "group", "question", "value", "bot", "unranked")
# A sheet's answer column has this role, followed by its question's id.
ANSWERS = "question:"
_CHOICES = {
    "scale": ("percent", "probability"),
    "date_order": ("dmy", "mdy"),
    "decimal": (".", ","),
}


@dataclass(frozen=True)
class ReadOptions:
    """What a file cannot say for itself. An empty field means "work it out".

    `columns` corrects the forecasts file's columns: a role for each index, counted from 0.
    """

    timezone: str = "UTC"
    group: str = ""
    by_position: bool = False
    scale: str = ""
    date_order: str = ""
    decimal: str = ""
    encoding: str = ""
    columns: Mapping[int, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name, choices in _CHOICES.items():
            if getattr(self, name) not in ("", *choices):
                wanted = " or ".join(f"“{choice}”" for choice in choices)
                raise InvalidInput(f"The {name.replace('_', ' ')} must be {wanted}.", name)
        try:
            ZoneInfo(self.timezone)
        except (KeyError, ValueError, OSError):
            message = f"“{self.timezone}” is not a time zone such as UTC or America/New_York."
            raise InvalidInput(message, "timezone") from None
        try:
            "a".encode(self.encoding or "utf-8")
        except (LookupError, ValueError):
            message = f"“{self.encoding}” is not an encoding such as utf-8 or cp1251."
            raise InvalidInput(message, "encoding") from None
        for index, role in self.columns.items():
            if not str(index).isdecimal() or not (role in ROLES or role.startswith(ANSWERS)):
                raise InvalidInput(f"Column {index} cannot have the role “{role}”.", "columns")
        # JSON turns the keys into text.
        object.__setattr__(self, "columns", {int(k): role for k, role in self.columns.items()})
