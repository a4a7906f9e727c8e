"""The Celery app. Messages carry only a job's id, and losing one only delays that job."""

import socket
import ssl
from typing import Any

from celery import Celery
from celery.worker import consumer, state
from django.conf import settings


class Consumer(consumer.Consumer):
    def ensure_connected(self, conn: Any) -> Any:
        """Try every second. Celery's pauses grow to 30 s, and it has no setting for them."""
        return conn.ensure_connection(
            interval_start=1, interval_step=0, callback=state.maybe_shutdown
        )


# Celery's own Django support would open a new database connection for every task.
app = Celery("foretally", include=["contest.jobs.tasks"], fixups=[])
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://localhost/",
    # Without timeouts, publishing to a frozen Redis blocks for good. Keepalives tell a waiting
    # worker that Redis's host has vanished.
    broker_transport_options=(
        {
            "socket_timeout": 1,
            "socket_connect_timeout": 1,
            "socket_keepalive": True,
            "socket_keepalive_options": {
                getattr(socket, name): value
                for name, value in (("TCP_KEEPIDLE", 5), ("TCP_KEEPINTVL", 2))
                if hasattr(socket, name)
            },
            "max_retries": 0,
        }
        if settings.REDIS_URL
        else {"polling_interval": 0.02}
    ),
    broker_connection_retry_on_startup=True,
    broker_channel_error_retry=True,
    task_ignore_result=True,
    task_publish_retry=False,
    # It changes nothing here, but Celery warns at every lost connection unless it is set.
    worker_cancel_long_running_tasks_on_connection_loss=True,
    worker_consumer="contest.celery:Consumer",
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    # No limit. On Redis, an acknowledgement that fails never frees its place, and the worker
    # stalls for good. In memory, it sleeps two seconds between tasks. A solo worker hoards
    # nothing anyway, since it fetches only between tasks.
    worker_prefetch_multiplier=0,
)
if settings.REDIS_URL.startswith("rediss:") and "ssl_" not in settings.REDIS_URL:
    # Left to itself, Celery accepts any certificate.
    app.conf.broker_use_ssl = {"ssl_cert_reqs": ssl.CERT_REQUIRED}
