from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request

from contest.models import User
from contest.selectors import lookup


class HashedTokenAuthentication(TokenAuthentication):
    """A wrong header is refused, since reading on as a visitor would hide the mistake."""

    def authenticate(self, request: Request) -> tuple[User, None] | None:
        words = request.META.get("HTTP_AUTHORIZATION", "").split()
        if not words:
            return None
        if len(words) != 2 or words[0].lower() != "token":
            raise AuthenticationFailed("Send the header as “Authorization: Token <key>”.")
        if user := lookup.token_holder(words[1]):
            return user, None
        raise AuthenticationFailed("That token is wrong, or has been revoked.")
