"""SQLite's limit on pages gives the very error that a full disk does."""

import errno
import os

import httpx
import pytest
from django.db import OperationalError, connection
from django.test import Client
from django.urls import reverse

from league.backups import listing, scheduled
from league.database import database_error_message
from league.ledger.verify import verify
from league.players.models import Club, Player
from league.players.sign_in import login_for
from league.refusals import Refused
from tests.harness.processes import wait_until
from tests.nights import start_night, table_of, to_act
from tournaments.api.tokens import make_token
from tournaments.tables.models import Move


def run_out_of_room():
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("DO $$ BEGIN RAISE disk_full; END $$")
        cursor.execute("PRAGMA max_page_count = 1")
        try:
            cursor.execute("CREATE TABLE ballast AS SELECT zeroblob(100000000)")
        finally:
            cursor.execute("PRAGMA max_page_count = 1000000000")


def test_a_move_that_meets_a_full_disk_gets_a_sentence_and_counts_once_when_sent_again(
    transactional_db, club, monkeypatch
):
    table = table_of(start_night(2))
    phone = Client(raise_request_exception=False)
    phone.force_login(login_for(Player.objects.get(pk=to_act(table))))
    tap = (
        reverse("tables:move", args=[table.pk]),
        {"move": "bet", "amount": 20, "version": table.version, "key": "k"},
    )
    with monkeypatch.context() as patch:
        # By now the move's row is written, and the table's is not.
        patch.setattr("tournaments.tables.turns.store", lambda *args, **kwargs: run_out_of_room())
        answer = phone.post(*tap)
        assert (answer.status_code, answer.json()["code"]) == (503, "disk_full")
        assert "disk is full; nothing is lost" in phone.post(*tap, headers={"accept": "text/html"}).text
    assert not Move.objects.exists()
    assert phone.post(*tap).status_code == 200
    assert (Move.objects.count(), verify().problems) == (1, [])


def test_a_command_names_the_full_disk(transactional_db):
    with pytest.raises(OperationalError) as failure:
        run_out_of_room()
    assert "is full; nothing is lost" in database_error_message(failure.value)


def test_a_backup_with_no_room_leaves_the_older_ones(clock, settings, tmp_path, monkeypatch):
    def no_room(handle):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    settings.TRIKON_HOME, settings.TRIKON_KEEP_BACKUPS = tmp_path, 1
    older = scheduled.back_up_now(by=None)
    clock.shift(60)
    monkeypatch.setattr(os, "fsync", no_room)
    with pytest.raises(Refused, match="is full"):
        scheduled.back_up_now(by=None)
    assert list(listing.folder().iterdir()) == [older]


def night_that_takes_no_move():
    """Heartbeats are still written, as on a disk that has room for nothing new."""
    Club.objects.create(pk=1, name="Sample club")
    table = table_of(start_night(2, turn_seconds=3600))
    with connection.cursor() as cursor:
        overflow = "SELECT abs(-9223372036854775808)"
        cursor.execute(f"CREATE TRIGGER no_room BEFORE INSERT ON tables_move BEGIN {overflow}; END")
    token = make_token(login_for(Player.objects.get(pk=to_act(table))), "Sample", by=None)[1]
    return f"/api/v1/tables/{table.pk}/", token


def test_a_move_that_cannot_be_stored_stops_the_clocks_though_the_heartbeat_goes_on(running_site):
    site = running_site.wait_until_healthy()
    path, token = site.call(night_that_takes_no_move)
    outages = site.output.count("Play stood still")
    answer = httpx.post(
        f"{site.local_url}{path}moves/",
        json={"move": "bet", "amount": 20, "version": site.get(path).json()["version"]},
        headers={"Authorization": f"Bearer {token}", "Idempotency-Key": "k"},
        timeout=60,
        trust_env=False,
    )
    assert answer.status_code == 503
    wait_until(lambda: site.output.count("Play stood still") > outages, "the clocks to get time back", 30)
