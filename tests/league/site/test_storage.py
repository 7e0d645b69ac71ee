"""The secret key and the database: under threads, after a stop, and when they are not as they were left."""

import json
import logging
import os
import shutil
import signal
import sqlite3
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import httpx
import psycopg
import pytest
from django.db import IntegrityError, transaction
from django.db.utils import ConnectionHandler

from league.backups import archive, create, listing, scheduled
from league.players.models import Club
from league.players.setup import set_up_club
from league.site import environment
from league.site.logs import PrivateLogFile
from league.site.secret_key import secret_key
from tests.harness.processes import wait_until
from tests.harness.racing import race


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
        assert (run("PRAGMA fullfsync"), run("PRAGMA secure_delete")) == ((1,), (1,))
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


LATER = "INSERT INTO django_migrations (app, name, applied) VALUES ('players', '0900_later', '2040-01-01')"


def refusal(result):
    assert result.returncode == 1, result.stderr
    (line,) = result.stderr.splitlines()
    return line


def query(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


def open_to_others(folder):
    return [path.name for path in folder.rglob("*") if path.stat().st_mode & 0o077]


def set_up_and_back_up():
    set_up_club("Sample club", username="organiser", password="correct horse")
    return scheduled.save_backup(listing.Occasion.DAILY).path


@pytest.fixture
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGHUP], ids=["ctrl-c", "terminal closed"])
def test_the_files_are_private_and_after_a_stop_the_database_is_whole_in_one(new_site, usual_umask, stop):
    # One folder exists and is empty; the other holds files that anyone may read.
    site = new_site(migrated=stop == signal.SIGHUP, fresh=True)
    site.home.mkdir(exist_ok=True)
    if stop == signal.SIGHUP:
        (site.home / "trikon.log.1").touch()
    for path in (site.home, *site.home.iterdir()):
        path.chmod(0o755)
    link = site.start().output.split("It works once.")[1].split()[0]
    with httpx.Client(trust_env=False, timeout=60) as browser:
        browser.get(link)
        form = {"name": "Latest change", "language": "en", "time_zone": "UTC", "username": "organiser"}
        form |= dict.fromkeys(("password", "password_again"), "correct horse")
        assert browser.post(
            link, data=form, headers={"x-csrftoken": browser.cookies["csrftoken"]}
        ).is_redirect
    assert (site.home / "trikon.sqlite3-wal").exists()
    assert open_to_others(site.home) == []

    site.web.popen.send_signal(stop)
    assert site.web.popen.wait(60) == 0
    alone = shutil.copy(site.home / "trikon.sqlite3", site.folder / "copy.sqlite3")
    assert query(alone, "SELECT name FROM players_club") == [("Latest change",)]


def test_the_log_stays_private_as_it_rotates(tmp_path, usual_umask):
    with closing(PrivateLogFile(tmp_path / "trikon.log", maxBytes=10, backupCount=2, delay=True)) as log:
        for _line in range(4):
            log.emit(logging.makeLogRecord({"msg": "A line of the log"}))
    assert (len(list(tmp_path.iterdir())), open_to_others(tmp_path)) == (3, [])


def test_a_database_that_a_later_release_migrated_is_refused_and_left_alone(new_site):
    site = new_site()
    database = site.home / "trikon.sqlite3"
    query(database, LATER)
    before = database.read_bytes()
    for command in (("serve", "--port", site.port), ("verify",), ("migrate",), ("clearsessions",)):
        assert "A later Trikon has used this database" in refusal(site.command(*command))
    assert database.read_bytes() == before


def test_the_worker_and_beat_refuse_it_too(new_site, postgres_url, redis_server):
    site = new_site(migrated=False, DATABASE_URL=postgres_url, REDIS_URL=redis_server.url)
    with psycopg.connect(postgres_url) as database:
        database.execute("CREATE TABLE django_migrations (id serial, app text, name text, applied date)")
        database.execute(LATER)
    celery = ("-m", "celery", "-A", "league.site")
    serve = ("manage.py", "serve", "--port", str(site.port))
    for process in [site.spawn(*celery, "worker"), site.spawn(*celery, "beat"), site.spawn(*serve)]:
        assert process.popen.wait(120) == 1
        assert "A later Trikon has used this database" in process.output


def test_an_empty_or_damaged_database_points_to_the_backup_and_that_brings_the_club_back(new_site):
    site = new_site()
    database, advice = site.home / "trikon.sqlite3", f'trikon restore "{site.call(set_up_and_back_up)}"'
    (site.home / "backups/2999-01-01-000000-daily.trikon").write_text("Not whole, so not the one to advise.")
    whole, serve = database.read_bytes(), ("serve", "--port", site.port)

    database.write_bytes(b"")
    for command in (serve, ("verify",)):
        line = refusal(site.command(*command))
        assert "empty or missing" in line and line.endswith(advice)

    # No check of the books reads this table.
    database.write_bytes(whole)
    ((page,),) = query(database, "SELECT rootpage FROM sqlite_master WHERE name = 'players_user'")
    damaged = whole[: (page - 1) * 4096] + bytes(4096) + whole[page * 4096 :]
    database.write_bytes(damaged)
    line, verdict = refusal(site.command(*serve)), site.command("verify", "--json")
    assert "is damaged" in line and line.endswith(advice)
    assert (verdict.returncode, json.loads(verdict.stdout)["ok"]) == (1, False)
    assert refusal(verdict).endswith(advice)

    assert site.command("restore", advice.split('"')[1]).returncode == 0
    assert query(database, "SELECT username FROM players_user") == [("organiser",)]
    assert [path.read_bytes() for path in site.home.glob("trikon.damaged-*.sqlite3")] == [damaged]


def test_the_next_backup_removes_what_a_killed_one_left(new_site):
    site, endless = new_site(), "lambda model: iter(lambda: [0], None)"
    (stick := site.folder / "stick").mkdir()
    code = f"import pathlib; from league.backups import create; create.read_rows = {endless}\n"
    code += f"create.make_backup(pathlib.Path({str(stick / 'monday.trikon')!r}))"
    killed = site.spawn("manage.py", "shell", "-c", code)
    wait_until(lambda: list(stick.iterdir()), "the unfinished file")
    killed.kill()
    assert site.command("backup", stick / "tuesday.trikon").returncode == 0
    assert [path.name for path in stick.iterdir()] == ["tuesday.trikon"]


def test_only_an_abandoned_backup_is_taken_for_one(db, tmp_path):
    for name in (".abandoned.unfinished", ".another-sites.unfinished"):
        archive.write(tmp_path / name, {}, [])
    (tmp_path / ".letter.unfinished").write_text("Not ours.")
    for name in (".abandoned.unfinished", ".letter.unfinished"):
        os.utime(tmp_path / name, (time.time() - 7200,) * 2)
    create.make_backup(tmp_path / "club")
    left = sorted(path.name for path in tmp_path.iterdir())
    assert left == [".another-sites.unfinished", ".letter.unfinished", "club"]
