import threading
from datetime import time, timedelta

import pytest
from django.db import transaction
from django.utils import timezone

from league.ledger.accounts import club_balance
from league.ledger.opening import give_opening_chips
from league.players.club import lock_club
from league.seasons.calendar import close_season
from league.seasons.models import Season
from tests.nights import make_night, make_players
from tests.running.processes import wait_until
from tests.running.racing import race
from tournaments.desk.membership.retiring import retire
from tournaments.events.entries import enter_all
from tournaments.events.locking import lock_tournament
from tournaments.events.series.changing import change_series, start_series
from tournaments.events.walk_in import walk_in

pytestmark = [pytest.mark.postgres, pytest.mark.django_db(transaction=True)]


def someone_waits_for_a_lock():
    with transaction.get_connection().cursor() as cursor:
        cursor.execute("SELECT 1 FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))")
        return cursor.fetchone()


def weekly(weeks_ahead, **settings):
    rule = {"name": "Weekly", "first_day": timezone.localdate() + timedelta(days=3), "time": time(19)}
    return start_series(settings={"game": "bank", **settings}, by=None, weeks_ahead=weeks_ahead, **rule)


def while_a_member_is_retired(night, act):
    """The retirement holds the club's lock until `act` waits for it, and then takes the night's."""
    leaving, club_is_locked = night.entries.first().player, threading.Event()

    @transaction.atomic
    def retire_slowly():
        lock_club()
        club_is_locked.set()
        wait_until(someone_waits_for_a_lock)
        retire(leaving, by=None)

    def act_meanwhile():
        club_is_locked.wait()
        act()

    assert race(retire_slowly, act_meanwhile) == [None, None]


def test_a_newcomer_walks_in_while_an_entered_member_is_retired(club):
    night = make_night(2)
    while_a_member_is_retired(night, lambda: walk_in(night, "Newcomer", by=None))
    assert night.entries.active().count() == 2


def test_a_change_of_series_opens_a_season_while_an_entered_member_is_retired(club):
    series = weekly(weeks_ahead=1)
    night = series.nights.get().tournament
    enter_all(night, make_players(2), by=None)
    close_season(night.season, by=None)
    while_a_member_is_retired(night, lambda: change_series(series, by=None, weeks_ahead=2))
    assert night.entries.active().count() == 1
    assert series.nights.latest("day").tournament.season == Season.objects.get(closed_at=None)


def test_a_change_of_series_admits_a_waiting_player_who_is_entering_its_next_night(club):
    series = weekly(weeks_ahead=2, buy_in=10, max_entries=2)
    first, second = (night.tournament for night in series.nights.order_by("day"))
    *_, waiting = players = make_players(3)
    give_opening_chips({player.pk: 100 for player in players}, by=None)
    enter_all(first, players, by=None)
    second_is_locked = threading.Event()

    @transaction.atomic
    def enter_slowly():
        lock_tournament(second.pk)
        second_is_locked.set()
        wait_until(someone_waits_for_a_lock)
        enter_all(second, [waiting], by=None)

    def make_room():
        second_is_locked.wait()
        return change_series(series, by=None, settings={"max_entries": 3})

    assert race(enter_slowly, make_room) == [None, []]
    assert club_balance(waiting.pk) == 80
