"""A backup that is found on a memory stick signs nobody in, and the club's own cards outlast a restore."""

import gzip
import json
import re
import shutil
from pathlib import Path

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse

from league.backups import archive, credentials, listing, scheduled
from league.backups.create import make_backup
from league.players.models import Player, RestoredSecret, new_link_token
from league.players.one_time_links import setup_token
from league.players.restored_secrets import DigitsHasher, calendar_key, card_with_digits
from league.players.sign_in import link_owner, login_for, revoke_link, sign_in_path
from league.players.sign_in_codes import card_code, issue_desk_code
from tests.nights import make_players
from tests.tournaments.api.callers import Caller
from tournaments.api.tokens import use_token

KEPT = Path(__file__).with_name("kept") / "club-0.1.0"


@pytest.fixture(autouse=True)
def own_folder(settings, tmp_path):
    settings.TRIKON_HOME = tmp_path


def text_of(path):
    return gzip.decompress(path.read_bytes()).decode()


def restore_cards(tmp_path):
    """What a backup and a restore do to the cards, on the test's own database."""
    hashes = []
    with make_backup(tmp_path / "club").path.open("rb") as file:
        list(credentials.with_new_links(archive.read(file)[1], hashes))
    RestoredSecret.objects.bulk_create(hashes, ignore_conflicts=True)
    for player in Player.objects.all():
        Player.objects.filter(pk=player.pk).update(link_token=new_link_token())


def card_of(player):
    player.refresh_from_db()
    return sign_in_path(player), card_code(player)


def works(card):
    by_link, by_digits = Client(), Client()
    by_link.post(card[0])
    by_digits.post("/sign-in/", {"code": card[1]})
    (signed_in,) = {"_auth_user_id" in phone.session for phone in (by_link, by_digits)}
    return signed_in


def test_nothing_in_a_backup_signs_anyone_in(client, organiser, settings, tmp_path):
    (player,) = make_players(1)
    phone, program = Client(), Caller(organiser)
    phone.post(sign_in_path(player))
    client.force_login(organiser)
    client.post("/admin/roster/import/", {"text": "Only Previewed"})
    program.post("players/", {"name": "Newcomer"})
    secrets = [
        *(settings.SECRET_KEY, setup_token(), "correct horse", program.secret),
        *(player.link_token, card_code(player)[4:], issue_desk_code(player, by=organiser).digits),
        calendar_key(login_for(player).pk).partition(":")[2],
        *(value for session in Session.objects.values_list("pk", "session_data") for value in session),
    ]
    text = text_of(make_backup(tmp_path / "club").path)
    assert [secret for secret in secrets if secret in text] == []
    words = set(re.findall(r"\w{32,}", text))
    assert words and not [word for word in words if link_owner(word) or use_token(word)]
    card = next(line for line in map(json.loads, text.splitlines()) if "digits_hash" in line)
    assert card["digits_hash"].startswith("scrypt$16384$")


def test_a_slow_hash_is_made_once_for_each_card(club, tmp_path, monkeypatch):
    hashed = []
    monkeypatch.setattr(
        DigitsHasher, "encode", lambda _hasher, digits, _salt: hashed.append(digits) or "slow"
    )
    players = make_players(3)
    make_backup(tmp_path / "club")
    with (tmp_path / "trikon.card-hashes").open("a") as file:
        file.write('\n{"cut short')
    revoke_link(players[0], by=None)
    for _day in range(2):
        assert text_of(make_backup(tmp_path / "club").path).count('"slow"') == 3
    assert hashed[3:] == [card_code(players[0])[4:]]


def test_the_backup_before_an_upgrade_leaves_many_slow_hashes_for_after_the_start(club, monkeypatch):
    def cards():
        lines = map(json.loads, text_of(path).splitlines())
        return {line["player_id"]: line["digits_hash"] for line in lines if "digits_hash" in line}

    monkeypatch.setattr("league.backups.credentials.MAX_QUICK_HASHES", 1)
    player, revoked = make_players(2)
    path = scheduled.save_backup(listing.Occasion.UPGRADE).path
    scheduled.complete_backups(in_play=lambda: True)
    assert cards() == {player.pk: "", revoked.pk: ""}
    assert player.link_token not in text_of(path)

    revoke_link(revoked, by=None)
    scheduled.complete_backups(in_play=lambda: False)
    assert DigitsHasher().verify(card_code(player)[4:], cards()[player.pk])
    assert cards()[revoked.pk] == ""
    assert list(listing.folder().iterdir()) == [path]

    RestoredSecret.objects.create(kind=RestoredSecret.Kind.CARD, player=revoked, digest="old")
    assert card_with_digits(revoked.pk, card_code(revoked)[4:]) is None


def test_after_a_restore_reprinting_makes_a_new_card_and_says_so_and_revoking_stops_all(
    client, organiser, tmp_path
):
    player, other = make_players(2)
    client.force_login(organiser)
    page, cards = reverse("admin:players_player_card", args=[player.pk]), [card_of(player)]
    others = card_of(other)
    assert "is a new one" not in client.get(page).text
    for _restore in range(2):
        restore_cards(tmp_path)
        cards.append(card_of(player))
    shown = client.get(page).text
    assert "is a new one" in shown and [link in shown for link, _digits in cards] == [False, False, True]
    assert all(map(works, cards))
    assert not works(("/in/0/", cards[0][1][:4] + others[1][4:]))

    revoke_link(player, by=organiser)
    assert not any(map(works, cards))
    assert works(others) and "is a new one" not in client.get(page).text


def test_the_desk_names_older_backups_and_takes_the_links_out_of_them(client, organiser):
    held = json.loads((KEPT / "expected.json").read_text(encoding="utf-8"))["held"]
    client.force_login(organiser)
    fresh = scheduled.back_up_now(by=None)
    assert "hold sign-in links" not in client.get("/admin/").text
    old, own = listing.folder() / "2026-01-01-000000-daily.trikon", listing.folder() / "mine.bak"
    shutil.copy(KEPT / "club.trikon", old)
    own.write_bytes(old.read_bytes()[:-1])
    desk, download = client.get("/admin/").text, reverse("backups:download", args=[old.name])
    assert [path.name in desk for path in (old, own, fresh)] == [True, True, False]
    assert client.get(download).status_code == 302

    assert "delete them: mine.bak" in client.post(reverse("backups:remove_secrets"), follow=True).text
    own.unlink()
    assert "hold sign-in links" not in client.get("/admin/").text
    text = gzip.decompress(client.get(download).getvalue()).decode()
    secrets = [held["secret_key"], held["sessions"][0][1], held["cards"][0][1].split("/")[2]]
    assert [secret in text_of(KEPT / "club.trikon") for secret in secrets] == [True] * 3
    assert [secret in text for secret in secrets] == [False] * 3
    assert text.count('"digits_hash": ') >= len(held["cards"]) and "Анна Образцова" in text
