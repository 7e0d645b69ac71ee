"""`trikon open`, and the one-time pages that it leads to."""

import socket
import subprocess
import sys
from io import StringIO
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit
from urllib.request import url2pathname

from league.backups.listing import Occasion
from league.backups.scheduled import save_backup
from league.site.launcher import background
from league.site.management.commands import open as open_command
from tests.harness.processes import ROOT, wait_until
from tests.league.backups import sample_club
from tests.league.laptop.conftest import servers_of


def back_up():
    return save_backup(Occasion.MANUAL).path


def test_two_at_once_start_one_site_beside_a_busy_port_and_stop_ends_it(laptop, device):
    with socket.create_server(("127.0.0.1", laptop.port)):
        clicks = [laptop.spawn("manage.py", "open", "--port", str(laptop.port)) for _click in range(2)]
        assert [click.popen.wait(120) for click in clicks] == [0, 0], clicks[0].output
    wait_until(lambda: len(laptop.opened.read_text().split()) == 2, "both tabs")
    first, second = laptop.opened.read_text().split()
    assert first == second and urlsplit(first).port != laptop.port
    assert "Set up your club" in device(first).get(first).text
    (server,) = servers_of(laptop)

    # What a power cut leaves behind must not pass for a running site.
    server.kill()
    wait_until(lambda: not servers_of(laptop))
    again = laptop.command("open", "--no-browser", "--port", laptop.port).stdout
    assert again.startswith(f"{laptop.local_url}/setup/")
    assert laptop.command("open", "--stop").returncode == 0
    assert servers_of(laptop) == []
    assert laptop.command("open", "--stop").returncode == 0
    assert (laptop.home / "trikon.stderr.log").read_text() == ""


def test_a_damaged_club_is_brought_back_and_a_lost_password_reset_with_no_command(laptop, device):
    card = laptop.call(sample_club.fill)
    before, backup = laptop.call(sample_club.summary), Path(laptop.call(back_up))
    for file in laptop.home.glob("trikon.sqlite3*"):
        file.write_bytes(b"not a database" * 1000)
    link = laptop.command("open", "--no-browser", "--port", laptop.port).stdout.strip()
    desk = device(laptop.local_url)
    assert "was damaged" in desk.get(link).text
    assert desk.page(link).select_one("[name=kept] [selected]")["value"] == backup.name

    def upload(address, content):
        token = {"csrfmiddlewaretoken": desk.cookies["csrftoken"]}
        return desk.post(address, data=token, files={"file": ("club.trikon", content)}, follow_redirects=True)

    wrong, large = f"/setup/{'0' * 32}/restore/", bytes(9 * 2**20)
    assert upload(wrong, backup.read_bytes()).status_code == 404
    assert upload(wrong, large[: 2**20 + 1]).status_code == 413
    assert "not a Trikon backup" in upload(link, large).text
    assert "cut short" in upload(link, backup.read_bytes()[:-9]).text
    assert desk.send_form(link, kept="../secret_key").text.count("field-error") == 1
    assert "The club is back" in upload(link, backup.read_bytes()).text
    assert upload(link, backup.read_bytes()).url.path == "/admin/login/"
    assert laptop.call(sample_club.summary) | {"players": 0} == before | {"players": 0}
    assert desk.get(card).status_code == 200
    laptop.wait_until_healthy()

    old, link = (laptop.command("open", "--no-browser", "--reset-password").stdout.strip() for _ in range(2))
    assert desk.get(old).status_code == 404
    account = desk.page(link).select_one("[name=account] [selected]")["value"]

    def reset(client, password):
        return client.send_form(link, account=account, password=password, password_again=password)

    assert "too common" in reset(desk, "password").text
    assert reset(desk, "battery staple").url.path == "/admin/"
    assert reset(device(laptop.local_url), "another staple").status_code == 404
    login = {"username": "organiser", "password": "battery staple"}
    assert device(laptop.local_url).send_form("/admin/login/?next=/admin/", **login).url.path == "/admin/"

    assert "People are playing" in laptop.command("open", "--stop").stderr
    assert laptop.command("open", "--stop", "--force").returncode == 0
    assert "Traceback" not in (laptop.home / "trikon.stderr.log").read_text()


def test_the_browser_opens_though_nobody_reads_the_launchers_output(db, monkeypatch, settings, tmp_path):
    class ClosedPipe(StringIO):
        def write(self, text):
            raise BrokenPipeError

    opened, settings.TRIKON_HOME, settings.REDIS_URL = [], tmp_path, ""
    monkeypatch.setattr(background, "find_or_start", lambda port: SimpleNamespace(url="http://127.0.0.1:1"))
    monkeypatch.setattr("league.site.launcher.starting_page.PATIENCE_SECONDS", 60)
    monkeypatch.setattr("webbrowser.open", lambda address: opened.append(address) or True)
    command = open_command.Command(stdout=ClosedPipe())
    command.handle(port=1, stop=False, reset_password=False, no_browser=False)
    assert [address.split("/")[3] for address in opened] == ["setup"]


def test_a_failure_to_start_is_shown_in_the_users_language_with_no_console(laptop):
    laptop.python(
        "from django.db import connection\n"
        "from django.db.migrations.recorder import MigrationRecorder\n"
        "MigrationRecorder(connection).record_applied('players', '9999_later')"
    )
    as_pythonw = "import runpy, sys; sys.stdout = sys.stderr = None; runpy.run_module('league.site.launcher')"
    # With no dialog program on the PATH, the window is a page in the browser.
    env = laptop.env | {"LC_ALL": "ru_RU.UTF-8", "PATH": str(laptop.folder)}
    command = [sys.executable, "-c", as_pythonw, "--port", str(laptop.port)]
    assert subprocess.run(command, cwd=ROOT, env=env).returncode == 1
    page = Path(url2pathname(urlsplit(laptop.opened.read_text().strip()).path))
    assert "обновите Trikon" in page.read_text("utf-8")
