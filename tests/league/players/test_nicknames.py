import lzma
import sqlite3
from contextlib import closing
from importlib import import_module

import pytest
from django.urls import reverse

from league.players.club import change_club, current_club
from league.players.labels import FIELDS, relabel, set_keys
from league.players.members import add_player, change_player
from league.players.models import JoinRequest, Player
from league.refusals import Refused
from tests.harness.selection import short_or_long
from tests.league.backups.test_kept import KEPT, expected, succeed
from tests.league.players.old_models import apps_of_early_migrations
from tests.tournaments.api.callers import Caller

CONTACTS = ["ann@example.org", "Owl (ann@example.org)", "+7 900 555-01-01", "8(900)5550101", "555-01-01"]
REFUSAL = "cannot hold an e-mail address or a phone number"


@pytest.mark.parametrize("nickname", CONTACTS)
def test_a_nickname_is_never_an_address_or_a_phone(client, organiser, nickname):
    change_club(open_to_requests=True, by=None)
    ann = add_player("Ann", by=None)
    with pytest.raises(Refused, match=REFUSAL):
        change_player(ann, nickname=nickname, by=None)
    typed = {"name": "Ben", "nickname": nickname}
    assert REFUSAL in client.post("/join/", typed).text
    client.force_login(organiser)
    assert REFUSAL in client.post(reverse("admin:players_player_add"), typed).text
    assert Caller(organiser).refusal("post", "players/", typed)[1] == "invalid"
    assert (Player.objects.count(), JoinRequest.objects.count()) == (1, 0)


@pytest.mark.parametrize("nickname", ["@owl", "Ann1985", "007", "M@x", "1985-2026", "L@dy.A"])
def test_a_nickname_may_have_digits_and_an_at_sign(club, nickname):
    assert add_player("Ann", nickname=nickname, by=None).nickname == nickname


def stored(name, nickname, **contacts):
    player = add_player(name, by=None, **contacts)
    player.nickname = nickname
    set_keys(player)
    player.save()
    relabel(current_club())


def test_stored_nicknames_are_mended_and_every_contact_is_kept(client, organiser):
    change_club(nicknames_only=True, by=None)
    stored("Ann", "ann@example.org")
    stored("Ann", "8 900 555 01 01", phone="+7 900 555-01-01")
    stored("Ben", "Owl")
    stored("Cy", "Owl (cy@example.org)", email="work@example.org")
    JoinRequest.objects.create(name="Di", nickname="di@example.org", email="d@example.org", note="x" * 300)

    import_module("league.players.migrations.0004_nicknames_without_contacts").mend_nicknames(
        apps_of_early_migrations(), None
    )

    players = Player.objects.order_by("pk")
    assert [(p.full_label, p.label, p.nickname, p.email, p.phone) for p in players] == [
        ("Ann #1", f"Player #{players[0].pk}", "", "ann@example.org", ""),
        ("Ann #2", f"Player #{players[1].pk}", "", "", "+7 900 555-01-01"),
        ("Ben", "Owl #1", "Owl", "", ""),
        ("Cy", "Owl #2", "Owl", "work@example.org", ""),
    ]
    assert not Player.objects.search("example").exists()
    labelled = list(players.values_list(*FIELDS))
    relabel(current_club())
    assert list(players.values_list(*FIELDS)) == labelled
    asked = JoinRequest.objects.get()
    assert (asked.nickname, asked.email, asked.note) == ("", "d@example.org", "x" * 300 + " di@example.org")
    client.force_login(organiser)
    assert "cy@example.org" in client.get(reverse("admin:players_player_change", args=[players[3].pk])).text


def first_member():
    player = Player.objects.order_by("pk").first()
    return [player.nickname, player.email, *player.former_names.values_list("email", flat=True)]


def test_an_old_database_and_its_backup_are_mended_when_they_are_opened(new_site):
    site = new_site(migrated=False)
    site.home.mkdir()
    database = site.home / "trikon.sqlite3"
    database.write_bytes(lzma.decompress((KEPT / "club-0.1.0" / "trikon.sqlite3.xz").read_bytes()))
    (site.home / "secret_key").write_text(expected("club-0.1.0")["held"]["secret_key"])
    with closing(sqlite3.connect(database)) as old, old:
        old.execute("UPDATE players_player SET nickname = 'a@example.org', email = 'b@example.org'")
    succeed(site, "verify")
    assert site.call(first_member) == ["", "b@example.org", "a@example.org"]
    # A restore runs the same migration, and test_kept.py sees it mend a nickname.
    if short_or_long(False, True):
        again = new_site(migrated=False)
        succeed(again, "restore", next(site.home.glob("backups/*-upgrade.trikon")))
        assert again.call(first_member) == site.call(first_member)
