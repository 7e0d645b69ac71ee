import pytest

from league.ledger.accounts import club_balance
from league.ledger.opening_balances import give_opening_chips
from league.refusals import Refused
from tests.nights import (
    PLAYER_LOSES,
    deal_next,
    make_night,
    make_players,
    play,
    play_until,
    run_for,
    start_night,
    table_of,
    unclosed_tables,
)
from tournaments.events.adjustments import adjust
from tournaments.events.entries import enter, rebuy, withdraw
from tournaments.events.levels import stake_at
from tournaments.events.pool import pool_of
from tournaments.events.standings import standings
from tournaments.tables.models import Seat

KNOCKOUT = {"format": "knockout", "starting_chips": 100}
BANK = KNOCKOUT | {"house_rules": {"stake_first": True}}
SEKA = KNOCKOUT | {"game": "seka", "house_rules": {"deck": 36}}
DEALER_WINS = "7c 7d Ah 8d 8s Kh 9s 9c Qh"


def places(night):
    return {row.entry.player_id: row.place for row in standings(night)}


def sizes(night):
    return [table.seats.count() for table in unclosed_tables(night)]


def shift_chips(night, giver, taker, chips):
    entries = dict(night.entries.values_list("player_id", "pk"))
    adjust(night, night.rounds.get(), {entries[giver]: -chips, entries[taker]: chips})


def test_stakes_rise_by_level_and_double_after_the_last(club):
    night = make_night(0, **SEKA, levels=[5, 10, 25])
    assert [stake_at(night, level) for level in range(1, 7)] == [5, 10, 25, 50, 100, 200]


def test_a_new_level_counts_from_the_next_hand(clock):
    night = start_night(2, **SEKA, level_minutes=1, turn_seconds=600)
    table = table_of(night)
    run_for(clock, 60)
    play(table, "look", "fold")
    deal_next(night)
    assert [hand.record["rules"]["ante"] for hand in table.hands.order_by("pk")] == [10, 20]


@pytest.mark.parametrize(("moved", "expected"), [(0, [1, 2, 2]), (20, [1, 2, 3])])
def test_of_those_out_in_one_hand_the_larger_stack_places_higher(club, moved, expected):
    night = start_night(3, **SEKA)
    table = table_of(night)
    dealer, second, third = table.players[:3]
    for _hand in range(2):
        play(table, "look", "fold", "fold")
        deal_next(night)
    play(table, "look", "fold", "fold")
    shift_chips(night, third, dealer, moved)
    deal_next(night, DEALER_WINS)
    play(table, "look", f"bet {90 - moved}", "raise 90" if moved else "call", "call")
    deal_next(night)
    assert [places(night)[player] for player in (dealer, second, third)] == expected


def test_players_go_out_in_the_order_in_which_their_hands_end(club):
    night = start_night(4, PLAYER_LOSES, **BANK, table_size=2)
    first, second = unclosed_tables(night)
    losers = [second.players[1], first.players[1]]
    for table in (second, first):
        play(table, "bet 100", "stand")
    deal_next(night)
    assert [places(night)[player] for player in losers] == [4, 3]
    assert sizes(night) == [2]


def test_one_from_the_prizes_tables_play_hand_for_hand_and_those_hands_count_as_one(club):
    night = start_night(4, PLAYER_LOSES, **BANK, table_size=2, added_chips=100, shares="50/30/20")
    first, second = unclosed_tables(night)
    losers = [first.players[1], second.players[1]]
    play(first, "bet 10", "pass")
    deal_next(night, PLAYER_LOSES)
    assert [table.hands_dealt for table in unclosed_tables(night)] == [1, 1]
    play(second, "bet 10", "pass")
    deal_next(night, PLAYER_LOSES)
    for table in (first, second):
        play(table, "bet 95", "stand")
        deal_next(night)
    assert [places(night)[player] for player in losers] == [3, 3]


@pytest.mark.parametrize("settings", [BANK, SEKA])
def test_tables_stay_fewest_and_even_to_the_end(club, settings):
    night = start_night(11, **settings, level_hands=2)

    def check(night):
        seated = sizes(night)
        assert len(seated) == -(-sum(seated) // 4)
        assert max(seated) - min(seated) <= 1

    play_until(night, check)
    assert [row.score for row in standings(night)] == [1100] + [0] * 10


def test_a_late_entry_opens_a_table_and_players_move_only_between_hands(club):
    night = start_night(4, **SEKA)
    table = table_of(night)
    enter(night, make_players(1)[0], by=None)
    deal_next(night)
    assert sizes(night) == [4, 1]
    play(table, "look", "fold", "fold", "fold")
    deal_next(night)
    assert sizes(night) == [3, 2]


def test_a_rebuy_adds_to_the_pool_and_the_last_player_waits_for_it(clock):
    players = make_players(2)
    give_opening_chips({player.pk: 500 for player in players}, by=None)
    night = start_night(players, PLAYER_LOSES, **BANK, buy_in=100, max_rebuys=1, break_seconds=30)
    table = table_of(night)
    loser = night.entries.get(player=table.players[1])
    play(table, "bet 100", "stand")
    run_for(clock, 29)
    rebuy(loser, by=None)
    deal_next(night, PLAYER_LOSES)
    assert (pool_of(night).total, club_balance(loser.player_id)) == (300, 300)
    assert Seat.objects.get(participant__entry=loser).account.balance == 100
    with pytest.raises(Refused):
        rebuy(loser, by=None)


def test_with_no_rebuy_taken_it_ends_after_the_wait(clock):
    night = start_night(2, PLAYER_LOSES, **BANK, max_rebuys=1, break_seconds=30)
    play(table_of(night), "bet 100", "stand")
    seen = []
    for seconds in (0, 29, 1):
        run_for(clock, seconds)
        night.refresh_from_db()
        seen.append(night.status)
    assert seen == ["running", "running", "finished"]


def test_entries_close_after_their_level(clock):
    night = start_night(2, **SEKA, level_minutes=1, open_until_level=1, turn_seconds=600)
    run_for(clock, 60)
    with pytest.raises(Refused, match="have closed"):
        enter(night, make_players(1)[0], by=None)


def test_a_player_who_withdraws_goes_out_with_their_chips(club):
    night = start_night(3, **SEKA)
    leaver = withdraw(night.entries.first(), by=None)
    play(table_of(night), "look", "fold", "fold")
    play_until(night)
    assert places(night)[leaver.player_id] == 3
