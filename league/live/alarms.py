"""Sending a Celery task for a deadline that is near. The sweep would find it too, up to a second later."""

from datetime import datetime, timedelta

from celery import current_app
from django.conf import settings
from django.db import transaction
from django.utils import timezone

NEAR = timedelta(seconds=2)
"""Later deadlines are left to the sweep, because brokers redeliver tasks that have a long countdown."""
EXPIRES_SECONDS = 10


def wake(task: str, row_id: int, at: datetime | None) -> None:
    """After the commit, have Celery run the named task for the row, if `at` is near."""
    if at is not None and getattr(settings, "TRIKON_ALARMS", False) and at - timezone.now() < NEAR:
        transaction.on_commit(lambda: send(task, row_id, at), robust=True)


def send(task: str, row_id: int, at: datetime) -> None:
    countdown = (at - timezone.now()).total_seconds()
    current_app.send_task(
        task,
        (row_id,),
        countdown=countdown if countdown > 0 else None,
        expires=EXPIRES_SECONDS,
        retry=False,
    )
