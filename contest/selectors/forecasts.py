"""A person's own entry and forecasts."""

from collections import defaultdict
from collections.abc import Iterable

from django.db.models import Max

from contest.models import Contest, Entrant, Forecast, Question, User
from contest.selectors.visibility import Viewer


def own_entrant(viewer: Viewer, contest: Contest) -> Entrant | None:
    if not isinstance(viewer, User):
        return None
    return next(iter(Entrant.objects.filter(user=viewer, contest=contest)), None)


def histories(viewer: Viewer, questions: Iterable[Question]) -> dict[int, list[Forecast]]:
    """The viewer's forecasts and withdrawals, oldest first, by question id."""
    found: dict[int, list[Forecast]] = defaultdict(list)
    if isinstance(viewer, User):
        entrants = Entrant.objects.filter(user=viewer)
        own = Forecast.objects.filter(entrant__in=entrants, question__in=[q.pk for q in questions])
        for forecast in sorted(own, key=lambda forecast: forecast.pk):
            found[forecast.question_id].append(forecast)
    return found


def standing(entrant: Entrant | None, questions: Iterable[Question]) -> dict[int, Forecast]:
    """An entrant's latest forecast on each question, unless it was withdrawn, by question id."""
    if entrant is None:
        return {}
    own = Forecast.objects.filter(entrant=entrant, question__in=[q.pk for q in questions])
    latest = own.values("question").annotate(last=Max("id")).values("last")
    return {each.question_id: each for each in Forecast.objects.filter(id__in=latest) if each.data}
