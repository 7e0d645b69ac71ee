"""Nothing that a member or a visitor can repeat makes the database grow for ever."""

import pytest
from django.contrib.sessions.models import Session
from django.test import Client

from league.audit.models import AuditEntry
from league.ledger.accounts import issuer, member_account
from league.ledger.models import Reason
from league.ledger.posting import Leg, post
from league.players.models import Receipt
from league.players.sign_in import login_for
from league.refusals import Refused
from league.site.celery import app
from league.site.sessions import prune_sessions
from tests.nights import make_night, make_players, table_of
from tests.tournaments.api.callers import Caller
from tests.tournaments.disputes.cases import TwoTables
from tests.tournaments.events.test_real_cards import logins, night_of, send
from tournaments.api import operations
from tournaments.api.models import Token
from tournaments.api.tokens import make_token, revoke_token, use_token
from tournaments.disputes.opening import withdraw_dispute
from tournaments.disputes.permissions import look_at_cards
from tournaments.events.entries import enter, withdraw
from tournaments.events.real_cards import latest_result_id


def test_a_player_withdraws_at_most_five_disputes(club, client):
    case = TwoTables()
    for _time in range(5):
        dispute = case.dispute()
        withdraw_dispute(dispute, by=None)
    player = dispute.entry.player
    assert Caller(player).refusal("post", "disputes/", {"entry": dispute.entry_id}) == (409, "too_many")
    client.force_login(login_for(player))
    assert "withdrawn 5 disputes" in client.post(f"/tournaments/{case.night.pk}/dispute/", follow=True).text
    assert case.night.disputes.count() == 5


def test_after_five_refunds_only_the_desk_enters_a_player_again(organiser, client):
    night, [player] = make_night(0, buy_in=10, self_entry=True), make_players(1)
    post("sample", "Sample", [Leg(issuer().pk, member_account(player.pk).pk, 10, Reason.ISSUE)])
    login = login_for(player)
    for _time in range(5):
        withdraw(enter(night, player, by=login), by=login)
    asked = {"tournament": night.pk, "player": player.pk}
    assert Caller(player).refusal("post", "entries/", asked) == (409, "too_many")
    client.force_login(login)
    assert "Ask at the desk" in client.post(f"/tournaments/{night.pk}/enter/", follow=True).text
    assert withdraw(enter(night, player, by=organiser), by=login).payments.count() == 12


def test_players_propose_at_most_ten_results_and_a_scorer_still_can(referee):
    table = table_of(night_of(2))

    def propose(chips, by):
        return send(table, chips, 200 - chips, by=by, replaces=latest_result_id(table))

    for chips in range(10):
        propose(chips, logins(table)[0])
    with pytest.raises(Refused, match="sent 10 results"):
        propose(50, logins(table)[0])
    assert propose(50, referee).counts


def test_looks_at_one_disputed_hand_are_in_the_trail_twenty_times(referee):
    dispute = TwoTables().dispute()
    for _time in range(22):
        look_at_cards(dispute, by=referee)
    assert AuditEntry.objects.filter(actor_id=referee.pk).count() == 20


def test_old_revoked_tokens_are_deleted_and_working_ones_never(club):
    login = login_for(make_players(1)[0])
    _token, secret = make_token(login, "Kept", by=login)
    for _time in range(30):
        revoke_token(make_token(login, "Passing", by=login)[0], by=login)
    assert (Token.objects.count(), bool(use_token(secret))) == (22, True)


def test_a_member_holds_only_so_many_idempotency_keys(clock, monkeypatch):
    monkeypatch.setattr(operations, "MAX_KEYS", 2)
    night, [player] = make_night(0, self_entry=True), make_players(1)
    caller, asked = Caller(player), {"tournament": night.pk, "player": player.pk}
    assert [caller.send("post", "entries/", asked).status_code for _time in range(3)] == [201, 201, 409]
    clock.shift(49 * 3600)
    assert (caller.send("post", "entries/", asked).status_code, Receipt.objects.count()) == (201, 1)


def test_a_login_keeps_its_twenty_latest_devices(clock):
    restless, settled = map(login_for, make_players(2))
    phones = [Client() for _phone in range(46)]
    for phone, login in zip(phones, [settled, *[restless] * 45], strict=True):
        phone.force_login(login)
        clock.shift(1)
    prune_sessions()
    kept = {phone.cookies["sessionid"].value for phone in (phones[0], *phones[-20:])}
    assert set(Session.objects.values_list("pk", flat=True)) == kept
    app.loader.import_default_modules()
    assert "league.site.tasks.prune_sessions" in app.conf.beat_schedule.keys() & app.tasks.keys()
