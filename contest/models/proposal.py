from django.db import models
from django.urls import reverse
from django.utils import timezone

from contest.models.contest import Contest


class Proposal(models.Model):
    """Resolutions that an organiser has entered but not yet confirmed."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="proposals")
    created = models.DateTimeField(default=timezone.now)
    # [question id, resolution, ISO time that it became known or null, source]
    verdicts = models.JSONField()
    # From the worker. Its "rows" are [entrant id, rank, new rank, total, new total].
    moves = models.JSONField(null=True)
    is_confirmed = models.BooleanField(default=False)

    def get_absolute_url(self) -> str:
        return reverse("proposal", args=[self.contest.slug, self.pk])
