from django.db import models
from django.urls import reverse
from django.utils import timezone

from contest.models.contest import Contest


class Release(models.Model):
    """Final results. The worker fills it in once, and it never changes after that.

    It holds plain JSON and a zip file, so that every later version can read it.
    """

    contest = models.ForeignKey(Contest, models.PROTECT, related_name="releases", db_index=False)
    number = models.PositiveIntegerField()
    note = models.TextField(blank=True, max_length=2000)
    created = models.DateTimeField(default=timezone.now)
    is_ready = models.BooleanField(default=False)
    # The leaderboard that it froze, by which pages tell whether anything has moved since.
    leaderboard_digest = models.CharField(max_length=32, blank=True)
    rule = models.CharField(max_length=200, blank=True)
    score = models.CharField(max_length=10, blank=True)
    currency = models.CharField(max_length=8, blank=True)
    # [key, title, outcome in words, whether it counts]
    questions = models.JSONField(default=list)
    # [entrant id, rank or 0, total, answered, prize share, prize in cents], best first.
    rows = models.JSONField(default=list)
    archive = models.BinaryField(default=b"")

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["contest", "number"], name="one_release_per_number")
        ]

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.contest.slug, self.number])


class Bundle(models.Model):
    """A download of a contest as it stands, rebuilt when it is asked for and out of date."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="bundles", db_index=False)
    # With entrants' names, for organisers, in place of pseudonyms.
    is_named = models.BooleanField()
    fingerprint = models.CharField(max_length=32, blank=True)
    archive = models.BinaryField(default=b"")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["contest", "is_named"], name="one_bundle")]
