from celery import shared_task

from league.live.jobs import run_jobs
from league.site import sessions


@shared_task
def finish_jobs() -> None:
    run_jobs(wait=False)


@shared_task
def prune_sessions() -> None:
    sessions.prune_sessions()
