import threading
from datetime import time, timedelta
from functools import partial

import pytest
from django.db import transaction
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from league.ledger.accounts import club_balance
from league.ledger.opening_balances import give_opening_chips
from league.membership.merging import merge
from league.membership.retiring import retire
from league.players.club import lock_club
from league.players.models import Player
from league.seasons.lifecycle import close_season
from tests.everywhere.forms import form_for
from tests.harness.processes import wait_until
from tests.harness.racing import race
from tests.nights import make_night, make_players
from tournaments.events.entries import enter, enter_all, withdraw
from tournaments.events.locking import lock_tournament
from tournaments.events.series.lifecycle import change_series, start_series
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


def test_a_series_is_changed_between_seasons_while_an_entered_member_is_retired(club):
    series = weekly(weeks_ahead=1)
    night = series.nights.get().tournament
    enter_all(night, make_players(2), by=None)
    close_season(night.season, by=None)
    while_a_member_is_retired(night, lambda: change_series(series, by=None, weeks_ahead=2))
    assert night.entries.active().count() == 1
    assert series.nights.count() == 2


def test_a_change_of_series_admits_a_waiting_player_who_is_leaving_its_next_night(club):
    series = weekly(weeks_ahead=2, buy_in=10, max_entries=2)
    first, second = (night.tournament for night in series.nights.order_by("day"))
    *_, waiting = players = make_players(3)
    give_opening_chips({player.pk: 100 for player in players}, by=None)
    enter_all(first, players, by=None)
    entry, second_is_locked = enter(second, waiting, by=None), threading.Event()

    @transaction.atomic
    def withdraw_slowly():
        lock_tournament(second.pk)
        second_is_locked.set()
        wait_until(someone_waits_for_a_lock)
        withdraw(entry, by=None)

    def make_room():
        second_is_locked.wait()
        return change_series(series, by=None, settings={"max_entries": 3})

    assert race(withdraw_slowly, make_room) == [None, []]
    assert club_balance(waiting.pk) == 90


def overlap(first, second):
    """`second` starts when `first` has done its work, which is committed once `second` waits or ends."""
    first_has_worked, second_has_ended = threading.Event(), threading.Event()

    @transaction.atomic
    def slowly():
        first()
        first_has_worked.set()
        wait_until(lambda: second_has_ended.is_set() or someone_waits_for_a_lock())

    def meanwhile():
        first_has_worked.wait(30)
        try:
            second()
        finally:
            second_has_ended.set()

    return [refusal and refusal.code for refusal in race(slowly, meanwhile)]


@pytest.fixture
def funded(club):
    """A night with a buy-in of 10, and two members who have 100 each."""
    players = make_players(2)
    give_opening_chips({player.pk: 100 for player in players}, by=None)
    return make_night([], buy_in=10), *players


WAYS_IN = {
    "enter": lambda night, player: enter(night, player, by=None),
    "enter_all": lambda night, player: enter_all(night, [player], by=None),
    "walk_in": lambda night, player: walk_in(night, player, by=None),
}


@pytest.mark.parametrize("way_in", WAYS_IN.values(), ids=WAYS_IN)
def test_a_member_who_is_being_retired_or_merged_away_is_not_entered(funded, way_in):
    night, keep, drop = funded
    assert overlap(lambda: retire(keep, by=None), lambda: way_in(night, keep)) == [None, "not_a_member"]
    assert overlap(lambda: merge(keep, drop, by=None), lambda: way_in(night, drop)) == [None, "not_a_member"]
    assert (night.entries.count(), club_balance(keep.pk)) == (0, 200)


def test_an_entry_that_is_being_made_is_refunded_by_a_retirement(funded):
    night, player, _other = funded
    assert overlap(lambda: enter(night, player, by=None), lambda: retire(player, by=None)) == [None, None]
    assert (night.entries.active().count(), club_balance(player.pk)) == (0, 100)


def test_an_entry_that_is_being_made_goes_to_the_merged_record(club):
    night, (keep, drop) = make_night([]), make_players(2)
    assert overlap(lambda: enter(night, drop, by=None), lambda: merge(keep, drop, by=None)) == [None, None]
    assert night.entries.get().player == keep


def test_two_devices_that_add_one_walk_in_at_one_instant_make_one_member(club):
    night = make_night(2)
    add = partial(
        walk_in, night, "Nina Sample", by=None, is_new=True, newest_seen=Player.objects.latest("pk").pk
    )
    assert overlap(add, add) == [None, "just_added"]
    assert night.entries.count() == 3


def test_two_saves_of_the_settings_at_one_instant_are_both_kept(organiser):
    night = make_night(2)
    url, saves = reverse("admin:events_tournament_change", args=[night.pk]), []
    for typed in ({"round_count": 5}, {"break_seconds": 77}):
        client = Client()
        client.force_login(organiser)
        saves.append(partial(client.post, url, form_for(url, client.get(url)) | typed))
    overlap(*saves)
    night.refresh_from_db()
    assert (night.round_count, night.break_seconds) == (5, 77)
