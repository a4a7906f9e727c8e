import secrets
from dataclasses import fields
from decimal import Decimal

from django.db import models
from django.urls import reverse
from django.utils import timezone

from contest.models.user import User
from scoring import Rule

RULE_FIELDS = [field.name for field in fields(Rule)]


def new_code() -> str:
    """The secret part of an invite or claim link."""
    return secrets.token_urlsafe(16)


class Contest(models.Model):
    class Visibility(models.TextChoices):
        PRIVATE = "private"
        UNLISTED = "unlisted"
        PUBLIC = "public"

    slug = models.SlugField(max_length=60, unique=True)
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True, max_length=20_000)
    visibility = models.CharField(max_length=10, choices=Visibility, default=Visibility.PRIVATE)
    # Empty once the link is revoked.
    invite_code = models.CharField(max_length=32, blank=True, default=new_code)
    time_zone = models.CharField(max_length=64, default="UTC")
    blind = models.BooleanField(default=False)
    reveal_time = models.DateTimeField(null=True, blank=True)

    score = models.CharField(max_length=10, default="peer")
    timing = models.CharField(max_length=10, default="average")
    total = models.CharField(max_length=10, default="sum")
    min_answers = models.PositiveIntegerField(default=1)
    bots_are_peers = models.BooleanField(default=False)
    prize_pool = models.DecimalField(max_digits=14, decimal_places=2, default=Decimal(0))
    min_payout = models.DecimalField(max_digits=14, decimal_places=2, default=Decimal(0))
    currency = models.CharField(max_length=8, blank=True, default="$")

    is_demo = models.BooleanField(default=False)
    # False while an import is still writing it: until then it exists for nobody.
    is_ready = models.BooleanField(default=True)
    # Raised by every change to what pages show, other than forecasts and results.
    revision = models.PositiveBigIntegerField(default=0)
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("contest", args=[self.slug])

    @property
    def rule(self) -> Rule:
        return Rule(**{name: getattr(self, name) for name in RULE_FIELDS})

    def set_rule(self, rule: Rule) -> None:
        for name in RULE_FIELDS:
            setattr(self, name, getattr(rule, name))


class Member(models.Model):
    contest = models.ForeignKey(Contest, models.CASCADE, related_name="members", db_index=False)
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    is_organiser = models.BooleanField(default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["contest", "user"], name="one_membership")]


class Alias(models.Model):
    """Another name for a contest in the API, for bots that have one built in."""

    name = models.SlugField(max_length=60, unique=True)
    contest = models.ForeignKey(Contest, models.CASCADE, related_name="aliases")
