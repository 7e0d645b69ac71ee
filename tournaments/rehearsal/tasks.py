from django.conf import settings

from league.live.alarms import periodic_task
from tournaments.rehearsal import demo, practice


@periodic_task(30)
def clear_practice_tables() -> None:
    practice.end_abandoned()
    practice.delete_ended()


@periodic_task(30)
def keep_demo_playing() -> None:
    if settings.TRIKON_DEMO:
        demo.keep_playing()
