from celery import shared_task
from django.conf import settings

from tournaments.rehearsal import demo


@shared_task
def keep_demo_playing() -> None:
    if settings.TRIKON_DEMO:
        demo.keep_playing()
