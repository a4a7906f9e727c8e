"""The Celery app. Messages carry only a job's id, and losing one only delays that job."""

from celery import Celery
from django.conf import settings

app = Celery("foretally", include=["contest.jobs.tasks"])
app.conf.update(
    broker_url=settings.REDIS_URL or "memory://localhost/",
    # Without timeouts, publishing to a frozen Redis blocks for good.
    broker_transport_options=(
        {"socket_timeout": 1, "socket_connect_timeout": 1}
        if settings.REDIS_URL
        else {"polling_interval": 0.02}
    ),
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
    # In memory, a prefetch limit makes the worker sleep two seconds between tasks.
    worker_prefetch_multiplier=1 if settings.REDIS_URL else 0,
)
