"""Pages say what is so after the organiser or a player has changed the night's course."""

from datetime import timedelta
from random import Random

import pytest
from bs4 import BeautifulSoup
from django.urls import reverse

from league.ledger.accounts import club_balance
from league.live.feeds import FEEDS
from league.live.tokens import StreamToken
from league.membership.joining import give_welcome_chips
from league.players.models import Club
from league.players.sign_in import login_for
from league.refusals import Refused
from tests.harness.frames import data_in
from tests.nights import (
    PLAYER_LOSES,
    deal_next,
    make_night,
    make_players,
    play,
    start_night,
    table_of,
    unclosed_tables,
)
from tournaments.events.entries import enter, withdraw
from tournaments.events.models import Tournament
from tournaments.events.organiser_actions import add_time, end_round_after_this_hand
from tournaments.lobby.views.projector import projector_context
from tournaments.payouts.holds import hold, release
from tournaments.payouts.settlement import pay
from tournaments.rehearsal.bots import play_hand
from tournaments.tables.models import Participant


def pages_with_a_clock(client, night):
    return [
        client.get(address).text
        for address in (
            reverse("admin:events_tournament_night", args=[night.pk]),
            reverse("lobby:tournament", args=[night.pk]),
            reverse("lobby:projector", args=[night.pk]),
        )
    ]


def clock_at_the_table(client, night):
    table = data_in(client.get(reverse("lobby:table", args=[table_of(night).pk])).text)["table"]
    return "last hand" if table["is_last"] else table["round_ends"] and "counts down"


def test_every_round_clock_gives_way_to_last_hand_until_time_is_added(client, organiser, clock):
    client.force_login(organiser)
    night = start_night(2, PLAYER_LOSES, round_minutes=20, round_count=1)
    ends_at = night.round_ends_at
    end_round_after_this_hand(night, by=organiser)
    for page in pages_with_a_clock(client, night):
        assert "Last hand" in page and "Round ends in" not in page
    assert clock_at_the_table(client, night) == "last hand"
    with pytest.raises(Refused, match="already ends"):
        end_round_after_this_hand(night, by=organiser)

    add_time(night, 5, by=organiser)
    for page in pages_with_a_clock(client, night):
        assert "Last hand" not in page and "Round ends in" in page
    assert clock_at_the_table(client, night) == "counts down"
    play(table_of(night), "bet 10", "stand")
    deal_next(night)
    table = table_of(night)
    assert (table.hands_dealt, table.hands_planned, table.ends_at) == (2, 12, ends_at + timedelta(minutes=5))


def test_a_round_with_no_clock_can_be_let_go_on_at_the_tables_that_still_play(client, organiser):
    client.force_login(organiser)
    night = start_night(4, PLAYER_LOSES, table_size=2, round_count=1)
    first, second = unclosed_tables(night)
    end_round_after_this_hand(night, by=organiser)
    play(first, "bet 10", "stand")
    deal_next(night)
    assert "taken back" in client.get(reverse("admin:events_tournament_add_time", args=[night.pk])).text
    add_time(night, 5, by=organiser)
    play(second, "bet 10", "stand")
    deal_next(night)
    assert [(table.pk, table.hands_dealt) for table in unclosed_tables(night)] == [(second.pk, 2)]


def test_time_is_not_added_when_no_table_has_a_hand_left_to_use_it(organiser):
    night = start_night(2, PLAYER_LOSES, round_minutes=20, hands_per_round=1)
    with pytest.raises(Refused, match="last hand"):
        add_time(night, 5, by=organiser)


def test_a_player_who_left_and_entered_again_is_shown_in_no_chair(client, organiser):
    night = start_night(3, "Kh Td 9c 8s 9d")
    leaver = night.entries.first()
    withdraw(leaver, by=organiser)
    play_hand(table_of(night), Random(1))
    deal_next(night)
    enter(night, leaver.player, by=organiser)
    deal_next(night)
    seats = next(slide for slide in projector_context(night.pk)["slides"] if slide.kind == "seats")
    assert {place.player for place in seats.columns[0]} == {
        entry.player for entry in night.entries.exclude(pk=leaver.pk)
    }
    for sheet in ("seating_list", "table_slips"):
        assert leaver.player.name not in client.get(reverse(f"lobby:{sheet}", args=[night.pk, 1])).text


def test_only_the_player_who_is_withdrawn_during_a_hand_is_told_at_the_table(client, organiser):
    night = start_night(3, "Kh Td 9c 8s 9d")
    leaver, address = night.entries.first(), reverse("lobby:table", args=[table_of(night).pk])

    def is_told(entry):
        client.force_login(login_for(entry.player))
        assert 'data-live-key="withdrawn' in client.get(address).text
        viewer = StreamToken("withdrawn", entry.player_id, entry.player_id, "en", "", False, "").viewer
        return "You have been withdrawn" in FEEDS["withdrawn"].render(entry.player_id, [viewer])[viewer].html

    withdraw(leaver, by=organiser)
    assert [entry for entry in night.entries.all() if is_told(entry)] == [leaver]
    play_hand(table_of(night), Random(1))
    deal_next(night)
    assert is_told(leaver)
    enter(night, leaver.player, by=organiser)
    assert not is_told(leaver)


