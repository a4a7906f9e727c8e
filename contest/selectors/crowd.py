"""A question's stored results. Nothing here returns an aggregate that is still hidden."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from contest.models import Job, Question
from contest.models.blobs import unpack
from contest.selectors import sql
from contest.selectors.visibility import crowd_is_visible
from scoring import CrowdSummary, Scores
from scoring.analysis import SkillSummary
from scoring.scores import PeerField
from scoring.times import to_micros


@dataclass(frozen=True)
class VisibleCrowd:
    """`digest` changes whenever anything stored here does."""

    digest: str
    forecasters: int
    forecasts: int
    headline: str
    summary_blob: bytes
    skill_blob: bytes

    @cached_property
    def summary(self) -> CrowdSummary:
        return unpack(CrowdSummary, self.summary_blob)

    @cached_property
    def skill(self) -> SkillSummary | None:
        """As it is now. None if it has not caught up with the crowd yet."""
        skill = unpack(SkillSummary, self.skill_blob) if self.skill_blob else None
        return skill.until(to_micros(timezone.now())) if skill and len(skill.time) else None


def crowds(questions: Sequence[Question]) -> dict[int, VisibleCrowd]:
    """By question id, for those whose crowd is visible and has forecast."""
    resolved = {question.pk for question in questions if question.resolution}
    query = (
        "SELECT question_id, crowd.digest, forecasters, forecasts, headline, summary, crowd.skill,"
        " line.digest, line.skill FROM contest_crowd crowd"
        f" LEFT JOIN contest_skillline line USING (question_id) WHERE {_visible(questions)}"
    )
    found = {}
    for pk, digest, forecasters, forecasts, headline, summary, skill, *final in sql.rows(query):
        if pk in resolved and final[0]:
            digest, skill = digest + final[0], final[1]
        found[pk] = VisibleCrowd(digest, forecasters, forecasts, headline, summary, skill)
    return found


def headlines(questions: Sequence[Question]) -> dict[int, tuple[str, int]]:
    """The Community Prediction in words and the number of forecasters, by question id."""
    query = (
        f"SELECT question_id, headline, forecasters FROM contest_crowd WHERE {_visible(questions)}"
    )
    return {pk: (headline, forecasters) for pk, headline, forecasters in sql.rows(query)}


def question_scores(question: Question) -> tuple[Scores, PeerField] | None:
    """None unless scores are stored for the question's present resolution."""
    query = (
        "SELECT scores, peers FROM contest_questionscores"
        " WHERE question_id = %s AND resolution = %s"
    )
    for scores, peers in sql.rows(query, question.pk, question.resolution):
        return unpack(Scores, scores), unpack(PeerField, peers)
    return None


def scores_are_pending(question: Question) -> bool:
    query = "SELECT 1 FROM contest_job WHERE kind = %s AND target = %s AND stale_since IS NOT NULL"
    return bool(sql.rows(query, Job.Kind.SCORES.value, question.pk))


def _visible(questions: Sequence[Question]) -> str:
    ids = [question.pk for question in questions if crowd_is_visible(question)]
    return f"forecasts > 0 AND question_id {sql.among(ids)}"
