from django.contrib.auth.models import AbstractBaseUser, BaseUserManager
from django.core.validators import RegexValidator
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

# Names are public, so an email address cannot be one.
USERNAME_VALIDATORS = [
    RegexValidator(
        r"^\w([\w.' -]*[\w.])?\Z",
        "Use letters, digits, spaces and . ' _ - only. Your name is public, so no email address.",
    )
]


class User(AbstractBaseUser):
    username = models.CharField(max_length=60, unique=True, validators=USERNAME_VALIDATORS)
    email = models.EmailField(blank=True)
    is_active = models.BooleanField(default=True)
    is_admin = models.BooleanField(default=False)
    is_host = models.BooleanField("may create contests", default=False)
    wants_mail = models.BooleanField(default=True)
    # Set for bots only. A bot may enter what its owner may enter.
    owner = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="bots")
    date_joined = models.DateTimeField(default=timezone.now)

    USERNAME_FIELD = "username"

    objects = BaseUserManager["User"]()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"),
                name="one_user_per_name",
                violation_error_message="That name is taken.",
            )
        ]

    def get_absolute_url(self) -> str:
        return reverse("profile", args=[self.pk])

    @property
    def is_bot(self) -> bool:
        return self.owner_id is not None

    @property
    def may_create_contests(self) -> bool:
        return self.is_admin or self.is_host
