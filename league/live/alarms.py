"""Running tasks on time: at intervals, and at a deadline that is too near to wait for the next sweep."""

import threading
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import Any

from celery import current_app, shared_task
from django.db import transaction
from django.utils import timezone

NEAR = timedelta(seconds=2)
"""Later deadlines are left to the sweep, because brokers redeliver tasks that have a long countdown."""
EXPIRES_SECONDS = 10
SWEEP_TASK = "sweep"
"""The task that finds every row that is due, once a second."""

enabled = threading.Event()
"""Set in the processes whose tasks a worker will take: web processes and workers, but not commands."""


def periodic_task(
    seconds: float, *, name: str = "", expires: float = 0
) -> Callable[[Callable[[], None]], Any]:
    """Make a function a task that beat sends this often. Choose a minute at most: a laptop is seldom on."""

    def register(function: Callable[[], None]) -> Any:
        task = name or f"{function.__module__}.{function.__name__}"
        entry = {"task": task, "schedule": seconds, "options": {"expires": expires or seconds}}
        current_app.conf.beat_schedule[task] = entry
        return shared_task(name=task)(function)

    return register


def wake(task: str, row_id: int, at: datetime | None) -> None:
    """After the commit, have Celery run the named task for the row, if `at` is near."""
    if at is not None and enabled.is_set() and at - timezone.now() < NEAR:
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
