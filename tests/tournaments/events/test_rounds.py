from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from league.refusals import Forbidden, Refused
from tests.nights import (
    PLAYER_LOSES,
    deal_next,
    make_night,
    make_players,
    play,
    play_until,
    run_for,
    scores,
    start_night,
    table_of,
    tick,
    unclosed_tables,
)
from tournaments.desk.overview import notices
from tournaments.events.entries import enter, withdraw
from tournaments.events.models import Tournament
from tournaments.events.organiser_actions import start_now
from tournaments.events.scheduling import reschedule, schedule, set_round_time
from tournaments.events.standings import standings
from tournaments.events.validation import BadSettings


def rows(night):
    return {row.entry.pk: row for row in standings(night)}


@pytest.mark.parametrize(
    ("settings", "field"),
    [
        ({"table_size": 5}, "table_size"),
        ({"table_size": 1}, "table_size"),
        ({"game": "seka", "table_size": 7, "house_rules": {"deck": 20}}, "table_size"),
        ({"game": "chess"}, "game"),
        ({"round_count": 0}, "round_count"),
        ({"hands_per_round": None}, "hands_per_round"),
        ({"house_rules": {"ante": 5}}, "house_rules"),
        ({"format": "knockout"}, "preset"),
        ({"shares": "50/30"}, "shares"),
        ({"buy_in": 10, "fee": 11}, "fee"),
        ({"tie_breaks": ["height"]}, "tie_breaks"),
    ],
)
def test_an_impossible_tournament_is_refused_beside_its_field(club, settings, field):
    with pytest.raises(BadSettings) as raised:
        make_night(0, **settings)
    assert list(raised.value.problems) == [field]
    assert not Tournament.objects.exists()


def test_only_an_organiser_schedules(referee):
    with pytest.raises(Forbidden):
        schedule(by=referee, name="Night", game="bank", starts_at=timezone.now())


def test_rules_are_frozen_at_the_start(club):
    with pytest.raises(Refused, match="cannot change"):
        reschedule(start_night(2), by=None, house_rules={"max_stake": 500})


def test_thirteen_play_bank_as_four_and_three_threes_and_share_the_large_table(club):
    night = start_night(13, hands_per_round=1)
    play_until(night)
    assert [[len(table) for table in round.seating] for round in night.rounds.all()] == [[4, 3, 3, 3]] * 3
    assert max(Counter(pk for round in night.rounds.all() for pk in round.seating[0]).values()) < 3
    assert sum(scores(night).values()) == 0


def test_five_at_tables_of_two_each_have_one_bye_that_scores_nothing(club):
    night = start_night(5, table_size=2, round_count=5, hands_per_round=1)
    play_until(night)
    for row in standings(night):
        assert [one.score for one in row.rounds if one.note == "bye"] == [0]


def test_a_player_who_withdraws_is_not_seated_again_and_played_rounds_stay(club):
    night = start_night(8, round_count=4, hands_per_round=2)
    play_until(night, lambda night: night.round_number == 2 and not unclosed_tables(night))
    seating, before = [round.seating for round in night.rounds.all()[:2]], rows(night)
    leaver = withdraw(night.entries.first(), by=None)
    play_until(night)
    after = rows(night)
    assert [round.seating for round in night.rounds.all()[:2]] == seating
    assert all(after[pk].rounds[:2] == row.rounds for pk, row in before.items())
    for number in (2, 3):
        lowest = min(row.rounds[number].score for pk, row in after.items() if pk != leaver.pk)
        assert after[leaver.pk].rounds[number][:2] == (lowest, "missed")


def test_leaving_while_ahead_gives_the_absence_score(club):
    night = start_night(2, PLAYER_LOSES, absence_score=-100, round_count=1)
    table = table_of(night)
    banker, player = table.players[:2]
    withdraw(night.entries.get(player=banker), by=None)
    play(table, "bet 30", "stand")
    play_until(night)
    assert scores(night) == {banker: -100, player: -30}


def test_sitting_through_a_round_with_every_move_timed_out_gives_the_absence_score(clock):
    night = start_night(3, "Kh 2c Td 8s 3c 9d", hands_per_round=1, round_count=1)
    table = table_of(night)
    banker, loser, absent = table.players[:3]
    play(table, "bet 30", "stand")
    run_for(clock, 80)
    deal_next(night)
    assert scores(night) == {banker: 30, loser: -30, absent: -30}


def test_a_hand_and_its_svara_are_finished_after_the_rounds_time(clock):
    tie = "Kh Kd Qh Qd Ts Js"
    night = start_night(2, tie, game="seka", round_minutes=1, turn_seconds=600, round_count=1)
    table = table_of(night)
    dealer, first = table.players[:2]
    play(table, "look", "bet 10", "call")
    run_for(clock, 61)
    play(table, "show", "svara")
    run_for(clock, 1)
    play(table, "look", "fold")
    run_for(clock, 1)
    night.refresh_from_db()
    assert (night.status, table_of(night).hands_dealt) == ("finished", 1)
    assert scores(night) == {dealer: 20, first: -20}


def test_one_player_is_not_enough_and_the_organiser_is_told(clock):
    night = make_night(1)
    tick()
    night.refresh_from_db()
    assert night.is_scheduled
    assert "Fewer than two" in notices(night)[0]
    enter(night, make_players(1)[0], by=None)
    start_now(night, by=None)
    night.refresh_from_db()
    assert (night.status, notices(night)) == ("running", [])


@pytest.mark.parametrize(("late", "status"), [(600, "running"), (601, "scheduled")])
def test_a_start_missed_by_more_than_ten_minutes_waits(clock, late, status):
    tick()
    night = make_night(2, starts_at=timezone.now() + timedelta(seconds=60))
    clock.shift(60 + late)
    tick()
    night.refresh_from_db()
    assert night.status == status


def test_a_round_keeps_its_set_time_but_waits_for_the_tables(clock):
    night = start_night(2, hands_per_round=1, turn_seconds=3600)
    set_round_time(night, 2, timezone.now() + timedelta(minutes=5), by=None)
    set_round_time(night, 3, timezone.now() + timedelta(minutes=6), by=None)
    play(table_of(night), "pass")
    started = []
    for seconds in (0, 299, 1, 900):
        run_for(clock, seconds)
        night.refresh_from_db()
        started.append(night.round_number)
    assert started == [1, 1, 2, 2]
