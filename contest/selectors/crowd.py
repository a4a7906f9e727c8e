"""A question's stored results. Nothing here returns an aggregate that is still hidden."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.utils import timezone

from contest.models import Crowd, Job, Question, QuestionScores, SkillLine
from contest.models.blobs import unpack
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


def crowds(questions: Iterable[Question]) -> dict[int, VisibleCrowd]:
    """By question id, for those whose crowd is visible and has forecast."""
    visible = [question for question in questions if crowd_is_visible(question)]
    lines = SkillLine.objects.filter(pk__in=[q.pk for q in visible if q.resolution])
    final_skill = {row[0]: row[1:] for row in lines.values_list("pk", "digest", "skill")}
    rows = Crowd.objects.filter(pk__in=[question.pk for question in visible], forecasts__gt=0)
    found = {}
    for pk, digest, forecasters, forecasts, headline, summary, skill in rows.values_list():
        skill_digest, skill = final_skill.get(pk, ("", skill))
        found[pk] = VisibleCrowd(
            digest + skill_digest, forecasters, forecasts, headline, bytes(summary), bytes(skill)
        )
    return found


def headlines(questions: Iterable[Question]) -> dict[int, tuple[str, int]]:
    """The Community Prediction in words and the number of forecasters, by question id."""
    rows = Crowd.objects.filter(pk__in=[q.pk for q in questions if crowd_is_visible(q)])
    columns = rows.filter(forecasts__gt=0).values_list("pk", "headline", "forecasters")
    return {pk: (headline, forecasters) for pk, headline, forecasters in columns}


def question_scores(question: Question) -> tuple[Scores, PeerField] | None:
    """None unless scores are stored for the question's present resolution."""
    rows = QuestionScores.objects.filter(pk=question.pk, resolution=question.resolution)
    for scores, peers in rows.values_list("scores", "peers"):
        return unpack(Scores, scores), unpack(PeerField, peers)
    return None


def scores_are_pending(question: Question) -> bool:
    stale = Job.objects.filter(kind=Job.Kind.SCORES, target=question.pk, stale_since__isnull=False)
    return stale.exists()
