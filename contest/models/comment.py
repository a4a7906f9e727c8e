from django.db import models
from django.utils import timezone

from contest.models.forecast import Forecast
from contest.models.question import Question
from contest.models.user import User

MAX_COMMENT_LENGTH = 150_000


class Comment(models.Model):
    question = models.ForeignKey(Question, models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, models.CASCADE, related_name="comments")
    # A forecast is deleted only with its question, and this spares Django from loading them all.
    forecast = models.ForeignKey(Forecast, models.DO_NOTHING, null=True, related_name="+")
    is_private = models.BooleanField(default=False)
    created = models.DateTimeField(default=timezone.now)
    text = models.TextField(max_length=MAX_COMMENT_LENGTH)

    class Meta:
        ordering = ["-id"]
