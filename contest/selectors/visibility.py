"""Who may see what. Every page, API reply, download and mail asks here.

Organisers see no more of other people's forecasts than players do, so they can play too.
"""

from datetime import datetime
from enum import IntEnum

from django.contrib.auth.models import AnonymousUser
from django.db.models import Q, QuerySet
from django.utils import timezone

from contest.models import Comment, Contest, Member, Question, User
from contest.selectors import sql

Viewer = User | AnonymousUser


class Role(IntEnum):
    OUTSIDER = 0  # must not learn that the contest exists
    VISITOR = 1
    MEMBER = 2
    ORGANISER = 3


def role(viewer: Viewer, contest: Contest) -> Role:
    if not contest.is_ready:
        return Role.OUTSIDER
    if isinstance(viewer, User):
        if viewer.is_admin:
            return Role.ORGANISER
        query = (
            "SELECT user_id, is_organiser FROM contest_member WHERE contest_id = %s AND user_id "
        )
        if rows := sql.rows(query + sql.among(_account_ids(viewer)), contest.pk):
            return Role.ORGANISER if (viewer.pk, True) in rows else Role.MEMBER
    return Role.OUTSIDER if contest.visibility == Contest.Visibility.PRIVATE else Role.VISITOR


def may_enter(viewer: Viewer, contest: Contest) -> bool:
    """Whether `role` is above outsider, with no query for a contest that is not private."""
    if contest.is_ready and contest.visibility != Contest.Visibility.PRIVATE:
        return True
    return role(viewer, contest) > Role.OUTSIDER


def public_contests() -> QuerySet[Contest]:
    """The only ones that profiles and site-wide figures draw on."""
    return Contest.objects.filter(is_ready=True, visibility=Contest.Visibility.PUBLIC)


def listed_contests(viewer: Viewer) -> QuerySet[Contest]:
    return _contests(viewer, Q(visibility=Contest.Visibility.PUBLIC))


def reachable_contests(viewer: Viewer) -> QuerySet[Contest]:
    """Those that can be asked for by name: the listed ones, and the unlisted."""
    return _contests(viewer, ~Q(visibility=Contest.Visibility.PRIVATE))


def published_questions(contest: Contest) -> QuerySet[Question]:
    return contest.questions.filter(is_draft=False)


def reveal_time(question: Question) -> datetime | None:
    """Until when the crowd is hidden, unless the question resolves first. None if it never is."""
    contest = question.contest
    if question.reveal_time or not contest.blind:
        return question.reveal_time
    return contest.reveal_time or question.actual_close


def crowd_is_visible(question: Question) -> bool:
    """Covers every aggregate, even how many have forecast, and other people's comments."""
    until = reveal_time(question)
    return bool(question.resolution) or until is None or timezone.now() >= until


def forecasts_are_visible(question: Question) -> bool:
    """Other people's individual forecasts. Your own are always visible to you."""
    is_over = question.status in (Question.Status.CLOSED, Question.Status.RESOLVED)
    return is_over and crowd_is_visible(question)


def comments(viewer: Viewer, viewer_role: Role, question: Question) -> QuerySet[Comment]:
    own = Q(author=viewer) if isinstance(viewer, User) else Q(pk__in=[])
    if not crowd_is_visible(question):
        return question.comments.filter(own)
    if viewer_role == Role.ORGANISER:
        return question.comments.all()
    return question.comments.filter(own | Q(is_private=False))


def attached_forecast(viewer: Viewer, comment: Comment) -> str:
    """In words. Empty if there is none, or while it is private."""
    is_visible = comment.author_id == viewer.pk or forecasts_are_visible(comment.question)
    return comment.forecast.describe(comment.question) if is_visible and comment.forecast else ""


def _account_ids(user: User) -> list[int]:
    """A bot may enter what its owner may."""
    return [user.pk] if user.owner_id is None else [user.pk, user.owner_id]


def _contests(viewer: Viewer, open_to_all: Q) -> QuerySet[Contest]:
    ready = Contest.objects.filter(is_ready=True)
    if not isinstance(viewer, User):
        return ready.filter(open_to_all)
    if viewer.is_admin:
        return ready
    return ready.filter(
        open_to_all
        | Q(pk__in=Member.objects.filter(user__in=_account_ids(viewer)).values("contest"))
    )
