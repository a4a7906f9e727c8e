from django.db import models
from django.db.models import Q

from contest.models.contest import Contest


class Job(models.Model):
    """The version that a result should have, and the version that it has.

    Times are Unix seconds. docs/architecture.md describes the protocol.
    """

    class Kind(models.TextChoices):
        # A transaction requests jobs in this order, so that two cannot deadlock.
        UPLOAD = "upload"
        PROPOSAL = "proposal"
        BUNDLE = "bundle"
        RELEASE = "release"
        MAIL = "mail"
        SCORES = "scores"
        LEADERBOARD = "leaderboard"
        ANALYSIS = "analysis"
        CROWD = "crowd"

    class State(models.TextChoices):
        IDLE = "idle"
        QUEUED = "queued"
        RUNNING = "running"

    kind = models.CharField(max_length=20, choices=Kind)
    # The id of the question, contest, upload, proposal, bundle or release.
    target = models.BigIntegerField()
    contest = models.ForeignKey(Contest, models.CASCADE, null=True, related_name="jobs")
    wanted_version = models.BigIntegerField(default=1)
    stored_version = models.BigIntegerField(default=0)
    # Null while the result is up to date.
    stale_since = models.FloatField(null=True)
    # Nobody claims it before then. It serves as lease, back-off and pause alike.
    due_at = models.FloatField(default=0)
    state = models.CharField(max_length=10, choices=State, default=State.IDLE)
    attempts = models.PositiveIntegerField(default=0)
    error = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["kind", "target"], name="one_job_each")]
        indexes = [
            models.Index(fields=[field], condition=Q(stale_since__isnull=False), name=name)
            for field, name in (("stale_since", "stale_jobs"), ("contest", "stale_jobs_by_contest"))
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.target}"
