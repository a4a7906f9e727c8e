from typing import TypedDict

from contest.api.endpoints import UserRequest, endpoint
from contest.models import User


class Account(TypedDict):
    id: int
    username: str
    is_bot: bool


def account(user: User) -> Account:
    return {"id": user.pk, "username": user.username, "is_bot": user.is_bot}


@endpoint("GET")
def get_me(request: UserRequest) -> Account:
    """Say whose token this is."""
    return account(request.user)
