from django.db import models
from django.utils import timezone

from contest.models.contest import Contest
from contest.models.entrant import Entrant
from contest.models.question import Question
from contest.models.user import User


class Event(models.Model):
    """A line in a contest's audit log. Rows are only ever added."""

    class Kind(models.TextChoices):
        AMENDMENT = "amendment"
        CLARIFICATION = "clarification"
        QUESTION = "question"
        RESOLUTION = "resolution"
        ENTRANT = "entrant"
        IMPORT = "import"
        RELEASE = "release"
        SETTINGS = "settings"

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="events")
    kind = models.CharField(max_length=20, choices=Kind)
    time = models.DateTimeField(default=timezone.now)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    question = models.ForeignKey(Question, models.SET_NULL, null=True, related_name="events")
    # Kept out of `text`, so that a deleted account's name leaves the log.
    entrant = models.ForeignKey(Entrant, models.SET_NULL, null=True, related_name="+")
    text = models.TextField()

    class Meta:
        ordering = ["-id"]
