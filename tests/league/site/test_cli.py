"""`trikon` as a volunteer meets it: starting, and one sentence for whatever is wrong."""

import os
import re
import socket
import stat
import sys
from pathlib import Path

import pytest

from league.site.cli import chosen_database
from tests.harness.processes import free_port, wait_until


def sentence(result):
    assert result.returncode != 0
    assert result.stdout == ""
    (line,) = result.stderr.splitlines()
    return line


def test_a_first_start_makes_its_folder_and_prints_a_link_that_sets_the_club_up(new_site):
    site = new_site(migrated=False, fresh=True).start().wait_until_healthy()
    assert f"Data folder: {site.home}" in site.output
    link = re.search(rf"{site.local_url}(/setup/\S+)", site.output)
    assert site.get(link[1]).status_code == 200
    assert site.get("/", headers={"host": "other.example.org"}).status_code == 400
    if sys.platform != "win32":
        assert stat.S_IMODE((site.home / "secret_key").stat().st_mode) == 0o600

    assert "already running" in sentence(site.command("serve", "--port", free_port()))
    assert site.stop() == 0
    assert "Traceback" not in site.output


def test_a_public_address_is_printed_with_a_qr_code_and_makes_cookies_secure(new_site):
    site = new_site(TRIKON_PUBLIC_URL="https://club.example.org/").start()
    assert "On phones, open https://club.example.org/\n█" in site.output
    path = re.search(r"https://club.example.org(/setup/\S+)", site.output)[1]
    response = site.get(path, headers={"host": "club.example.org", "x-forwarded-proto": "https"})
    assert "Secure" in response.headers["set-cookie"]
    assert "max-age" in response.headers["strict-transport-security"]


def test_help_lists_our_commands_and_creates_nothing(new_site):
    site = new_site(migrated=False, fresh=True)
    result = site.command("--help")
    assert re.search(r"^  serve +Run the site", result.stdout, re.MULTILINE)
    assert "makemigrations" not in result.stdout
    assert "--demo" in site.command("serve", "--help").stdout
    assert not site.home.exists()


@pytest.mark.parametrize(
    ("arguments", "variables", "expected"),
    [
        ("sevre", {}, "try “trikon serve”"),
        ("serve --port many", {}, "see “trikon serve --help”"),
        ("serve --port 70000", {}, "from 1 to 65535"),
        ("serve --port 70000", {"LC_ALL": "ru_RU.UTF-8"}, "от 1 до 65535"),
        ("serve --workers 2", {}, "set REDIS_URL"),
        ("serve", {"DATABASE_URL": "mysql://me:hush@localhost/club"}, "Set DATABASE_URL to an address"),
        ("serve", {"REDIS_URL": "localhost"}, "Set REDIS_URL to an address"),
        ("serve", {"TRIKON_PUBLIC_URL": "https://example.org/club"}, "with no path"),
    ],
)
def test_bad_input_gets_one_sentence_and_changes_nothing(new_site, arguments, variables, expected):
    site = new_site(migrated=False, **variables)
    assert expected in sentence(site.command(*arguments.split()))
    assert not site.home.exists()


def test_a_port_in_use_is_named(new_site):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"Port {port} is in use" in sentence(new_site(migrated=False).command("serve", "--port", port))


def test_an_unreachable_database_is_named_without_its_password(new_site):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        site = new_site(
            migrated=False, DATABASE_URL=f"postgres://me:hush@127.0.0.1:{deaf.getsockname()[1]}/club"
        )
        line = sentence(site.command("serve", "--port", site.port))
    assert "Cannot reach the database" in line
    assert "hush" not in line


def test_a_damaged_database_is_reported_and_left_as_it_is(new_site):
    site = new_site()
    (site.home / "trikon.sqlite3").write_text("not a database " * 100)
    assert "is damaged" in sentence(site.command("serve", "--port", site.port))
    assert (site.home / "trikon.sqlite3").read_text() == "not a database " * 100


def test_a_home_that_is_a_file_is_reported(new_site):
    site = new_site(migrated=False)
    site.home.write_text("")
    assert "Cannot write to" in sentence(site.command("serve", "--port", site.port))


def test_a_worker_without_redis_says_so(new_site):
    worker = new_site().spawn("-m", "celery", "-A", "league.site", "worker")
    assert worker.popen.wait(60) != 0
    assert worker.output.startswith("Set REDIS_URL")


def test_in_server_mode_the_site_is_healthy_only_while_beat_and_a_worker_run(server_site):
    site = server_site(workers=1).wait_until_healthy()
    assert site.python("from league.live.clocks import *; print(read_heartbeat().served_at)") != "None\n"
    site.beat.kill()
    wait_until(lambda: site.get("/healthz").status_code == 503, "the sweep to go stale")
    assert (site.stop(), site.workers[0].stop()) == (0, 0)
    assert "Traceback" not in site.output + site.workers[0].output


@pytest.fixture
def club_environment(monkeypatch, tmp_path):
    variables = {"TRIKON_HOME": str(tmp_path), "DATABASE_URL": "postgres:///club", "REDIS_URL": "redis://"}
    monkeypatch.setattr(os, "environ", dict(variables))
    return variables


def variables():
    return {name: value for name, value in os.environ.items() if not name.startswith("PYTEST")}


def test_the_demo_keeps_off_the_clubs_data(club_environment, tmp_path):
    with chosen_database(["serve", "--demo"]):
        assert variables() == {"TRIKON_HOME": str(tmp_path / "demo"), "TRIKON_DEMO": "1"}


def test_a_stray_variable_does_not_open_the_demos_doors(club_environment):
    os.environ["TRIKON_DEMO"] = "1"
    with chosen_database(["serve"]):
        assert variables() == club_environment


def test_a_rehearsal_uses_a_folder_that_is_then_removed_unless_told_to_keep(club_environment, monkeypatch):
    monkeypatch.setattr("django.db.connections.close_all", lambda: None)
    with chosen_database(["rehearse", "--keep"]):
        assert variables() == club_environment
    with chosen_database(["rehearse"]):
        folder = Path(os.environ["TRIKON_HOME"])
        assert folder.is_dir()
        assert "DATABASE_URL" not in os.environ
    assert not folder.exists()


def test_a_program_that_has_ended_leaves_the_database_whole_in_one_file(new_site):
    site = new_site(fresh=True)
    site.python("from league.players.models import Club; Club.objects.create(pk=1, name='Sample club')")
    assert [path.name for path in site.home.glob("trikon.sqlite3*")] == ["trikon.sqlite3"]
