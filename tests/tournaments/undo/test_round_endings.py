"""Reopening a round that was ended or confirmed."""

from datetime import timedelta

import pytest
from django.utils import timezone

from league.ledger.opening_balances import give_opening_chips
from league.refusals import Refused
from tests.nights import PLAYER_LOSES, deal_next, make_players, play, start_night, unclosed_tables
from tournaments.events.organiser_actions import end_round_after_this_hand, start_now
from tournaments.events.real_cards import confirm_round, submit_result
from tournaments.payouts.settlement import pay, settle
from tournaments.undo.undoing import latest_act, undo


def test_a_round_that_was_ended_early_has_the_time_that_it_had_left(clock):
    night = start_night(2, PLAYER_LOSES, round_minutes=20, break_seconds=600)
    clock.shift(5)
    end_round_after_this_hand(night, by=None)
    play(*unclosed_tables(night), "bet 20", "stand")
    deal_next(night)
    assert night.break_ends_at
    clock.shift(200)
    undo(latest_act(night, "end_round"), by=None)
    deal_next(night)
    assert (night.round_ends_at - timezone.now(), night.break_ends_at) == (timedelta(seconds=1195), None)
    assert [table.hands_dealt for table in unclosed_tables(night)] == [2]


@pytest.mark.parametrize(("rounds", "reason"), [(2, "Round 2 has started"), (1, "Prizes have been paid")])
def test_a_confirmation_stands_once_the_next_round_starts_or_a_prize_is_paid(clock, rounds, reason):
    players = make_players(2)
    give_opening_chips({player.pk: 100 for player in players}, by=None)
    night = start_night(players, real_cards=True, round_count=rounds, buy_in=100)
    first, second = night.entries.order_by("pk")
    submit_result(*unclosed_tables(night), {first.pk: 1040, second.pk: 960}, by=None)
    confirm_round(night, by=None)
    settle(night.pk)
    (start_now if rounds == 2 else pay)(night, by=None)
    with pytest.raises(Refused, match=reason):
        undo(latest_act(night, "confirm_round"), by=None)
