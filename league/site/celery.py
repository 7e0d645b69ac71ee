"""The Celery app: `celery -A league.site worker`, `celery -A league.site beat`, or both inside `serve`."""

import logging
import os
import sys
import time
from contextlib import suppress
from typing import Any

from celery import Celery, beat, signals
from django.conf import settings
from django.db import Error, close_old_connections, connection
from django.db.backends.signals import connection_created
from kombu.exceptions import OperationalError
from redis import RedisError

from league.backups.schema import require_known_migrations
from league.live import alarms
from league.refusals import Refused
from league.site import environment

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "league.site.settings")
os.environ.setdefault("CELERY_SKIP_CHECKS", "1")
if not settings.configured:
    # The `celery` program imports this module before Django starts. Every other program does so after.
    os.environ["TRIKON_CELERY_PROGRAM"] = "1"
logger = logging.getLogger(__name__)
REST_SECONDS = 2


class App(Celery):
    resting_until = 0.0

    def send_task(self, name: str, *args: Any, **kwargs: Any) -> Any:
        """Drop tasks while the broker is down, so that no move waits. The sweep sends them again later."""
        if name != alarms.SWEEP_TASK and time.monotonic() < self.resting_until:
            return None
        try:
            return super().send_task(name, *args, **kwargs)
        except (OperationalError, RedisError) as error:
            if time.monotonic() >= self.resting_until:
                logger.warning("Cannot reach Redis (%s); the clocks wait for it.", error)
                self.resting_until = time.monotonic() + REST_SECONDS
            return self.AsyncResult("unsent") if name == alarms.SWEEP_TASK else None


class Scheduler(beat.Scheduler):
    def tick(self, *args: Any, **kwargs: Any) -> Any:
        """After the computer's clock is set back, Celery's own waits until it has caught up."""
        now = self.app.now()
        entries: Any = self.schedule.values()
        if ahead := [entry for entry in entries if entry.last_run_at > now]:
            for entry in ahead:
                entry.last_run_at = now - entry.schedule.run_every
            self.populate_heap()
        return super().tick(*args, **kwargs)

    def adjust(self, n: Any, drift: float = 0) -> Any:
        """Celery's own wakes 10 ms before each task and spins until it is due, which takes 1% of a core."""
        return super().adjust(n, drift)


# A move may wait on these, so they are short.
REDIS_OPTIONS = {"socket_connect_timeout": 0.5, "socket_timeout": 0.5, "max_retries": 0}
broker = environment.redis_url()

app = App("trikon")
app.set_default()
app.conf.update(
    broker_url=broker or "memory://localhost/",
    broker_transport_options=REDIS_OPTIONS if broker else {"polling_interval": 0.05},
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_ignore_result=True,
    task_publish_retry=False,
    # The site's own log handler keeps cards and tokens out of tracebacks.
    worker_hijack_root_logger=False,
    worker_timer_precision=0.05,
    worker_enable_remote_control=bool(broker),
    # Prefetched tasks wait behind a busy worker; in memory there is only one, and a limit stalls it.
    worker_prefetch_multiplier=4 if broker else 0,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    beat_scheduler="league.site.celery:Scheduler",
    beat_max_loop_interval=1,
    # Filled by `periodic_task`, as the apps' `tasks` modules are imported.
    beat_schedule={},
    # Celery would reconnect for each task. Connections are looked after below, as for a request.
    CELERY_DB_REUSE_MAX=sys.maxsize,
)
app.autodiscover_tasks()


@signals.task_prerun.connect
@signals.task_postrun.connect
def tend_connections(task: Any, **kwargs: Any) -> None:
    if not task.request.is_eager:
        close_old_connections()


@signals.celeryd_init.connect
@signals.beat_init.connect
def require_redis(**kwargs: Any) -> None:
    if not broker and not alarms.enabled.is_set():
        sys.exit("Set REDIS_URL to run Celery apart; without it, `trikon serve` runs the clocks itself.")


@signals.celeryd_init.connect
def prepare_worker(**kwargs: Any) -> None:
    alarms.enabled.set()
    # No move waits on a worker, and a busy moment should not cost it its connection.
    app.conf.broker_transport_options = {"socket_connect_timeout": 2, "socket_timeout": 5, "max_retries": 0}


@signals.celeryd_init.connect
@signals.beat_init.connect
def refuse_later_database(**kwargs: Any) -> None:
    if not broker:
        return
    # At each connection, since the database may be out of reach just now.
    connection_created.connect(check_connection)
    try:
        with suppress(Error):
            connection.ensure_connection()
    except Refused as refusal:
        sys.exit(refusal.message)
    finally:
        connection.close()


def check_connection(**kwargs: Any) -> None:
    try:
        require_known_migrations()
    except Refused:
        connection.close()
        raise
