"""The secret key and the database, under threads."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from django.db import IntegrityError, transaction
from django.db.utils import ConnectionHandler

from league.players.models import Club
from league.site import environment
from league.site.secret import secret_key
from tests.running.racing import race


def test_all_who_start_at_once_get_one_secret_key(tmp_path):
    with ThreadPoolExecutor(8) as threads:
        keys = set(threads.map(secret_key.__wrapped__, [tmp_path / "home"] * 8))
    assert keys == {(tmp_path / "home" / "secret_key").read_text()}
    assert len(keys.pop()) >= 50


def test_the_embedded_database_is_durable_and_its_writers_never_find_it_locked(
    tmp_path, monkeypatch, django_db_blocker
):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    config = environment.database(tmp_path)
    # With no patience of SQLite's own, only our lock keeps the writers apart.
    config["OPTIONS"]["init_command"] += "; PRAGMA busy_timeout=0"
    databases = ConnectionHandler({"default": config})

    def run(sql):
        return databases["default"].cursor().execute(sql).fetchone()

    def count(in_transaction):
        for _ in range(10):
            if in_transaction:
                run("BEGIN IMMEDIATE")
            run("UPDATE tally SET n = n + 1")
            databases["default"].commit()

    with django_db_blocker.unblock():
        assert (run("PRAGMA journal_mode"), run("PRAGMA synchronous")) == (("wal",), (2,))
        run("CREATE TABLE tally AS SELECT 0 AS n")
        with ThreadPoolExecutor(6) as threads:
            list(threads.map(count, [True, False] * 3))
        assert run("SELECT n FROM tally") == (60,)
        databases.close_all()


def test_racing_writers_lose_nothing_and_a_failed_one_holds_up_nobody(transactional_db):
    Club.objects.create(pk=1, name="")

    def append():
        with suppress(IntegrityError), transaction.atomic():
            Club.objects.create(pk=2)
        for _ in range(5):
            with transaction.atomic():
                club = Club.objects.select_for_update().get()
                Club.objects.update(name=club.name + "x")

    race(*[append] * 6)
    assert Club.objects.get().name == "x" * 30
