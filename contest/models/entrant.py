from django.db import models
from django.db.models import Q

from contest.models.contest import Contest
from contest.models.upload import Upload
from contest.models.user import User

# The few whom scoring treats differently. An index finds them without reading everyone.
EXCEPTIONAL = Q(is_bot=True) | Q(unranked=True) | Q(disqualified=True) | Q(is_active=False)


class Entrant(models.Model):
    """Whoever forecasts in one contest. Imported entrants have no account until they claim."""

    contest = models.ForeignKey(Contest, models.CASCADE, related_name="entrants")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="entries")
    name = models.CharField(max_length=200)
    is_bot = models.BooleanField(default=False)
    group = models.CharField(max_length=200, blank=True)
    unranked = models.BooleanField(default=False)
    disqualified = models.BooleanField(default=False)

    # False while an import is still writing their forecasts, and after it is taken back.
    is_active = models.BooleanField(default=True)
    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="entrants")
    email = models.CharField(max_length=320, blank=True)
    wants_mail = models.BooleanField(default=True)
    claim_code = models.CharField(max_length=32, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["user", "contest"], name="one_entry_per_account"),
            models.UniqueConstraint(
                fields=["contest", "name"], condition=Q(is_active=True), name="one_entry_per_name"
            ),
        ]
        indexes = [
            models.Index(fields=["contest"], condition=EXCEPTIONAL, name="exceptional_entrants"),
            models.Index(fields=["email"], name="entrants_by_email"),
        ]

    def __str__(self) -> str:
        return self.name


def pseudonym(entrant_id: int) -> str:
    return f"Forecaster {entrant_id}"
