"""The objects that a request names, found with no query to build. Visibility is not checked."""

from collections.abc import Collection, Sequence

from contest.models import Contest, Question, Token, User
from contest.selectors.sql import among


def token_holder(key: str) -> User | None:
    query = (
        "SELECT * FROM contest_user"
        " WHERE is_active AND id = (SELECT user_id FROM contest_token WHERE digest = %s)"
    )
    return next(iter(User.objects.raw(query, [Token.digest_of(key)])), None)


def contests(slugs: Collection[str]) -> list[Contest]:
    query = f"SELECT * FROM contest_contest WHERE slug IN ({', '.join(['%s'] * len(slugs))})"
    return list(Contest.objects.raw(query, list(slugs))) if slugs else []


def questions(ids: Collection[int]) -> list[Question]:
    query = f"SELECT * FROM contest_question WHERE id {among(ids)}"
    return with_contests(list(Question.objects.raw(query)))


def question_in(contest: Contest, pk: int) -> list[Question]:
    query = "SELECT * FROM contest_question WHERE contest_id = %s AND id = %s"
    found = list(Question.objects.raw(query, [contest.pk, pk])) if pk < 2**63 else []
    for question in found:
        question.contest = contest
    return found


def with_contests(found: Sequence[Question]) -> list[Question]:
    """As `select_related` would, but each contest is read once."""
    ids = {question.contest_id for question in found}
    homes = Contest.objects.raw(f"SELECT * FROM contest_contest WHERE id {among(ids)}")
    by_id = {contest.pk: contest for contest in homes}
    # A contest may have been deleted since its questions were read.
    kept = [question for question in found if question.contest_id in by_id]
    for question in kept:
        question.contest = by_id[question.contest_id]
    return kept
