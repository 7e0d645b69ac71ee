"""Tables with a player outside wait for a lost tunnel."""

import time
from datetime import timedelta
from types import SimpleNamespace

import pytest
from django.utils import timezone

from league.outside.address import TunnelWatch
from league.outside.models import OutsideAccess
from league.players.sign_in import login_for
from tests import nights
from tests.nights import make_players, start_night, unclosed_tables
from tournaments.clock.tunnel_pauses import follow_tunnel
from tournaments.events.pausing import pause, resume
from tournaments.tables.models import Move, Participant, Seat, Table
from tournaments.tables.moves import end_turn
from tournaments.tables.presence import Device, come_back, notices_at, open_seat


def tick():
    nights.tick()
    follow_tunnel()


def run_for(clock, seconds):
    nights.run_for(clock, seconds)
    follow_tunnel()


@pytest.fixture
def night(clock):
    """Two tables. A player at the first is outside, and the rest are in the room."""
    night = start_night(8, table_size=4, turn_seconds=30, reserve_seconds=0)
    for number, table in enumerate(unclosed_tables(night)):
        for seat in table.seats.all():
            outside = (number, seat.position) == (0, 0)
            open_seat(
                table.pk, Device(f"phone{seat.pk}", login_for(seat.participant.player), outside=outside)
            )
    OutsideAccess.objects.create(pk=1, enabled=True)
    tick()
    return night


def lose_tunnel(seconds_ago=0):
    OutsideAccess.objects.update(lost_at=timezone.now() - timedelta(seconds=seconds_ago))
    tick()


def regain_tunnel():
    OutsideAccess.objects.update(lost_at=None)
    tick()


def paused(night):
    return [table.paused_at is not None for table in unclosed_tables(night)]


def seconds_left(night):
    return (unclosed_tables(night)[0].deadline - timezone.now()).total_seconds()


def test_only_the_table_with_a_player_outside_waits_and_it_gets_its_time_back(night, clock):
    run_for(clock, 16)
    lose_tunnel(seconds_ago=6)
    assert paused(night) == [True, False]
    assert "players at home" in notices_at(unclosed_tables(night)[0], {})[0]
    run_for(clock, 20)
    assert set(Move.objects.values_list("hand__table", flat=True)) == {unclosed_tables(night)[1].pk}
    regain_tunnel()
    assert (paused(night), seconds_left(night)) == ([False, False], 20)
    assert notices_at(unclosed_tables(night)[0], {}) == []


def test_a_night_that_starts_during_the_loss_waits_for_who_has_not_opened_their_seat(night, clock):
    lose_tunnel()
    later = start_night(8, table_size=4, turn_seconds=30, reserve_seconds=0)
    tick()
    unseen, *in_the_room = Seat.objects.filter(table__tournament=later).order_by("table")
    for seat in in_the_room:
        open_seat(seat.table_id, Device(f"phone{seat.pk}", login_for(seat.participant.player)))
    tick()
    assert paused(later) == [True, False]
    run_for(clock, 40)
    assert not Move.objects.filter(hand__table=unseen.table).exists()

    open_seat(unseen.table_id, Device("in the room", login_for(unseen.participant.player)))
    tick()
    assert paused(later) == [False, False]

    # As when a player at home is moved to this table.
    Participant.objects.filter(pk=unseen.participant_id).update(outside=True)
    tick()
    assert paused(later) == [True, False]


def test_the_tunnel_is_watched_closely_while_a_seat_is_unopened(night, monkeypatch):
    monkeypatch.setattr("tournaments.clock.tunnel_pauses.tunnel_watch", watch := TunnelWatch())
    tick()
    assert watch == TunnelWatch()
    start_night(2)
    tick()
    assert watch.expected_at > 0


def test_real_cards_and_bots_need_no_tunnel(night):
    lose_tunnel()
    others = start_night(4, real_cards=True), start_night(make_players(4, is_bot=True))
    tick()
    assert [paused(other) for other in others] == [[False], [False]]


def test_it_waits_five_minutes_at_most(night, clock):
    run_for(clock, 28)
    lose_tunnel(seconds_ago=297)
    run_for(clock, 2)
    assert paused(night) == [True, False]
    run_for(clock, 1)
    assert (paused(night), seconds_left(night)) == ([False, False], 8)
    run_for(clock, 2)
    assert paused(night) == [False, False]


def test_staff_may_end_the_wait_and_their_own_pause_outlasts_it(night, clock, organiser):
    table = unclosed_tables(night)[0]
    lose_tunnel()
    resume(night, table=table, by=organiser)
    run_for(clock, 2)
    assert paused(night) == [False, False]

    regain_tunnel()
    pause(night, table=table, by=organiser)
    lose_tunnel()
    regain_tunnel()
    assert paused(night) == [True, False]


def test_the_wait_and_a_pause_of_the_whole_night_end_apart(night, clock, organiser):
    lose_tunnel()
    pause(night, by=organiser)
    resume(night, by=organiser)
    assert paused(night) == [True, False]
    pause(night, by=organiser)
    run_for(clock, 5)
    regain_tunnel()
    assert paused(night) == [True, True]
    resume(night, by=organiser)
    assert (paused(night), seconds_left(night)) == ([False, False], 30)


def test_a_player_who_has_come_into_the_room_is_not_waited_for(night):
    table = unclosed_tables(night)[0]
    player = table.seats.get(position=0).participant.player
    come_back(table.pk, player.pk, Device("in the room", login_for(player)))
    lose_tunnel()
    assert paused(night) == [False, False]


@pytest.mark.parametrize(
    ("heard_ago", "troubled_ago", "late", "waits"),
    [(6, 1000, 2, True), (0, 1, 2, True), (0, 1000, 2, False), (60, 1, 21, False)],
    ids=["it may hang", "it hung just now", "it works", "the doubt has lasted too long"],
)
@pytest.mark.parametrize(
    "seat", [{"outside": True}, {"outside": False, "holder": ""}], ids=["home", "unopened"]
)
def test_a_turn_outside_runs_out_only_while_the_tunnel_is_known_to_work(
    night, clock, monkeypatch, seat, heard_ago, troubled_ago, late, waits
):
    first, second = unclosed_tables(night)
    Participant.objects.filter(player=nights.to_act(first)).update(**seat)
    monkeypatch.setattr("league.outside.address.time", SimpleNamespace(monotonic=lambda: 0))
    monkeypatch.setattr("tournaments.tables.moves.tunnel_watch", TunnelWatch(0, -heard_ago, -troubled_ago))
    Table.objects.update(deadline=timezone.now() - timedelta(seconds=late))
    assert (end_turn(first.pk), end_turn(second.pk)) == (not waits, True)


def test_an_evening_with_no_internet_does_not_wait_for_a_player_who_never_came(night, monkeypatch):
    table = unclosed_tables(night)[1]
    Participant.objects.filter(player=nights.to_act(table)).update(holder="")
    lose_tunnel(seconds_ago=600)
    monkeypatch.setattr("tournaments.tables.moves.tunnel_watch", TunnelWatch(looked_at=time.monotonic()))
    Table.objects.update(deadline=timezone.now())
    assert end_turn(table.pk)
