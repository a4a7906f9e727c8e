from django.db import models
from django.urls import reverse
from django.utils import timezone

from contest.models.contest import Contest
from contest.models.user import User


class Upload(models.Model):
    """A forecasts file on its way into a contest."""

    class State(models.TextChoices):
        RECEIVING = "receiving"
        READING = "reading"
        PREVIEW = "preview"
        IMPORTING = "importing"
        IMPORTED = "imported"
        REMOVED = "removed"

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="uploads")
    uploader = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    name = models.CharField(max_length=255)
    created = models.DateTimeField(default=timezone.now)
    state = models.CharField(max_length=10, choices=State, default=State.RECEIVING)
    percent_done = models.PositiveSmallIntegerField(default=0)
    # The fields of `scoring.files.ReadOptions`.
    options = models.JSONField(default=dict)
    # What the reader made of it: columns, notes and problems.
    preview = models.JSONField(default=dict)

    class Meta:
        ordering = ["-id"]

    def get_absolute_url(self) -> str:
        return reverse("upload", args=[self.contest.slug, self.pk])

    @property
    def is_busy(self) -> bool:
        return self.state in (self.State.READING, self.State.IMPORTING)


class UploadChunk(models.Model):
    """Files live in the database, where every worker can reach them, in pieces quick to write."""

    upload = models.ForeignKey(Upload, models.CASCADE, related_name="chunks")
    data = models.BinaryField()
