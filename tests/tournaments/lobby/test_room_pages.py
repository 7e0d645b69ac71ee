from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from league.ledger.models import Reason
from league.ledger.treasury import ChipOrder, post_order
from tests.nights import (
    PLAYER_LOSES,
    PLAYER_WINS,
    deal_next,
    make_night,
    make_players,
    play,
    play_until,
    start_night,
    unclosed_tables,
)
from tournaments.events.eliminations import eliminate
from tournaments.events.entries import withdraw
from tournaments.events.models import Tournament
from tournaments.events.seat_changes import fix_plan
from tournaments.lobby.views.projector import projector_context
from tournaments.lobby.views.rounds import rotations

KNOCKOUT = {"format": "knockout", "preset": "stake_first", "levels": [10, 30]}


def page(client, name, *args):
    answer = client.get(reverse(f"lobby:{name}", args=args))
    assert answer.status_code == 200
    return answer.text


def test_the_projector_names_each_of_a_hundred_players_once_on_five_slides(club):
    night = make_night(100, round_count=1)
    fix_plan(night, by=None)
    shown = projector_context(night.pk)["slides"]
    assert [(slide.kind, slide.page, slide.pages) for slide in shown] == [
        ("seats", n, 5) for n in range(1, 6)
    ]
    places = [place for slide in shown for column in slide.columns for place in column]
    assert (
        len({place.player for place in places}) == len({place[1:] for place in places}) == len(places) == 100
    )


def test_a_player_who_has_left_is_on_no_seating_list(client, club):
    night = start_night(5)
    withdraw(night.entries.get(player__name="Player 3"), by=None)
    for sheet in ("seating_list", "table_slips"):
        text = page(client, sheet, night.pk, 1)
        assert "Player 2" in text
        assert "Player 3" not in text
    assert client.get(reverse("lobby:seating_list", args=[night.pk, 4])).status_code == 404


def test_a_slip_for_real_cards_says_what_the_chips_add_up_to(client, club):
    text = page(client, "table_slips", start_night(5, real_cards=True).pk, 1)
    assert "must add up to 3,000" in text
    assert "must add up to 2,000" in text


def test_a_round_lists_who_banked_which_hands_and_why(client, club):
    night = start_night(2, PLAYER_LOSES)
    [table] = unclosed_tables(night)
    first, second = table.players[:2]
    for next_deck in (PLAYER_WINS, PLAYER_LOSES):
        play(table, "bet 10", "stand")
        deal_next(night, next_deck)
    [rotation] = rotations(night.rounds.first(), [night.rounds.first().tables.get().pk])
    assert [(run.player.pk, run.first, run.last) for run in rotation.runs] == [(first, 1, 2), (second, 3, 3)]
    assert "because the last banker lost" in page(client, "banks", night.pk, 1)


def test_a_knockout_shows_its_level_on_every_screen(client, club):
    night = start_night(5, **KNOCKOUT)
    Tournament.objects.update(hand_for_hand=True)
    for name, pk in [("tournament", night.pk), ("table", unclosed_tables(night)[0].pk)]:
        text = page(client, name, pk)
        assert all(part in text for part in ("Level 1", "Stake <b>10</b>, then 30", "Hand for hand"))
    text = page(client, "projector", night.pk)
    assert all(part in text for part in ("Level 1", "<dd>10<", "Next stake</dt><dd>30<", "Hand for hand"))


def test_the_projector_follows_a_real_card_knockout_to_its_podium(client, club):
    players = make_players(5)
    post_order(ChipOrder(Reason.ISSUE, players, 100, "To play"), key="a" * 32, by=None)
    night = start_night(
        players, **KNOCKOUT, real_cards=True, level_minutes=20, buy_in=100, shares="40/30/20/10"
    )
    entries = list(night.entries.order_by("pk"))
    eliminate(entries[4], by=None)
    shown = projector_context(night.pk)
    assert [slide.kind for slide in shown["slides"]] == ["moves", "seats", "places"]
    assert [(row.place, row.entry) for row in shown["slides"][-1].columns[0]] == [(5, entries[4])]
    assert [value for _label, value in shown["figures"]] == ["4 / 5", "1,250", "500"]
    assert shown["prizes"] == [(1, 200), (2, 150), (3, 100), (4, 50)]
    assert "The final table is drawn" in page(client, "projector", night.pk)

    for entry in entries[3:0:-1]:
        eliminate(entry, by=None)
    shown = projector_context(night.pk)
    assert shown["podium"] == [(1, [(players[0], 200)]), (2, [(players[1], 150)]), (3, [(players[2], 100)])]
    assert [line.prize for line in shown["slides"][0].columns[0]] == [200, 150, 100, 50]
    assert "The winners" in page(client, "projector", night.pk)


def test_standings_say_why_a_finalist_stands_above_the_next(client, club):
    night = start_night(3, round_count=1, hands_per_round=1, final_table=2, tie_breaks=["best_round"])
    play_until(night)
    text = page(client, "tournament", night.pk)
    assert text.count("Above the next player: reached the final table") == 1
    assert "Equal totals are settled by: best round" in text


def test_queries_do_not_grow_with_the_field(client, club):
    def queries(players):
        night = start_night(players, round_count=1)
        with CaptureQueriesContext(connection) as captured:
            page(client, "projector", night.pk)
            for name in ("seating_list", "table_slips", "banks"):
                page(client, name, night.pk, 1)
        return len(captured)

    assert queries(4) == queries(20)
