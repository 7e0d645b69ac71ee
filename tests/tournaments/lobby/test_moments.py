"""What the table's page says to someone who has no hand to play."""

import json

import pytest
from bs4 import BeautifulSoup

from league.live.feeds import Viewer
from league.players.members import add_practice_player
from tests.nights import deal_next, play, play_until, start_night, table_of, to_act, unclosed_tables
from tournaments.events.entries import withdraw
from tournaments.events.organiser_actions import cancel
from tournaments.events.standings import standings
from tournaments.lobby.moments import render_moments
from tournaments.lobby.practice_summary import summarise
from tournaments.payouts.prizes import outcome
from tournaments.rehearsal.practice import hint_for, leave_practice, start_practice
from tournaments.tables.moves import make_move
from tournaments.tables.turns import hand_in_play

pytestmark = pytest.mark.usefixtures("clock")
# In playing order: 31, 21 and 10.
SEKA = "Ah As Tc Kh Ks Jd Qh Qc Qs"


def told(night, player_id, language="en"):
    viewer = Viewer(player_id, language)
    html = json.loads(render_moments(night.pk, [viewer])[viewer].data)["html"]
    return " ".join(BeautifulSoup(html, "html.parser").text.split())


def lose_everything(**settings):
    """The second player calls an all-in and loses it. Returns the night and that player."""
    night = start_night(3, SEKA, game="seka", starting_chips=100, **settings)
    table = table_of(night)
    play(table, "look", "bet 90")
    loser = to_act(table)
    play(table, "call", "fold")
    deal_next(night)
    return night, loser


def test_those_who_are_playing_are_told_nothing_and_cost_two_queries(django_assert_num_queries):
    night = start_night(8)
    viewers = [Viewer(entry.player_id, "en") for entry in night.entries.all()]
    with django_assert_num_queries(2):
        assert {json.loads(frame.data)["html"] for frame in render_moments(night.pk, viewers).values()} == {
            ""
        }
    assert told(night, None) == ""


def test_a_finished_table_waits_for_the_others_and_then_the_break_gives_its_clock_and_ones_place():
    night = start_night(8, hands_per_round=1, break_seconds=300)
    first, second = unclosed_tables(night)
    player = to_act(first)
    play(first, "pass", "pass", "pass")
    deal_next(night)
    assert "Your table has finished Tables still playing: 1." in told(night, player)
    play(second, "bet 10", "stand", "pass", "pass")
    deal_next(night)
    for row in standings(night):
        assert f"Break Next round in Your place so far: {row.place} of 8." in told(night, row.entry.player_id)
    assert told(night, None) == "Break Next round in See the standings"
    assert "Перерыв" in told(night, player, "ru")


@pytest.mark.parametrize(("rounds", "words"), [(2, "fresh chips in the next round"), (1, "still count")])
def test_a_player_with_no_chips_is_told_what_comes_next(rounds, words):
    night, loser = lose_everything(round_count=rounds)
    assert told(night, loser).startswith("You have no chips left")
    assert words in told(night, loser)
    assert told(night, to_act(table_of(night))) == ""


@pytest.mark.parametrize(("open_until", "words"), [(0, "Your place: 3 of 3."), (2, "so far: 3 of 3.")])
def test_a_player_who_is_out_is_told_their_place_and_whether_it_is_final(open_until, words):
    night, loser = lose_everything(format="knockout", open_until_level=open_until)
    assert "You are out" in told(night, loser)
    assert words in told(night, loser)


def test_the_winner_is_told_so_with_the_prize_and_the_rest_who_won():
    night, loser = lose_everything(format="knockout", level_hands=1, added_chips=300)
    play_until(night)
    best = outcome(night).lines[0]
    assert best.prize > 0
    assert f"You won the tournament! Your place: 1 of 3. Your prize, in club chips: {best.prize}." in told(
        night, best.entry.player_id
    )
    assert f"Your place: 3 of 3. First place: {best.entry.player}." in told(night, loser)
    assert f"The tournament is over First place: {best.entry.player}." in told(night, None)


def test_leaving_and_a_cancellation_are_explained():
    night = start_night(4)
    entry = night.entries.first()
    withdraw(entry, by=None)
    assert told(night, entry.player_id) == ""
    play(table_of(night), "pass", "pass", "pass")
    deal_next(night)
    assert "You have left the tournament" in told(night, entry.player_id)
    cancel(night, by=None)
    for viewer in (entry.player_id, None):
        assert "The tournament is cancelled What was played does not count." in told(night, viewer)


def test_the_summary_of_a_practice_counts_hands_chips_and_the_moves_that_a_hint_would_advise():
    guest = add_practice_player("Guest")
    table = start_practice(guest, "seka")
    moves = 0
    while table.last_hand_id is None:
        if to_act(table) == guest.pk:
            name, amount, _reason = hint_for(guest.pk, table.pk)
            make_move(table.pk, guest.pk, name, amount, version=table.version, key=f"move-{moves}")
            moves += 1
        else:
            legal = hand_in_play(table).legal_moves()
            play(
                table,
                next(
                    move
                    for move in ("look", "call", "show", "bet 10", "split", "decline")
                    if move.split()[0] in legal
                ),
            )
        table.refresh_from_db()
    chips = table.seats.get(participant__player=guest).account.balance - 1000
    leave_practice(guest)
    summary = summarise(table.tournament, guest.pk)
    assert moves > 0
    assert summary[:3] == (1, chips > 0, chips)
    assert (summary.moves, summary.moves_as_hinted) == (moves, moves)
    assert f"would advise: {moves} of {moves}." in told(table.tournament, guest.pk)
    assert told(table.tournament, None) == ""
