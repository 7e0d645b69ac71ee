"""A withdrawal or a move that is undone, and what makes it too late."""

from random import Random

import pytest

from league.ledger.accounts import club_balance
from league.ledger.opening_balances import give_opening_chips
from league.ledger.verify import verify
from league.refusals import Refused
from tests.nights import (
    PLAYER_LOSES,
    deal_next,
    make_night,
    make_players,
    play,
    scores,
    start_night,
    unclosed_tables,
)
from tournaments.events.entries import withdraw
from tournaments.events.organiser_actions import move_player
from tournaments.events.result_sheets import table_totals
from tournaments.events.walk_in import walk_in
from tournaments.payouts.settlement import settle
from tournaments.rehearsal.bots import play_hand
from tournaments.tables.models import Seat
from tournaments.undo.undoing import acts_of, undo

KNOCKOUT = {"format": "knockout", "house_rules": {"stake_first": True}}


def chairs(night):
    seats = Seat.objects.filter(table__tournament=night, table__closed=False)
    return set(seats.values_list("participant__entry", "table", "position", "account__balance"))


def funded(count):
    players = make_players(count)
    give_opening_chips({player.pk: 100 for player in players}, by=None)
    return players


def undo_last(night):
    undo(acts_of(night).first(), by=None)
    night.refresh_from_db()


def test_the_place_comes_back_from_whoever_came_off_the_waiting_list(club):
    first, _second, waiting = players = funded(3)
    night = make_night(players, buy_in=100, max_entries=2)
    withdraw(night.entries.get(player=first), by=None)
    assert (club_balance(first.pk), club_balance(waiting.pk)) == (100, 0)
    undo_last(night)
    assert (club_balance(first.pk), club_balance(waiting.pk)) == (0, 100)
    assert [entry.status for entry in night.entries.in_order()] == ["entered", "entered", "waiting"]


def test_a_refund_that_was_spent_cannot_be_taken_back(club):
    night = make_night(players := funded(2), buy_in=100)
    withdraw(night.entries.get(player=players[0]), by=None)
    make_night(players[:1], buy_in=100)
    with pytest.raises(Refused, match="no longer has the refunded buy-in"):
        undo_last(night)


def test_a_walk_in_is_refunded(club):
    night, [player] = make_night([], buy_in=100), funded(1)
    walk_in(night, player, by=None)
    undo_last(night)
    assert (night.entries.get().status, club_balance(player.pk)) == ("cancelled", 100)


def test_a_withdrawal_that_ended_the_last_round_is_undone_with_the_finish(clock, season):
    night = start_night(funded(2), PLAYER_LOSES, round_count=1, hands_per_round=4, buy_in=100, fee=10)
    play(*unclosed_tables(night), "bet 20", "stand")
    before, won = chairs(night), scores(night)
    withdraw(night.entries.get(player=max(won, key=won.get)), by=None)
    deal_next(night)
    settle(night.pk)
    assert season.nights.count() == 1
    undo_last(night)
    assert (night.is_running, chairs(night), season.nights.count()) == (True, before, 0)
    assert sorted(scores(night).values()) == [-20, 20]
    assert verify().problems == []


@pytest.mark.parametrize("players", [2, 3])
def test_a_knockout_with_real_cards_gets_back_its_tables_even_after_the_finish(clock, players):
    night = start_night(players, real_cards=True, table_size=2, **KNOCKOUT)
    before = chairs(night)
    withdraw(night.entries.first(), by=None)
    deal_next(night)
    assert (night.is_finished, len(unclosed_tables(night))) == (players == 2, players - 2)
    undo_last(night)
    deal_next(night)
    assert (night.is_running, chairs(night)) == (True, before)
    assert not night.entries.exclude(out_order=None)


def test_a_knockout_gives_the_stack_back_even_after_the_finish(clock):
    night = start_night(2, PLAYER_LOSES, starting_chips=500, **KNOCKOUT)
    play(*unclosed_tables(night), "bet 20", "stand")
    withdraw(night.entries.first(), by=None)
    deal_next(night)
    assert night.is_finished
    undo_last(night)
    assert night.is_running
    assert sorted(stack for *_chair, stack in chairs(night)) == [480, 520]
    assert verify().problems == []


def test_a_hand_dealt_without_the_player_makes_it_too_late(clock):
    night = start_night(3, PLAYER_LOSES, hands_per_round=4)
    withdraw(night.entries.first(), by=None)
    (table,) = unclosed_tables(night)
    while not table.is_idle:
        play_hand(table, Random(1))
        table.refresh_from_db()
    deal_next(night)
    with pytest.raises(Refused, match="A hand has been dealt at table 1 without Player 1"):
        undo_last(night)


def test_a_move_with_real_cards_takes_its_chips_back(clock):
    night = start_night(5, real_cards=True, table_size=3, starting_chips=100)
    smaller, larger = sorted(unclosed_tables(night), key=lambda table: table.seats.count())
    before = chairs(night)
    move_player(night.entries.filter(participant__seat__table=larger).first(), smaller, by=None, chips=130)
    undo_last(night)
    assert chairs(night) == before
    assert dict(table_totals(larger.round)) == {larger.pk: 300, smaller.pk: 200}


@pytest.mark.parametrize("settings", [{}, KNOCKOUT], ids=["rounds", "knockout"])
def test_a_player_who_was_moved_to_a_table_in_mid_hand_goes_back(clock, settings):
    night = start_night(6, gap_seconds=5, **settings)
    source, target = unclosed_tables(night)
    play_hand(source, Random(1))
    before = chairs(night)
    move_player(night.entries.filter(participant__seat__table=source).first(), target, by=None)
    deal_next(night)
    assert target.seats.count() == 4
    undo_last(night)
    deal_next(night)
    assert chairs(night) == before
