from datetime import datetime
from functools import cached_property

from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone

import scoring
from contest.models.contest import Contest
from scoring.times import to_micros


class Question(models.Model):
    class Status(models.TextChoices):
        DRAFT = "draft"
        UPCOMING = "upcoming"
        OPEN = "open"
        CLOSED = "closed"
        RESOLVED = "resolved"

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="questions", db_index=False)
    # Its id in files.
    key = models.CharField(max_length=100)
    title = models.CharField(max_length=500)
    type_name = models.CharField(max_length=20, default="binary")
    type_settings = models.JSONField(default=dict, blank=True)
    unit = models.CharField(max_length=40, blank=True)
    categories = models.JSONField(default=list, blank=True)
    weight = models.FloatField(default=1)
    is_draft = models.BooleanField(default=False)
    published = models.DateTimeField(default=timezone.now)

    open_time = models.DateTimeField()
    close_time = models.DateTimeField()
    spot_time = models.DateTimeField(null=True, blank=True)
    reveal_time = models.DateTimeField(null=True, blank=True)
    # When the organiser expects to know the outcome.
    due_time = models.DateTimeField(null=True, blank=True)
    # Shut ahead of its schedule until it is reopened: by hand, or by undoing an outcome.
    held_since = models.DateTimeField(null=True, blank=True)
    # In microseconds.
    last_forecast = models.BigIntegerField(null=True, blank=True)

    resolution = models.CharField(max_length=200, blank=True)
    resolved_time = models.DateTimeField(null=True, blank=True)
    resolution_source = models.CharField(max_length=500, blank=True)
    # When to mail entrants about the resolution; late enough for an undo to stop it.
    announce_time = models.DateTimeField(null=True, blank=True, db_index=True)

    description = models.TextField(blank=True, max_length=50_000)
    resolution_criteria = models.TextField(blank=True, max_length=50_000)

    class Meta:
        ordering = ["id"]
        constraints = [
            models.UniqueConstraint(fields=["contest", "key"], name="one_question_per_key"),
            models.CheckConstraint(condition=Q(close_time__gt=F("open_time")), name="opens_first"),
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("question", args=[self.contest.slug, self.pk])

    @cached_property
    def type(self) -> scoring.QuestionType:
        return scoring.question_type(self.type_name, **self.type_settings)

    def set_type(self, kind: scoring.QuestionType) -> None:
        self.type_name, self.type_settings, self.type = kind.name, kind.settings(), kind

    def status_at(self, now: datetime) -> Status:
        """`status_filter` says the same to the database."""
        if self.is_draft:
            return self.Status.DRAFT
        if self.resolution:
            return self.Status.RESOLVED
        if self.held_since or now >= self.close_time:
            return self.Status.CLOSED
        return self.Status.OPEN if now >= self.open_time else self.Status.UPCOMING

    @classmethod
    def status_filter(cls, status: str, now: datetime) -> Q:
        unresolved = Q(is_draft=False, resolution="")
        shut = Q(held_since__isnull=False) | Q(close_time__lte=now)
        return {
            "draft": Q(is_draft=True),
            "resolved": Q(is_draft=False) & ~Q(resolution=""),
            "closed": unresolved & shut,
            "open": unresolved & ~shut & Q(open_time__lte=now),
            "upcoming": unresolved & ~shut & Q(open_time__gt=now),
        }[status]

    @property
    def status(self) -> Status:
        return self.status_at(timezone.now())

    @property
    def is_locked(self) -> bool:
        """Whether its type, options and bounds can no longer change."""
        return self.last_forecast is not None or bool(self.resolution)

    @property
    def actual_close(self) -> datetime:
        return min(filter(None, (self.close_time, self.resolved_time, self.held_since)))

    @property
    def outcome_text(self) -> str:
        return self.type.describe_resolution(self.resolution) if self.resolution else ""

    def for_scoring(self) -> scoring.Question:
        """Raises `InvalidInput` if its times or weight make no sense."""
        return scoring.Question(
            id=self.key,
            type=self.type,
            open_time=to_micros(self.open_time),
            close_time=to_micros(self.close_time),
            resolution=self.resolution,
            resolved_time=to_micros(self.resolved_time) if self.resolved_time else None,
            spot_time=to_micros(self.spot_time) if self.spot_time else None,
            reveal_time=to_micros(self.reveal_time) if self.reveal_time else None,
            weight=self.weight,
            title=self.title,
            description=self.description,
            resolution_criteria=self.resolution_criteria,
            unit=self.unit,
            categories=tuple(self.categories),
        )
