"""A real site for a benchmark, in either mode, and the tournaments that it plays."""

import os
import tempfile
import time
import uuid
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import psutil

from tests.running.server_mode import RedisServer, scratch_database
from tests.running.sites import Site

MODES = ("embedded", "server")


@contextmanager
def stage(mode: str, web: int = 1) -> Iterator[Site]:
    """In server mode it makes a database of its own on the PostgreSQL that DATABASE_URL names."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="trikon-bench-")))
        variables = {}
        if mode == "server":
            redis = RedisServer(folder).start()
            stack.callback(redis.kill)
            variables = {
                "DATABASE_URL": stack.enter_context(scratch_database("trikon_bench")),
                "REDIS_URL": redis.url,
            }
        site = Site(folder, **variables)
        stack.callback(lambda: [process.kill() for process in site.processes])
        site.start("--workers", str(web))
        if mode == "server":
            site.spawn("-m", "celery", "-A", "league.site", "worker", "--concurrency=2")
            site.spawn("-m", "celery", "-A", "league.site", "beat")
        yield site.wait_until_healthy()


def available_modes() -> tuple[str, ...]:
    if os.environ.get("DATABASE_URL"):
        return MODES
    print("Server mode is left out: DATABASE_URL is not set.")
    return MODES[:1]


def cpu_seconds(pid: int) -> float:
    process = psutil.Process(pid)
    return sum(sum(one.cpu_times()[:2]) for one in [process, *process.children(recursive=True)])


def schedule_night(players: int, starts_in: float = 0, **settings: Any) -> dict[str, Any]:
    """Runs inside the site, by `Site.call`. Celery starts the tournament."""
    from datetime import timedelta

    from django.utils import timezone

    from league.players.first_start import set_up_club, setup_path
    from league.players.sign_in import sign_in_path
    from tests.nights import make_night, make_players

    if setup_path():
        set_up_club("Sample club", username="organiser", password=uuid.uuid4().hex)
    members = make_players(players)
    start = timezone.now() + timedelta(seconds=starts_in)
    night = make_night(members, starts_at=start, **settings)
    return {"id": night.pk, "starts": start.timestamp(), "links": [sign_in_path(one) for one in members]}


def dealt_by(tournament_id: int) -> float:
    """Runs inside the site: waits until the first round's hands are committed, which they are together."""
    from tournaments.tables.models import Hand

    give_up = time.time() + 90
    while not Hand.objects.filter(table__rounds__tournament=tournament_id).exists() and time.time() < give_up:
        time.sleep(0.1)
    return time.time()


def deal_now() -> None:
    """Runs inside the site: cut short the gap between hands."""
    from django.utils import timezone

    from tournaments.tables.models import Table

    Table.objects.filter(hand=None).update(next_deal_at=timezone.now())
