"""A real Celery worker and beat, in threads of `trikon serve`."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from celery import beat
from celery.worker import state

from league.live.alarms import SWEEP_TASK
from league.site.celery import Scheduler, app

WORKER_THREADS = 4
STOP_SECONDS = 5


@contextmanager
def embedded_clocks() -> Iterator[None]:
    ready = threading.Event()
    celery: Any = app
    worker = celery.WorkController(
        pool_cls="threads",
        concurrency=WORKER_THREADS,
        without_heartbeat=True,
        without_mingle=True,
        without_gossip=True,
        ready_callback=lambda consumer: ready.set(),
    )
    scheduler = beat.Service(app, scheduler_cls=Scheduler)
    working = threading.Thread(target=worker.start, name="celery-worker", daemon=True)
    beating = threading.Thread(target=scheduler.start, name="celery-beat", daemon=True)
    working.start()
    beating.start()
    try:
        ready.wait(STOP_SECONDS)
        # Beat's first sweep is a second away.
        app.send_task(SWEEP_TASK)
        yield
    finally:
        scheduler.stop()
        # What Celery's own signal handler does: finish the running tasks, and take no more.
        state.should_stop = 0  # type: ignore[assignment]
        deadline = time.monotonic() + STOP_SECONDS
        while working.is_alive() and time.monotonic() < deadline:
            # The worker looks at that flag only between messages, so send it one that does nothing.
            app.send_task("celery.accumulate")
            working.join(0.05)
        beating.join(STOP_SECONDS)
