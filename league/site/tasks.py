from celery import shared_task

from league.site import sessions


@shared_task
def prune_sessions() -> None:
    sessions.prune_sessions()
