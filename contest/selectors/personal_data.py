from typing import Any

from allauth.account.models import EmailAddress

from contest.models import Forecast, User
from contest.models.forecast import unpack_values
from scoring.times import to_iso


def personal_data(user: User) -> dict[str, Any]:
    """All that the site holds about a person and their bots, less password and token digests."""
    return {
        **_account(user),
        "email_addresses": list(EmailAddress.objects.filter(user=user).values("email", "verified")),
        "wants_mail": user.wants_mail,
        "memberships": list(user.memberships.values("contest__slug", "is_organiser")),
        "bots": [_account(bot) for bot in user.bots.all()],
    }


def _account(user: User) -> dict[str, Any]:
    forecasts = Forecast.objects.filter(entrant__user=user).order_by("pk")
    columns = ("question__contest__slug", "question__title", "time", "data", "percentiles")
    return {
        "name": user.username,
        "joined": user.date_joined,
        "entries": list(user.entries.values("contest__slug", "name", "group")),
        "forecasts": [
            {
                "contest": slug,
                "question": title,
                "time": to_iso(time),
                "values": "withdrawn"
                if (values := unpack_values(data)) is None
                else values.tolist(),
                "percentiles": percentiles,
            }
            for slug, title, time, data, percentiles in forecasts.values_list(*columns)
        ],
        "comments": list(user.comments.values("question__title", "created", "is_private", "text")),
        "tokens": list(user.tokens.values("label", "created")),
    }
