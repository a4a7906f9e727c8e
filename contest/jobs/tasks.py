from django.db import close_old_connections

from contest.celery import app
from contest.jobs import runner


@app.task(name="run_job")
def run_job(job_id: int) -> None:
    # Replaces a connection that a database restart has broken.
    close_old_connections()
    runner.run(job_id)
