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

from tests.harness.server_mode import RedisServer, scratch_database
from tests.harness.sites import Site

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

    from league.players.setup import set_up_club, setup_path
    from league.players.sign_in import sign_in_path
    from tests.nights import make_night, make_players

    if setup_path():
        set_up_club("Sample club", username="organiser", password=uuid.uuid4().hex)
    members = make_players(players)
    start = timezone.now() + timedelta(seconds=starts_in)
    night = make_night(members, starts_at=start, **settings)
    return {"id": night.pk, "starts": start.timestamp(), "links": [sign_in_path(one) for one in members]}


def start_soon(tournament_id: int) -> float:
    """Runs inside the site: moves the start to two seconds from now, and returns that time."""
    from datetime import timedelta

    from django.utils import timezone

    from tournaments.events.models import Tournament

    start = timezone.now() + timedelta(seconds=2)
    Tournament.objects.filter(pk=tournament_id).update(starts_at=start, wake_at=start)
    return start.timestamp()


def dealt_by(tournament_id: int) -> float:
    """Runs inside the site: waits until the first round's hands are committed, which they are together."""
    from tournaments.tables.models import Hand

    give_up = time.time() + 90
    while not Hand.objects.filter(table__tournament=tournament_id).exists() and time.time() < give_up:
        time.sleep(0.1)
    return time.time()


def deal_now() -> None:
    """Runs inside the site: cut short the gap between hands."""
    from django.utils import timezone

    from tournaments.tables.models import Table

    Table.objects.filter(hand=None).update(next_deal_at=timezone.now())


def play_old_night(day: str) -> dict[str, Any]:
    """Runs inside the site. Also signs the organiser in."""
    import time_machine
    from django.test import Client

    from league.players.roles import Role
    from tests.conftest import make_staff
    from tests.nights import make_players, play_until, start_night
    from tournaments.events.models import Tournament

    with time_machine.travel(day):
        night = Tournament.objects.get(pk=schedule_night(0, starts_in=10**9)["id"])
        night = start_night(4, round_count=1, hands_per_round=4, season=night.season)
        play_until(night)
    browser = Client()
    browser.force_login(make_staff("all", *Role))
    return {
        "session": browser.cookies["sessionid"].value,
        "season": night.season_id,
        "ruling": {"tournament": night.pk, "kind": "disqualify", "entry": night.entries.first().pk},
        "twins": [player.pk for player in make_players(2)],
    }


def count_saved() -> list[int]:
    """Runs inside the site."""
    from league.live.models import Job
    from league.seasons.models import Night

    return [Night.objects.filter(rating_steps__isnull=False).distinct().count(), Job.objects.count()]


def start_a_large_night(entrants: int, rounds: int) -> int:
    """Runs inside the site."""
    from tests.nights import start_night

    return start_night(entrants, round_count=rounds, turn_seconds=3600).pk


def sign_a_referee_in() -> tuple[str, int, int]:
    """Runs inside the site: a referee's session, the season, and how many hands it has."""
    from django.test import Client

    from league.players.roles import Role
    from league.seasons.models import Season
    from tests.conftest import make_staff
    from tournaments.tables.models import Hand

    client = Client()
    client.force_login(make_staff("referee", Role.REFEREE))
    hands = Hand.objects.exclude(ended_at=None).count()
    return client.cookies["sessionid"].value, Season.objects.get().pk, hands
