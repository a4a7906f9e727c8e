import hashlib

from django.db import models
from django.utils import timezone

from contest.models.user import User


class Token(models.Model):
    """An API token. Only its digest is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    label = models.CharField(max_length=60, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created = models.DateTimeField(default=timezone.now)

    @staticmethod
    def digest_of(key: str) -> str:
        # Keys are long and random, so a fast unsalted hash is enough.
        return hashlib.sha256(key.encode()).hexdigest()
