"""Accounts, bots and API tokens. Signing up and in is allauth's."""

import secrets

from allauth.account.forms import default_token_generator
from allauth.account.utils import user_pk_to_url_str
from django.conf import settings
from django.contrib.auth.hashers import UNUSABLE_PASSWORD_PREFIX
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils.crypto import salted_hmac

from contest.models import Entrant, Token, User
from contest.models.entrant import pseudonym
from contest.services import entrants, staleness
from scoring import InvalidInput

MAX_BOTS = 50
MAX_TOKENS = 50


def setup_code() -> str | None:
    """The secret in the link that creates the first admin. None once one can sign in."""
    if _admins_who_can_sign_in().exists():
        return None
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:32]


def named(name: str) -> User:
    user = User.objects.filter(username__iexact=name).first()
    if user is None:
        raise InvalidInput(f"There is no account “{name}”.")
    return user


def create_user(name: str, password: str | None = None, **fields: object) -> User:
    """With no password, the account can use only tokens."""
    user = User(username=name, **fields)
    user.set_password(password)
    try:
        user.full_clean()
    except ValidationError as error:
        raise InvalidInput(error.messages[0], "username") from error
    user.save()
    return user


def create_bot(owner: User, name: str) -> User:
    if owner.is_bot or owner.bots.count() >= MAX_BOTS:
        raise InvalidInput(f"A person can have up to {MAX_BOTS} bots.", "username")
    return create_user(name, owner=owner)


def create_token(user: User, label: str = "") -> str:
    """Returns the key, which cannot be shown again."""
    if user.tokens.count() >= MAX_TOKENS:
        raise InvalidInput(f"An account can have up to {MAX_TOKENS} tokens. Revoke one first.")
    key = secrets.token_hex(20)
    Token.objects.create(user=user, label=label, digest=Token.digest_of(key))
    return key


def password_link(user: User) -> str:
    """A link that sets a new password once, for an admin to pass on where there is no mail."""
    key = {"uidb36": user_pk_to_url_str(user), "key": default_token_generator.make_token(user)}
    return settings.SITE_URL + reverse("account_reset_password_from_key", kwargs=key)


def set_mail(recipient: User | Entrant, *, wanted: bool) -> None:
    recipient.wants_mail = wanted
    recipient.save(update_fields=["wants_mail"])


@transaction.atomic
def set_rights(user: User, *, is_admin: bool, is_host: bool) -> None:
    if user.is_admin and not is_admin:
        _keep_an_admin(user)
    user.is_admin, user.is_host = is_admin, is_host
    user.save(update_fields=["is_admin", "is_host"])


@transaction.atomic
def delete(user: User) -> None:
    """Their bots go too. Forecasts stay under a pseudonym, so that nobody else's score moves."""
    if user.is_admin:
        _keep_an_admin(user)
    entries = Entrant.objects.filter(user__in=[user, *user.bots.all()]).select_related("contest")
    for entrant in entries.order_by("contest"):
        staleness.touch(entrant.contest)
        entrant.name = entrants.free_name(entrant.contest, pseudonym(entrant.pk))
        entrant.save(update_fields=["name"])
        entrant.contest.bundles.filter(is_named=True).update(fingerprint="", archive=b"")
    user.delete()


def _keep_an_admin(leaving: User) -> None:
    """One with only a token will not do: the link for the first admin would work again."""
    if not _admins_who_can_sign_in().exclude(pk=leaving.pk).exists():
        raise InvalidInput("The site needs an admin who can sign in. Make someone else one first.")


def _admins_who_can_sign_in() -> QuerySet[User]:
    admins = User.objects.filter(is_admin=True, is_active=True)
    return admins.exclude(password__startswith=UNUSABLE_PASSWORD_PREFIX)
