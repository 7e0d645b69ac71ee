from celery import shared_task
from django.conf import settings

from tournaments.rehearsal import demo, practice


@shared_task
def clear_practice_tables() -> None:
    practice.end_abandoned()
    practice.delete_ended()


@shared_task
def keep_demo_playing() -> None:
    if settings.TRIKON_DEMO:
        demo.keep_playing()
