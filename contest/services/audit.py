from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

from contest.models import Contest, Entrant, Event, Question, User

_FIRST, _LAST = datetime(1, 1, 2, tzinfo=UTC), datetime(9999, 12, 31, tzinfo=UTC)


def record(
    contest: Contest,
    actor: User | None,
    kind: Event.Kind,
    text: str,
    question: Question | None = None,
    entrant: Entrant | None = None,
) -> None:
    Event.objects.create(
        contest=contest, actor=actor, kind=kind, text=text, question=question, entrant=entrant
    )


def in_zone(moment: datetime, zone: tzinfo) -> datetime:
    """Files say "never" with the calendar's last second, which further east would overflow."""
    return min(max(moment, _FIRST), _LAST).astimezone(zone)


def spell_time(contest: Contest, moment: datetime | None) -> str:
    """For text that is stored or mailed, where the reader's own zone is not known."""
    if moment is None:
        return "not set"
    local = in_zone(moment, ZoneInfo(contest.time_zone))
    return f"{local.day} {local:%b %Y, %H:%M %Z}"