def test_the_control_room_does_not_say_that_play_goes_on_while_everyone_is_away(client, organiser):
    client.force_login(organiser)
    night = start_night(2, PLAYER_LOSES)
    play(table_of(night), "bet 10", "stand")
    Participant.objects.update(away=True)
    deal_next(night)
    page = client.get(reverse("admin:events_tournament_night", args=[night.pk])).text
    assert "Play is waiting for the players" in page
    assert "Play goes on by itself" not in page


def test_the_control_room_of_a_finished_night_counts_all_who_played(client, organiser):
    client.force_login(organiser)
    night = start_night(2, PLAYER_LOSES, round_count=1, hands_per_round=1)
    withdraw(night.entries.first(), by=organiser)
    play(table_of(night), "bet 10", "stand")
    deal_next(night)
    page = client.get(reverse("admin:events_tournament_night", args=[night.pk])).text
    assert 'Players <span class="badge">2</span>' in page


def test_a_slip_on_end_the_round_is_taken_back_with_no_time_added(client, organiser, clock):
    client.force_login(organiser)
    night = start_night(2, PLAYER_LOSES, round_minutes=20, round_count=1)
    ends_at, address = night.round_ends_at, reverse("admin:events_tournament_add_time", args=[night.pk])
    end_round_after_this_hand(night, by=organiser)
    shown = client.get(address).context["form"]["minutes"].value()
    client.post(address, {"confirmed": "yes", "minutes": shown})
    night.refresh_from_db()
    assert (night.round_ends_at, table_of(night).ends_at, table_of(night).ending) == (ends_at, ends_at, False)
    with pytest.raises(Refused, match="from 1"):
        add_time(night, 0, by=organiser)


def test_a_bye_is_told_to_its_player_and_leaves_the_projector_with_them(client, organiser):
    night = start_night(3, table_size=2)
    bye = night.entries.get(round_entries__round__number=1, round_entries__table=None)
    for entry in night.entries.all():
        client.force_login(login_for(entry.player))
        assert ("You have a bye this round." in client.get("/").text) == (entry == bye)
    withdraw(bye, by=organiser)
    seats = next(slide for slide in projector_context(night.pk)["slides"] if slide.kind == "seats")
    assert [place.table for place in seats.columns[0]] == [1, 1]


def test_enter_takes_only_the_buy_in_that_stood_beside_it(client, club):
    Club.objects.update(welcome_chips=5000)
    night, (player,) = make_night(0, buy_in=1000), make_players(1)
    give_welcome_chips([player.pk], by=None)
    client.force_login(login_for(player))

    def button(page):
        found = BeautifulSoup(page.text, "html.parser").select_one("button[formaction$='/enter/']")
        return found["formaction"], {found["name"]: found["value"]}

    stale = button(client.get("/"))
    Tournament.objects.update(buy_in=2000)
    asked = client.post(*stale, follow=True)
    assert "The buy-in has changed" in asked.text
    assert (night.entries.count(), club_balance(player.pk)) == (0, 5000)
    client.post(*button(asked))
    assert (night.entries.count(), club_balance(player.pk)) == (1, 3000)


def test_only_a_prize_that_is_still_due_is_shown_as_held(client, treasurer):
    client.force_login(treasurer)
    night = start_night(2, PLAYER_LOSES, round_count=1, hands_per_round=1, added_chips=100)
    play(table_of(night), "bet 10", "stand")
    deal_next(night)
    address = reverse("payouts:payout", args=[night.pk])
    holds = hold(night, night.entries.all(), "Dispute 1")
    export = reverse("payouts:payout_export", args=[night.pk, "csv"])
    assert [client.get(page).text.count("Dispute 1") for page in (address, export)] == [1, 1]
    release(holds)
    pay(night, by=treasurer)
    hold(night, night.entries.all(), "Dispute 2")
    assert "Dispute 2" not in client.get(address).text + client.get(export).text


@pytest.mark.parametrize("real_cards", [True, False])
def test_withdrawing_one_who_has_played_says_that_the_buy_in_stays(client, organiser, real_cards):
    client.force_login(organiser)
    night = start_night(2, real_cards=real_cards)
    Tournament.objects.update(buy_in=100)
    address = reverse("admin:events_tournament_withdraw", args=[night.pk, night.entries.first().pk])
    assert "buy-in is not refunded" in client.get(address).text
