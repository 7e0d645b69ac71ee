import pytest

from league.ledger.accounts import club_balance
from league.ledger.opening_balances import give_opening_chips
from league.ledger.verify import verify
from league.players.sign_in import login_for
from league.refusals import Forbidden, Refused
from tests.nights import (
    deal_next,
    make_night,
    make_players,
    play,
    play_until,
    start_night,
    table_of,
    tick,
    unclosed_tables,
)
from tournaments.events.entries import check_in, enter, withdraw
from tournaments.events.organiser_actions import cancel, move_player, start_now
from tournaments.events.scheduling import reschedule
from tournaments.events.standings import standings


@pytest.fixture
def players(club):
    players = make_players(5)
    give_opening_chips({player.pk: 100 for player in players}, by=None)
    return players


def balances(players):
    return [club_balance(player.pk) for player in players]


def statuses(night):
    return list(night.entries.in_order().values_list("status", flat=True))


def test_a_player_enters_and_withdraws_only_themselves(players):
    night, login = make_night(0, buy_in=60), login_for(players[0])
    entry = enter(night, players[0], by=login)
    assert enter(night, players[0], by=login) == entry
    assert balances(players[:1]) == [40]
    with pytest.raises(Forbidden):
        enter(night, players[1], by=login)
    with pytest.raises(Forbidden):
        withdraw(entry, by=login_for(players[1]))
    withdraw(entry, by=login)
    assert balances(players[:1]) == [100]


def test_the_waiting_list_moves_up_past_whoever_cannot_pay(players):
    night = make_night(players, buy_in=60, max_entries=2)
    enter(make_night(0, buy_in=60), players[2], by=None)
    withdraw(night.entries.in_order().first(), by=None)
    assert statuses(night) == ["cancelled", "entered", "waiting", "entered", "waiting"]
    reschedule(night, by=None, max_entries=3)
    assert balances(players) == [100, 40, 40, 40, 40]


def test_only_those_checked_in_are_seated_and_the_others_are_refunded_unless_they_enter_late(players):
    night = make_night(players[:4], buy_in=60, check_in=True, hands_per_round=1)
    entries = list(night.entries.in_order())
    for entry in entries[:2]:
        check_in(entry, by=None)
    start_now(night, by=None)
    assert balances(players[:4]) == [40, 40, 100, 100]
    check_in(entries[2], by=None)
    play_until(night)
    assert balances(players[:4]) == [40, 40, 40, 100]
    rows = {row.entry: row for row in standings(night)}
    assert set(rows) == set(entries[:3])
    assert [one.note for one in rows[entries[2]].rounds] == ["missed", "", ""]


def test_with_one_checked_in_it_does_not_start_and_cancelling_refunds_all(players):
    night = make_night(players, buy_in=60, check_in=True)
    check_in(night.entries.first(), by=None)
    tick()
    night.refresh_from_db()
    assert night.holdup == "too_few"
    cancel(night, by=None)
    assert balances(players) == [100] * 5


def test_cancelling_in_mid_hand_refunds_all_and_the_books_agree(players):
    night = start_night(players, buy_in=60)
    play(table_of(night), "bet 10")
    cancel(night, by=None)
    assert (balances(players), unclosed_tables(night), verify().problems) == ([100] * 5, [], [])


def test_a_latecomer_takes_a_free_chair_with_the_starting_chips(players):
    night = start_night(players[:2], late_entry="free_chair")
    table = table_of(night)
    enter(night, players[2], by=None)
    deal_next(night)
    play(table, "pass")
    deal_next(night)
    assert [hand.record["stacks"] for hand in table.hands.order_by("pk")] == [
        [1000, 1000, 0, 0],
        [1000, 1000, 1000, 0],
    ]


def test_nobody_is_charged_for_a_night_with_no_round_left(players):
    night = start_night(players[:2], round_count=1, buy_in=60)
    with pytest.raises(Refused, match="none left"):
        enter(night, players[2], by=None)
    assert balances(players[2:3]) == [100]


def test_a_moved_banker_leaves_after_the_hand_and_the_bank_goes_on(players):
    night = start_night(players)
    source, target = unclosed_tables(night)
    banker = night.entries.get(player=source.players[0])
    seating = night.rounds.first().seating
    move_player(banker, target, by=None)
    deal_next(night)
    assert source.seats.count() == 3
    play(source, "pass", "pass")
    deal_next(night)
    source.refresh_from_db()
    assert (source.seats.count(), target.seats.count(), source.record["dealer"]) == (2, 3, 1)
    assert night.rounds.first().seating == seating
