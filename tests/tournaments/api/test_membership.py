from django.contrib import auth
from django.test import Client

from league.ledger.accounts import club_balance
from league.ledger.opening_balances import give_opening_chips
from league.players.sign_in import sign_in_path
from tests.nights import make_night, make_players, start_night
from tests.tournaments.api.callers import Caller


def signs_in(link):
    phone = Client()
    phone.post(link)
    return auth.SESSION_KEY in phone.session


def test_retiring_refunds_entries_and_a_return_does_not_revive_the_old_link(organiser):
    (player,) = make_players(1)
    give_opening_chips({player.pk: 500}, by=None)
    api, path, link = Caller(organiser), f"players/{player.pk}/membership/", sign_in_path(player)
    coming = make_night([player], buy_in=100)
    assert signs_in(link)
    api.ok("patch", path, {"retired": True})
    assert (club_balance(player.pk), coming.entries.get().status) == (500, "cancelled")
    api.ok("patch", path, {"retired": False})
    assert not signs_in(link)


def test_nobody_is_retired_in_play_and_the_rest_of_the_change_is_not_kept(organiser):
    player = start_night(2).entries.first().player
    change = {"retired": True, "nickname": "Gone"}
    assert Caller(organiser).refusal("patch", f"players/{player.pk}/membership/", change) == (409, "in_play")
    player.refresh_from_db()
    assert (player.retired, player.nickname) == (False, "")
