"""Withdrawals, disqualifications and their undoing, while play goes on."""

import pytest

from league.refusals import Refused
from tests.nights import PLAYER_LOSES, deal_next, play, run_for, scores, start_night, table_of
from tournaments.disputes.drafts import Kind, RulingDraft
from tournaments.disputes.rulings import rule
from tournaments.events.entries import enter, rebuy, withdraw
from tournaments.events.pausing import pause, resume
from tournaments.events.standings import standings
from tournaments.tables.models import Participant

SEKA = {"format": "knockout", "starting_chips": 100, "game": "seka"}


def entry_of(night, player_id):
    return night.entries.get(player=player_id)


def seated(table):
    return set(table.seats.values_list("participant__player_id", flat=True))


def disqualify(night, player_id):
    return rule(night, RulingDraft(Kind.DISQUALIFY, entry=entry_of(night, player_id)), reason="Why", by=None)


def undo(night, ruling):
    rule(night, RulingDraft(Kind.UNDO, undoes=ruling), reason="A mistake", by=None)


def test_a_rebuy_given_up_before_sitting_down_wins_no_place(club):
    night = start_night(3, **SEKA, max_rebuys=1)
    table = table_of(night)
    winner, first_out, second_out = table.players[:3]
    rule(
        night, RulingDraft(Kind.PENALTY, entry=entry_of(night, first_out), amount=500), reason="Why", by=None
    )
    play(table, "look", "fold", "fold")
    deal_next(night)
    withdraw(rebuy(entry_of(night, first_out), by=None), by=None)
    withdraw(entry_of(night, second_out), by=None)
    play(table, "look", "fold")
    deal_next(night)
    assert [row.entry.player_id for row in standings(night)] == [winner, second_out, first_out]


@pytest.mark.parametrize("settings", [{"format": "knockout"}, {"round_count": 1}])
def test_withdrawing_one_of_two_absent_players_ends_the_night_at_once(clock, settings):
    night = start_night(2, PLAYER_LOSES, **settings, house_rules={"stake_first": True})
    table = table_of(night)
    absent = table.players[1]
    play(table, "bet 10", "pass")
    Participant.objects.update(away=True)
    deal_next(night)
    withdraw(entry_of(night, absent), by=None)
    run_for(clock, 1)
    night.refresh_from_db()
    assert night.is_finished


@pytest.fixture
def ahead(club):
    """The only round, with a player who has won the antes of its first hand."""
    night = start_night(3, game="seka", round_count=1, late_entry="free_chair")
    table = table_of(night)
    play(table, "look", "fold", "fold")
    return night, table, max(scores(night), key=scores(night).get)


def test_an_undone_disqualification_gives_back_the_seat_the_stack_and_the_score(ahead):
    night, table, winner = ahead
    ruling = disqualify(night, winner)
    deal_next(night)
    assert winner not in seated(table)
    undo(night, ruling)
    deal_next(night)
    assert table.seats.get(participant__player=winner).account.balance == 1020
    assert scores(night)[winner] == 20


def test_whoever_left_a_round_cannot_skip_hands_and_rejoin_it(club):
    night = start_night(3, game="seka", round_count=2, late_entry="free_chair")
    table = table_of(night)
    play(table, "look", "fold", "fold")
    entry = entry_of(night, max(scores(night), key=scores(night).get))
    withdraw(entry, by=None)
    deal_next(night)
    assert enter(night, entry.player, by=None).is_active
    deal_next(night)
    assert entry.player_id not in seated(table)
    assert scores(night)[entry.player_id] == -10


def test_whoever_left_the_last_round_is_told_that_none_is_left(ahead):
    night, _table, winner = ahead
    entry = withdraw(entry_of(night, winner), by=None)
    deal_next(night)
    with pytest.raises(Refused, match="none left to join"):
        enter(night, entry.player, by=None)


def test_a_withdrawal_taken_back_before_the_hand_ends_changes_nothing(club):
    night = start_night(3, game="seka", round_count=2)
    table = table_of(night)
    entry = withdraw(entry_of(night, table.players[0]), by=None)
    enter(night, entry.player, by=None)
    play(table, "look", "fold", "fold")
    deal_next(night)
    assert entry.player_id in seated(table)
    assert scores(night)[entry.player_id] == 20


def test_rulings_on_a_paused_knockout_are_carried_out_when_it_resumes(club):
    night = start_night(3, **SEKA)
    table = table_of(night)
    players = table.players[:3]
    play(table, "look", "fold", "fold")
    pause(night, by=None)
    table.refresh_from_db()
    rule(night, RulingDraft(Kind.VOID, hand=table.last_hand), reason="Why", by=None)
    undo(night, disqualify(night, players[2]))
    deal_next(night)
    assert sorted(scores(night).values()) == [90, 90, 120]
    resume(night, by=None)
    deal_next(night)
    assert scores(night) == dict.fromkeys(players, 100)
    assert seated(table) == set(players)
