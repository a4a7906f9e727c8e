from django.db import models
from django.utils import timezone

from contest.models.contest import Contest
from contest.models.entrant import Entrant
from contest.models.user import User


class Mail(models.Model):
    """The outbox. Contest mail is worded when it is sent, so it says what is true then."""

    class Kind(models.TextChoices):
        ACCOUNT = "account"
        RECEIPT = "receipt"
        REMINDER = "reminder"
        RESOLVED = "resolved"
        RESULTS = "results"

    kind = models.CharField(max_length=10, choices=Kind)
    # Queuing a key that is already here does nothing.
    key = models.CharField(max_length=100, unique=True)
    contest = models.ForeignKey(Contest, models.CASCADE, null=True, related_name="+")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    entrant = models.ForeignKey(Entrant, models.CASCADE, null=True, related_name="+")
    details = models.JSONField(default=dict)
    created = models.DateTimeField(default=timezone.now)
    # Null once it is sent, or given up.
    due_at = models.DateTimeField(null=True, default=timezone.now, db_index=True)
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)
