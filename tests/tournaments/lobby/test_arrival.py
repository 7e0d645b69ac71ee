"""Who is taken to their table on an open stream, and which device then holds the seat."""

import json
import re
from datetime import timedelta
from html import unescape

import pytest
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from league.live import tokens
from league.live.next_page import find_turns, waiter_for
from league.players.sign_in import login_for
from tests.nights import make_night, make_players, start_night
from tournaments.events.advancing import advance
from tournaments.events.models import Tournament
from tournaments.tables.models import Participant, Seat


@pytest.fixture
def night(club):
    return make_night(4, starts_at=timezone.now() + timedelta(hours=1))


def browser_of(player):
    browser = Client()
    browser.force_login(login_for(player))
    return browser


def waiter_of(browser, night, outside=False):
    shell = browser.get(reverse("lobby:table_shell", args=[night.pk])).text
    ahead = {tokens.read(unescape(signed)) for signed in re.findall(r'data-live="([^"]+)"', shell)}
    return waiter_for(ahead, browser.session.session_key, outside=outside)


def start(night):
    Tournament.objects.update(starts_at=timezone.now(), wake_at=timezone.now())
    advance(night.pk)


def test_one_of_a_players_waiting_devices_gets_the_seat_and_both_get_their_own_table(night):
    player = night.entries.first().player
    waiters = [waiter_of(browser_of(player), night, outside) for outside in (True, False)]
    assert find_turns(waiters) == {}
    start(night)
    turns = find_turns(waiters)
    seat = Seat.objects.get(participant__player=player)
    for waiter in waiters:
        told = json.loads(turns[waiter].event.partition(b"data: ")[2])
        assert told["url"] == f"/tables/{seat.table_id}/"
        assert tokens.read(told["token"]) == waiter.token._replace(topic_id=seat.table_id)
    assert (seat.participant.holder, seat.participant.outside) == (waiters[0].token.device, True)
    assert find_turns(waiters[1:])
    holders = Participant.objects.exclude(holder="").values_list("holder", flat=True)
    assert list(holders) == [waiters[0].token.device]


def test_no_seat_is_claimed_after_a_sign_out_with_another_cookie_or_after_a_missed_turn(night):
    players = [entry.player for entry in night.entries.all()]
    browsers = [browser_of(player) for player in players]
    signed_out, borrowed, late, _other = (waiter_of(browser, night) for browser in browsers)
    browsers[0].logout()
    start(night)
    Participant.objects.filter(player=players[2]).update(timeouts=1)
    assert (
        find_turns([signed_out, borrowed._replace(session_key=browsers[3].session.session_key), late]) == {}
    )
    assert not Participant.objects.exclude(holder="").exists()


def test_a_seat_in_another_tournament_is_left_to_its_own_page(night):
    players = [night.entries.first().player, *make_players(1)]
    waiter = waiter_of(browser_of(players[0]), night)
    start_night(players)
    assert Seat.objects.filter(participant__player=players[0]).exists()
    assert find_turns([waiter]) == {}


def test_only_an_entrant_gets_the_shell(night):
    address = reverse("lobby:table_shell", args=[night.pk])
    assert [one.get(address).status_code for one in (Client(), browser_of(*make_players(1)))] == [404, 404]
