"""Rate limits. Each web process counts by itself, so that a request costs no round trip."""

import threading
import time
from collections import Counter
from typing import ClassVar

from django.conf import settings
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle
from rest_framework.views import APIView

_MINUTE = 60
_REQUESTS_PER_COMMENT = 100


class Tally:
    """Requests by caller in the present minute of the clock. Earlier minutes are forgotten."""

    def __init__(self) -> None:
        self.lock, self.minute, self.counts = threading.Lock(), 0, Counter[object]()

    def add(self, caller: object) -> int:
        with self.lock:
            if (minute := int(time.time() // _MINUTE)) != self.minute:
                self.minute, self.counts = minute, Counter()
            self.counts[caller] += 1
            return self.counts[caller]


class RequestRate(BaseThrottle):
    tally: ClassVar[Tally] = Tally()

    def limit(self) -> int:
        return settings.API_RATE

    def allow_request(self, request: Request, view: APIView) -> bool:
        # wsgi.py has already put a trusted proxy's word for the address there.
        return self.tally.add(request.user.pk or request.META["REMOTE_ADDR"]) <= self.limit()

    def wait(self) -> float:
        return _MINUTE - time.time() % _MINUTE


class CommentRate(RequestRate):
    tally = Tally()

    def limit(self) -> int:
        return max(settings.API_RATE // _REQUESTS_PER_COMMENT, 1)
