"""Telling a Redis that is away for now from a REDIS_URL that can never work."""

import logging

from django.conf import settings
from django.core.management import CommandError

log = logging.getLogger(__name__)


def check_redis() -> bool:
    """Whether it answers, or is not used. The site runs without it, so only a refusal is fatal."""
    if not settings.REDIS_URL:
        return True
    # Imported here to keep a site without Redis small.
    import redis

    from contest.celery import app

    with app.connection_for_write() as broker:
        try:
            broker.channel()
        except (redis.AuthenticationError, redis.ResponseError) as error:
            raise CommandError(
                f"Redis refuses REDIS_URL. Set its password and database number. {error}"
            ) from error
        except redis.RedisError as error:
            log.warning("Redis does not answer at REDIS_URL. Results wait for it. %s", error)
            return False
    return True
