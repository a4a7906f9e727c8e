from typing import Any

from allauth.account.models import EmailAddress

from contest.models import Comment, Entrant, Forecast, Token, User
from contest.models.forecast import unpack_values
from scoring.times import to_iso

# For each list: its table, the column that says whose a row is, and the columns shown.
_LISTS: dict[str, tuple[Any, str, tuple[str, ...]]] = {
    "entries": (Entrant, "user", ("contest__slug", "name", "group")),
    "comments": (Comment, "author", ("question__title", "created", "is_private", "text")),
    "tokens": (Token, "user", ("label", "created")),
}


def personal_data(user: User) -> dict[str, Any]:
    """All that the site holds about a person and their bots, less password and token digests."""
    own, *bots = _accounts([user, *user.bots.order_by("pk")])
    return {
        **own,
        "email_addresses": list(EmailAddress.objects.filter(user=user).values("email", "verified")),
        "wants_mail": user.wants_mail,
        "memberships": list(user.memberships.values("contest__slug", "is_organiser")),
        "bots": bots,
    }


def _accounts(users: list[User]) -> list[dict[str, Any]]:
    found: dict[int, dict[str, Any]] = {
        user.pk: {"name": user.username, "joined": user.date_joined}
        | {name: [] for name in (*_LISTS, "forecasts")}
        for user in users
    }
    for name, (model, holder, columns) in _LISTS.items():
        rows = model.objects.filter(**{f"{holder}__in": users}).order_by("pk")
        for row in rows.values(holder, *columns):
            found[row.pop(holder)][name].append(row)
    forecasts = Forecast.objects.filter(entrant__user__in=users).order_by("pk")
    for pk, slug, title, time, data, percentiles in forecasts.values_list(
        "entrant__user", "question__contest__slug", "question__title", "time", "data", "percentiles"
    ):
        values = unpack_values(data)
        found[pk]["forecasts"].append(
            {
                "contest": slug,
                "question": title,
                "time": to_iso(time),
                "values": "withdrawn" if values is None else values.tolist(),
                "percentiles": percentiles,
            }
        )
    return list(found.values())
