from datetime import timedelta

import pytest
from django.utils import timezone

from league.live.clocks import record_web_heartbeat
from tests.nights import (
    make_night,
    make_players,
    play,
    run_for,
    start_night,
    table_of,
    tick,
    to_act,
    unclosed_tables,
)
from tournaments.clock.sweep import due_rows
from tournaments.desk.overview import notices
from tournaments.events.pausing import pause, resume
from tournaments.tables.models import Move, Participant
from tournaments.tables.moves import end_turn
from tournaments.tables.presence import come_back


def seconds_left(table):
    table.refresh_from_db()
    return max(0, (table.turn_ends_at - (table.paused_at or timezone.now())).total_seconds())


def made():
    return list(Move.objects.order_by("pk").values_list("name", "how"))


@pytest.fixture
def night(clock):
    tick()
    return start_night(3)


def test_a_turn_runs_into_the_reserve_before_the_default_move(clock, night):
    player = to_act(table_of(night))
    run_for(clock, 79)
    assert made() == []
    run_for(clock, 1)
    assert made() == [("pass", "timeout")]
    assert Participant.objects.get(player=player).reserve_ms == 0


def test_running_over_is_charged_to_the_reserve(clock, night):
    table = table_of(night)
    player = to_act(table)
    run_for(clock, 35)
    play(table, "bet 10")
    assert Participant.objects.get(player=player).reserve_ms == 45_000
    assert table.deadline - timezone.now() == timedelta(seconds=65)


def test_a_leader_who_runs_out_of_time_shows(clock):
    table = table_of(start_night(2, game="seka"))
    play(table, "look", "bet 10", "call")
    run_for(clock, 80)
    assert made()[-1] == ("show", "timeout")


def test_two_timeouts_make_a_seat_away_until_the_player_is_back(clock):
    night = start_night(2, game="seka", reserve_seconds=0, gap_seconds=1)
    table = table_of(night)
    absent = to_act(table)
    for seconds in (20, 20, 1):
        run_for(clock, seconds)
    play(table, "look", "bet 10")
    assert made() == [
        *(("look", "timeout"), ("fold", "timeout")),
        *(("look", "chosen"), ("bet", "chosen"), ("fold", "away")),
    ]
    come_back(table.pk, absent)
    run_for(clock, 1)
    assert to_act(table) == absent


def test_a_deserted_table_waits_and_the_organiser_is_told(clock):
    night = start_night(2, game="seka")
    table = table_of(night)
    play(table, "look", "fold")
    Participant.objects.update(away=True)
    for _minute in range(7):
        run_for(clock, 60)
    assert table_of(night).hands_dealt == 1
    assert "table 1" in notices(night)[0]
    come_back(table.pk, Participant.objects.first().player_id)
    run_for(clock, 0)
    assert (table_of(night).hands_dealt, notices(night)) == (2, [])


def test_a_deserted_table_goes_on_after_five_minutes_if_anyone_is_present(clock):
    night = start_night(4, game="seka", table_size=2, turn_seconds=3600)
    table = unclosed_tables(night)[0]
    play(table, "look", "fold")
    Participant.objects.filter(seat__table=table).update(away=True)
    dealt = []
    for seconds in (0, 299, 1, 0):
        run_for(clock, seconds)
        dealt.append(unclosed_tables(night)[0].hands_dealt)
    assert dealt == [1, 1, 2, 3]


@pytest.mark.parametrize("alone", [True, False])
def test_a_pause_keeps_the_time_left_across_a_restart(clock, night, alone):
    table = table_of(night)
    run_for(clock, 8)
    pause(night, by=None, table=table if alone else None)
    clock.shift(600)
    tick()
    run_for(clock, 600)
    assert seconds_left(table) == 12
    resume(night, by=None, table=table if alone else None)
    assert (seconds_left(table), made()) == (12, [])


def test_a_table_paused_twice_waits_for_both(clock, night):
    table = table_of(night)
    pause(night, by=None, table=table)
    pause(night, by=None)
    resume(night, by=None)
    run_for(clock, 600)
    assert (seconds_left(table), made()) == (20, [])


def test_nobody_is_timed_out_for_an_outage(clock):
    night = start_night(3, round_minutes=4)
    table = table_of(night)
    run_for(clock, 8)
    clock.shift(300)
    assert not end_turn(table.pk)
    tick()
    night.refresh_from_db()
    assert (seconds_left(table), made()) == (12, [])
    assert night.round_ends_at == table.ends_at == timezone.now() + timedelta(seconds=232)


def test_a_clock_set_during_an_outage_gets_back_only_what_it_lost(clock, night):
    table = table_of(night)
    clock.shift(100)
    play(table, "bet 10")
    clock.shift(100)
    tick()
    assert seconds_left(table) == 20
    assert set(Participant.objects.values_list("reserve_ms", flat=True)) == {60_000}


def test_a_pause_during_an_outage_does_not_lose_the_outage(clock, night):
    clock.shift(100)
    pause(night, by=None)
    tick()
    resume(night, by=None)
    assert seconds_left(table_of(night)) == 20


def test_the_clocks_stop_while_no_web_process_is_alive(clock, night):
    record_web_heartbeat(separate_workers=True)
    for _second in range(100):
        clock.shift(1)
        tick()
    record_web_heartbeat(separate_workers=True)
    tick()
    assert (seconds_left(table_of(night)), made()) == (20, [])


def test_the_clock_alone_takes_bots_from_the_start_to_the_season(clock):
    start = timezone.now() + timedelta(minutes=5)
    night = make_night(
        make_players(5, is_bot=True), starts_at=start, round_count=2, hands_per_round=2, break_seconds=30
    )
    run_for(clock, 299)
    assert unclosed_tables(night) == []
    for _second in range(120):
        run_for(clock, 1)
    night.refresh_from_db()
    first, second = night.rounds.all()
    assert (night.started_at, night.status) == (start, "finished")
    assert second.started_at - first.ended_at == timedelta(seconds=30)
    assert night.season.nights.get().results.count() == 5


def test_a_sweep_sends_one_task_for_all_of_a_tournaments_deals(clock):
    night, ended = start_night(6, table_size=2, gap_seconds=4), timezone.now()
    for table in unclosed_tables(night):
        play(table, "pass")
        clock.shift(0.25)
    for seconds, sent_for in [(3, 4.5), (0.35, 4)]:
        clock.shift(seconds)
        [deal] = [due for due in due_rows(timezone.now()) if due.task.endswith("deal")]
        assert deal.at == ended + timedelta(seconds=sent_for)
