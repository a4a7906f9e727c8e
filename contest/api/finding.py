"""From the names and ids in a request to objects. What the caller may not see does not exist."""

from collections.abc import Collection

from rest_framework.exceptions import NotAuthenticated, NotFound, PermissionDenied

from contest.api.fields import LARGEST_ID
from contest.models import Alias, Contest, Question
from contest.selectors import lookup, visibility
from contest.selectors.visibility import Role, Viewer

NO_CONTEST = "There is no such contest."


def contests(viewer: Viewer, names: Collection[str]) -> dict[str, Contest]:
    """By name, for those found. A name is tried as a slug, then as an id, then as an alias."""
    found = {c.slug: c for c in lookup.contests(names) if visibility.may_enter(viewer, c)}
    if len(found) == len(names):
        return found
    reachable = visibility.reachable_contests(viewer)
    if ids := [int(name) for name in names if name not in found and _is_id(name)]:
        found |= {str(contest.pk): contest for contest in reachable.filter(pk__in=ids)}
    if others := [name for name in names if name not in found]:
        aliases = Alias.objects.filter(name__in=others, contest__in=reachable)
        found |= {alias.name: alias.contest for alias in aliases.select_related("contest")}
    return {name: found[name] for name in names if name in found}


def contest(viewer: Viewer, name: str) -> Contest:
    for found in contests(viewer, [name]).values():
        return found
    raise NotFound(NO_CONTEST)


def published_questions(viewer: Viewer, ids: Collection[int]) -> dict[int, Question]:
    """By id, for those found."""
    questions = [question for question in lookup.questions(ids) if not question.is_draft]
    homes = {question.contest for question in questions}
    allowed = {contest.pk for contest in homes if visibility.may_enter(viewer, contest)}
    return {question.pk: question for question in questions if question.contest_id in allowed}


def question(viewer: Viewer, pk: int) -> Question:
    """Organisers find drafts too."""
    for found in lookup.questions([pk] if pk <= LARGEST_ID else []):
        if (
            visibility.role(viewer, found.contest) == Role.ORGANISER
            if found.is_draft
            else visibility.may_enter(viewer, found.contest)
        ):
            return found
    raise NotFound("There is no such question.")


def require_organiser(viewer: Viewer, contest: Contest) -> None:
    if visibility.role(viewer, contest) != Role.ORGANISER:
        refusal = PermissionDenied if viewer.is_authenticated else NotAuthenticated
        raise refusal("Only the contest's organisers can do that.")


def _is_id(name: str) -> bool:
    return name.isascii() and name.isdigit() and len(name) < len(str(LARGEST_ID))
