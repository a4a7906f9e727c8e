from datetime import datetime
from zoneinfo import ZoneInfo

from contest.models import Contest, Entrant, Event, Question, User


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


def spell_time(contest: Contest, moment: datetime | None) -> str:
    """For text that is stored or mailed, where the reader's own zone is not known."""
    if moment is None:
        return "not set"
    local = moment.astimezone(ZoneInfo(contest.time_zone))
    return f"{local.day} {local:%b %Y, %H:%M %Z}"
