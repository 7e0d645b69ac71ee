"""Someone sets the computer's clock, back or forward, in the middle of play."""

import os
import threading
import time
from datetime import timedelta

import pytest
from django.core.cache import cache
from django.db import connection, transaction
from django.test import RequestFactory
from django.utils import timezone
from playwright.sync_api import expect

from league.live.clocks import record_web_heartbeat
from league.players.ratelimit import ratelimit
from league.refusals import Refused
from league.site.celery import Scheduler, app
from tests.harness.processes import ROOT, wait_until
from tests.harness.racing import race
from tests.nights import make_night, make_players, play, play_until, run_for, start_night, table_of, tick
from tournaments.clock.outages import beat
from tournaments.events.entries import enter
from tournaments.events.models import Tournament
from tournaments.events.organiser_actions import start_now
from tournaments.events.pausing import pause, resume
from tournaments.tables.models import Move, Participant
from tournaments.tables.moves import end_turn

STEPS = [-60, -3600, 60, 3600]


@pytest.fixture
def night(clock):
    """Twelve seconds are left of the turn, and 232 of the round."""
    tick()
    night = start_night(3, round_minutes=4)
    run_for(clock, 8)
    return night


def seconds_left(night):
    night.refresh_from_db()
    ends = (table_of(night).turn_ends_at, night.round_ends_at)
    return [(end - timezone.now()).total_seconds() for end in ends]


@pytest.mark.parametrize("apart", [False, True])
@pytest.mark.parametrize("step", STEPS)
def test_every_clock_keeps_its_time_left(clock, night, step, apart):
    if apart:
        record_web_heartbeat(separate_workers=True)
    clock.shift(step)
    assert not end_turn(table_of(night).pk)
    tick()
    if apart:
        record_web_heartbeat(separate_workers=True)
    tick()
    assert (seconds_left(night), Move.objects.count()) == ([12, 232], 0)


@pytest.mark.parametrize("step", STEPS)
def test_a_move_before_the_next_sweep_starts_a_whole_turn_and_costs_no_reserve(clock, night, step):
    clock.shift(step)
    play(table_of(night), "bet 10")
    tick()
    assert seconds_left(night) == [20, 232]
    assert set(Participant.objects.values_list("reserve_ms", flat=True)) == {60_000}


@pytest.mark.parametrize("paused_first", [False, True])
def test_a_pause_keeps_the_time_left_when_the_clock_is_set_back(clock, night, paused_first):
    if paused_first:
        pause(night, by=None)
    clock.shift(-60)
    pause(night, by=None)
    tick()
    run_for(clock, 30)
    resume(night, by=None)
    assert seconds_left(night) == [12, 232]


def test_a_night_that_has_just_ended_reaches_its_season_at_once(clock):
    night = start_night(2, round_count=1, hands_per_round=2)
    play_until(night)
    tick()
    Tournament.objects.update(settle_at=timezone.now())
    clock.shift(-60)
    tick()
    assert Tournament.objects.get().settle_at != timezone.now() + timedelta(seconds=60)


@pytest.mark.parametrize("step", STEPS)
def test_healthz_is_well_only_once_a_sweep_has_run_by_the_new_time(clock, client, step):
    tick()
    clock.shift(step)
    assert client.get("/healthz").status_code == 503
    tick()
    assert client.get("/healthz").status_code == 200


def test_beat_sends_the_sweep_and_every_chore_at_once_when_the_clock_is_set_back(clock, monkeypatch):
    sent, scheduler = [], Scheduler(app)
    monkeypatch.setattr(scheduler, "apply_entry", lambda entry, producer: sent.append(entry.name))
    scheduler.tick()
    clock.shift(-3600)
    while not scheduler.tick():
        pass
    assert sorted(sent) == sorted(scheduler.schedule)


def test_a_limit_on_visitors_runs_out_on_time(clock, monkeypatch):
    cache.clear()
    request, later = RequestFactory().get("/"), time.monotonic() + 700
    ratelimit(request, "join", most=1, seconds=600)
    clock.shift(-3600)
    with pytest.raises(Refused):
        ratelimit(request, "join", most=1, seconds=600)
    monkeypatch.setattr(time, "monotonic", lambda: later)
    ratelimit(request, "join", most=1, seconds=600)


def start_two_nights():
    """One that waits for its players, and one that bots play."""
    from league.players.models import Club

    Club.objects.create(pk=1, name="Sample club")
    start_night(make_players(2, is_bot=True), hands_per_round=200, starting_chips=10**6, gap_seconds=1)
    return start_night(2, round_minutes=30, turn_seconds=3600).pk


@pytest.mark.parametrize("mode", ["embedded", pytest.param("server", marks=pytest.mark.postgres)])
def test_a_running_site_and_its_open_pages_go_on(mode, request, new_site, new_page, tmp_path):
    shift = tmp_path / "shift"
    shift.write_text("0")
    folders = os.pathsep.join(map(str, [ROOT, ROOT / "tests/harness/shifted"]))
    variables = {"PYTHONPATH": folders, "CLOCK_SHIFT_FILE": str(shift)}
    if mode == "server":
        site = request.getfixturevalue("server_site")(workers=1, **variables)
    else:
        site = new_site(**variables).start()
    night = site.wait_until_healthy().call(start_two_nights)
    page = new_page(site)
    page.goto(f"/tournaments/{night}/")
    page.wait_for_selector("html[data-connected]")
    countdown = page.locator("[data-countdown]").first

    def bots_version():
        return site.get("/api/v1/tables/1/").json()["version"]

    for seconds in (-3600, 0):
        deadline, left = (
            int(countdown.get_attribute("data-countdown")),
            int(countdown.get_attribute("data-left")),
        )
        shift.write_text(str(seconds))
        expect(countdown).not_to_have_attribute("data-countdown", str(deadline))
        seen = bots_version()
        wait_until(lambda seen=seen: bots_version() > seen + 2, "the bots' moves")
        site.wait_until_healthy()
        assert abs(int(countdown.get_attribute("data-left")) - left) < 120
    assert site.command("verify").returncode == 0


def test_nobody_jumps_the_waiting_list_when_the_clock_is_set_back(clock):
    night = make_night(3, max_entries=2)
    clock.shift(-60)
    latest = enter(night, make_players(1)[0], by=None)
    assert night.entries.filter(status="waiting").in_order().last() == latest


@pytest.mark.postgres
def test_a_night_that_is_starting_as_the_clock_is_set_keeps_its_first_turn(transactional_db, clock):
    night = make_night(2, turn_seconds=20, reserve_seconds=0)
    beat()
    stepped, swept = threading.Event(), threading.Event()

    def is_waited_for():
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
            return cursor.fetchone()

    @transaction.atomic
    def start():
        start_now(night, by=None)
        clock.shift(timedelta(hours=1))
        stepped.set()
        wait_until(lambda: swept.is_set() or is_waited_for(), "the sweep")

    def sweep():
        assert stepped.wait(30)
        beat()
        swept.set()

    race(start, sweep)
    assert table_of(night).deadline - timezone.now() == timedelta(seconds=20)
