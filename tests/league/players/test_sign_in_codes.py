from datetime import timedelta

import pytest
from django.test import Client

from league.audit.models import AuditEntry
from league.players.members import change_player
from league.players.sign_in import revoke_link, sign_in_path
from league.players.sign_in_codes import card_code, group_digits, issue_desk_code
from league.refusals import Forbidden
from tests.harness.racing import race
from tests.nights import make_players

TOLD = "moved you to another device"


@pytest.fixture
def player(club):
    return make_players(1)[0]


def phone():
    client = Client()
    client.get("/sign-in/")
    return client


def signs_in(code, client=None):
    return (client or phone()).post("/sign-in/", {"code": code}).status_code == 302


def mistyped(code):
    return code[:-1] + str((int(code[-1]) + 1) % 10)


@pytest.mark.parametrize("members_only", [False, True])
def test_a_desk_code_moves_a_player_once_and_the_old_device_is_told(organiser, club, player, members_only):
    club.members_only = members_only
    club.save()
    old, new = phone(), phone()
    old.post(sign_in_path(player))
    code = issue_desk_code(player, by=organiser).digits
    assert old.get("/").context["user"].player == player
    assert signs_in(group_digits(code), new)
    assert new.get("/").context["user"].player == player
    assert not signs_in(code)
    for _page in range(2):
        page = old.get("/", follow=True)
        assert TOLD in page.text
        assert not page.context["user"].is_authenticated
    act = AuditEntry.objects.get(act="Moved a player to another device")
    assert (act.actor_id, act.subject_id) == (organiser.pk, player.pk)
    assert signs_in(card_code(player), old)
    old.post("/sign-out/")
    assert TOLD not in old.get("/", follow=True).text


def test_a_desk_code_ends_with_time_a_newer_code_or_five_wrong_tries(clock, player, referee):
    with pytest.raises(Forbidden):
        issue_desk_code(player, by=referee)
    earlier, later = (issue_desk_code(player, by=None).digits for _ in range(2))
    assert not signs_in(earlier)
    clock.shift(timedelta(minutes=5))
    assert not signs_in(later)
    for wrong_tries, works in [(4, True), (5, False)]:
        code = issue_desk_code(player, by=None).digits
        assert not any(signs_in(mistyped(code)) for _ in range(wrong_tries))
        assert signs_in(code) == works


@pytest.mark.django_db(transaction=True)
def test_a_desk_code_typed_on_three_devices_at_once_signs_one_in(player):
    code = issue_desk_code(player, by=None).digits
    assert sorted(race(*[lambda: signs_in(code)] * 3)) == [False, False, True]


def test_the_printed_code_works_at_any_address_until_the_card_is_revoked(client, organiser, player):
    client.force_login(organiser)
    code = group_digits(card_code(player))
    assert code in client.get("/admin/players/player/cards/", headers={"host": "localhost"}).text
    assert signs_in(code, Client(headers={"host": "127.0.0.1"}))
    waiting = issue_desk_code(player, by=None).digits
    revoke_link(player, by=organiser)
    assert not signs_in(code)
    assert not signs_in(waiting)
    change_player(player, by=None, retired=True)
    assert not signs_in(card_code(player))


def test_guessing_stops_the_guesser_and_not_the_room(clock):
    aimed_at, neighbour = make_players(2)
    guesser = phone()
    assert not any(signs_in(mistyped(card_code(aimed_at)), guesser) for _ in range(10))
    assert "Too many wrong codes" in guesser.post("/sign-in/", {"code": card_code(neighbour)}).text
    assert not signs_in(card_code(aimed_at))
    assert signs_in(card_code(neighbour))
    assert signs_in(issue_desk_code(aimed_at, by=None).digits)
    clock.shift(timedelta(minutes=10))
    assert signs_in(card_code(aimed_at), guesser)


@pytest.mark.parametrize("typed", ["", "abc", "²" * 8, "9" * 24, "0" * 16, "1" * 100_000, "\0"], ids=len)
def test_nonsense_gets_a_sentence(player, typed):
    assert "field-error" in phone().post("/sign-in/", {"code": typed}).text
