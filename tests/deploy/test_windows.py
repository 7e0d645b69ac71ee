"""A club's life on Windows, from the installer, under Wine. `make try-windows` runs it."""

import re
import shutil
import socket
import struct
import subprocess
import sys
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from io import BytesIO
from urllib.parse import urlsplit

import httpx
import openpyxl
import pytest
from playwright.sync_api import expect

from tests.harness.browsers import DESKTOP
from tests.harness.processes import ROOT, wait_until
from tests.harness.selection import short_or_long
from tests.harness.static_hosts import PASSWORD, USER, git_host, sftp_host
from tests.harness.wine import ENGLISH, wine_laptop

pytestmark = pytest.mark.wine

IS_LONG = short_or_long(False, True)
CLUB, NAMES = "Пробный клуб", ["Пётр Пробный", "Вера Пробная"]
APPS = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall"
OFFERED = "[data-move]:not([aria-disabled])"
LATER_MIGRATION = """from django.db import migrations
class Migration(migrations.Migration):
    dependencies = [("site", "{}")]
"""
READ_AND_CLOSE_THE_WINDOW = """import ctypes, sys, time
user32, text = ctypes.windll.user32, ctypes.create_unicode_buffer(1000)
while not ((window := user32.FindWindowW("#32770", "Trikon")) and user32.IsWindowVisible(window)):
    time.sleep(0.2)
user32.GetDlgItemTextW(window, 0xFFFF, text, 1000) or user32.GetDlgItemTextW(window, 100, text, 1000)
user32.PostMessageW(window, 0x10, 0, 0)
sys.stdout.buffer.write(text.value.encode())
"""


def build_installer(source, folder):
    command = [sys.executable, source / "deploy/windows/build.py", "--fast", "--into", folder]
    subprocess.run(command, check=True)
    return next(folder.glob("*.exe"))


def build_later_release(folder):
    """Today's source with another version, and a migration."""
    source = folder / "source"
    for name in ("deploy", "games", "league", "templates", "tournaments"):
        shutil.copytree(ROOT / name, source / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("README.md", "constraints.txt"):
        shutil.copy(ROOT / name, source)
    project = re.sub(r'(?m)^version = ".*"', 'version = "99.0.0"', (ROOT / "pyproject.toml").read_text())
    (source / "pyproject.toml").write_text(project)
    last = max(source.glob("league/site/migrations/0*.py"))
    last.with_name("9999_later.py").write_text(LATER_MIGRATION.format(last.stem))
    return build_installer(source, folder)


class Evening:
    """The steps, in the order of the test below. The desk is in English, and the phones are in Russian."""

    def __init__(self, laptop, new_page):
        self.laptop, self.new_page = laptop, new_page

    def page(self, **options):
        # Open pages lose their streams whenever Trikon is stopped.
        return self.new_page(self, allow=["net::ERR_"], **options)

    def api(self, path, body=None):
        headers = {"Authorization": f"Bearer {self.token}", "Idempotency-Key": uuid.uuid4().hex}
        url, method = f"{self.url}/api/v1/{path}", "GET" if body is None else "POST"
        response = httpx.request(method, url, json=body, headers=headers, timeout=60, trust_env=False)
        assert response.is_success, response.text
        return response.json()

    def is_running(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def press(self, name):
        self.desk.get_by_role("button", name=name, exact=True).click()

    def choose_password(self, password):
        for field in self.desk.locator("[type=password]").all():
            field.fill(password)

    def balances(self):
        return [self.api(f"players/{player}/balance/")["balance"] for player in self.players]

    def install(self, installer):
        laptop = self.laptop
        laptop.run(installer, "/S")
        shortcuts = sorted(path.stem for path in laptop.menu.iterdir())
        assert shortcuts == ["Trikon", "Trikon - сбросить забытый пароль"]
        licences = (laptop.installed / "Licences.txt").read_text()
        assert all(part in licences for part in ("PYTHON SOFTWARE FOUNDATION", "Django Software Foundation"))
        assert "Trikon" in laptop.run("reg", "query", APPS)
        assert not list(laptop.installed.glob("program/Lib/site-packages/psycopg*"))

    def set_up(self):
        link = self.laptop.click(self.laptop.shortcut)
        self.port = urlsplit(link).port
        self.url = f"http://127.0.0.1:{self.port}"
        self.desk = self.page(language="en", viewport=DESKTOP, timezone_id="Asia/Omsk")
        self.desk.goto(link)
        expect(self.desk.get_by_label("Time zone")).to_have_value("Asia/Omsk")
        self.desk.get_by_label("Club name").fill(CLUB)
        self.desk.get_by_label("Your sign-in name").fill("anna")
        self.choose_password("correct horse")
        self.press("Create the club")
        self.desk.wait_for_url("**/admin/")
        self.token = self.laptop.trikon("token", "--staff", "anna")

    def import_from_excel(self):
        book, roster = openpyxl.Workbook(), self.laptop.folder / "Список игроков.xlsx"
        for row in [("ФИО", "Фишки"), *((name, 500) for name in NAMES)]:
            book.active.append(row)
        book.save(roster)
        self.desk.goto("/admin/roster/import/")
        self.desk.get_by_label("A file").set_input_files(roster)
        self.press("See the preview")
        self.press("Import")
        self.phones = []
        for name in NAMES:
            self.desk.get_by_role("row", name=name).get_by_role("link", name="QR code").click()
            phone = self.page(language="ru")
            phone.goto(urlsplit(self.desk.get_by_label("Or send them the link").input_value()).path)
            phone.locator("main button").first.click()
            phone.wait_for_url(f"{self.url}/")
            # The home page moves on by itself when a night starts, which would interrupt a `goto`.
            phone.goto("about:blank")
            self.phones.append(phone)
            self.desk.goto("/admin/players/player/")
        self.players = [player["id"] for player in self.api("players/")["results"]]
        assert self.balances() == [500, 500]

    def start_a_night(self, game):
        settings = {"name": "Пробный вечер", "game": game, "starts_at": "2099-01-01T19:00", "buy_in": 100}
        settings |= {"round_count": 1, "hands_per_round": 2, "gap_seconds": 1, "turn_seconds": 120}
        night = self.api("tournaments/", settings)
        assert night["starts_at"] in ("2099-01-01T19:00:00+06:00", "2099-01-01T13:00:00Z")
        self.night = night["id"]
        for player in self.players:
            self.api("entries/", {"tournament": self.night, "player": player})
        self.api(f"tournaments/{self.night}/start/", {})
        (table,) = self.api(f"tables/?tournament={self.night}")["results"]
        self.table = table["id"]
        for phone in self.phones:
            phone.goto(f"/tables/{self.table}/")
            expect(phone.locator("[data-connected] .is-own")).to_be_visible()

    def table_version(self):
        return self.api(f"tables/{self.table}/")["version"]

    def tap(self):
        """No phone is ever reloaded, so only its stream can offer it a move."""
        for phone in self.phones:
            offered = phone.locator(OFFERED).evaluate_all("all => all.map((one) => one.dataset.move)")
            liked = [move for move in ("stand", "show", "call", "bet", "hit", "look") if move in offered]
            if liked or offered:
                phone.locator(f"#move-{(liked or offered)[0]}").dispatch_event("click")
                time.sleep(0.3)

    def kill_in_mid_hand(self):
        dealt = self.table_version()
        wait_until(lambda: self.table_version() > dealt or self.tap(), "a move")
        moved = self.table_version()
        self.laptop.kill_trikon()
        wait_until(lambda: not self.is_running(), "the kill")
        assert self.laptop.click(self.laptop.shortcut) == f"{self.url}/admin/"
        assert self.table_version() >= moved

    def finish_the_night(self):
        def is_over():
            self.tap()
            return all(phone.locator(".is-closed .moment").count() for phone in self.phones)

        wait_until(is_over, "the last hand")
        wait_until(lambda: self.api(f"tournaments/{self.night}/")["status"] == "finished", "the end")
        assert self.api(f"tournaments/{self.night}/payouts/", {})["paid"] == 200
        assert sum(self.balances()) == 1000
        assert self.desk.request.get(f"/tournaments/{self.night}/picture.png").body().startswith(b"\x89PNG")
        for phone in self.phones:
            phone.goto("about:blank")

    def crowd_the_listener(self):
        """More connections than `select` holds on Windows, and resets while they wait to be accepted."""
        with ExitStack() as held:
            phones = [held.enter_context(socket.socket()) for _phone in range(600)]
            for number, phone in enumerate(phones):
                phone.settimeout(60)
                phone.connect(("127.0.0.1", self.port))
                if number % 10 == 0:
                    with socket.create_connection(("127.0.0.1", self.port)) as leaving:
                        leaving.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            for phone in phones:
                phone.sendall(b"HEAD /static/trikon/logo.svg HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
            assert {phone.recv(12) for phone in phones} == {b"HTTP/1.1 200"}

    def back_up(self):
        self.desk.goto("/admin/backups/")
        self.press("Make a backup now")
        made = wait_until(lambda: list(self.laptop.data.glob("backups/*-manual.trikon")), "the backup")
        self.backup = self.laptop.folder / "Копия клуба.trikon"
        self.backup.write_bytes(self.desk.request.get(f"/admin/backups/{made[0].name}").body())
        assert self.backup.read_bytes() == made[0].read_bytes()

    def export_to_excel(self):
        book = openpyxl.load_workbook(BytesIO(self.desk.request.get("/admin/roster/players.xlsx").body()))
        assert set(NAMES) <= {cell for row in book.active.values for cell in row}

    def refuse_a_second_site_on_the_port(self):
        said = self.laptop.trikon("serve", "--demo", "--host", "0.0.0.0", "--port", self.port, status=1)
        assert f"Порт {self.port} занят" in said

    def let_phones_in(self):
        self.desk.goto("/admin/computer/")
        self.press("Let phones in")
        address = self.desk.locator(".lead a").inner_text()
        assert urlsplit(address).hostname != "127.0.0.1"
        assert CLUB in httpx.get(address, trust_env=False, timeout=60).text
        self.press("Shut phones out")
        expect(self.desk.get_by_text("Only this computer can open the site")).to_be_visible()

    def publish(self):
        """A child process makes the pages."""

        def save(kind, typed):
            self.desk.goto(f"/admin/publishing/to/{kind}/")
            for name, value in (typed | {"user": USER, "address": "example.org/club"}).items():
                self.desk.locator(f"main [name={name}]").fill(value)
            self.press("Save and publish")

        def check(host):
            expect(self.desk.locator(".badge-good")).to_have_text("Up to date", timeout=180_000)
            assert CLUB.encode() in host.files()["ru/index.html"]
            self.desk.goto("/admin/publishing/stop/")
            self.desk.locator("main form button").last.click()
            self.desk.wait_for_url("**/admin/publishing/")

        with sftp_host(self.laptop.folder / "sftp") as host:
            save("sftp", {name: host.settings[name] for name in ("server", "folder")})
            expect(self.desk.get_by_text("Is this your server?")).to_be_visible(timeout=180_000)
            host.sshd.authorize(self.desk.locator("details code").text_content())
            self.press("Confirm the key")
            check(host)
        with git_host(self.laptop.folder / "git") as host:
            save("git", {name: host.settings[name] for name in ("server", "folder")} | {"password": PASSWORD})
            check(host)
        folder = self.laptop.user / "Сайт клуба"
        for _twice in range(2):
            # `cmd /c` cannot take two quoted paths.
            self.laptop.python("-m", "league.site.cli", "publish", self.laptop.windows_path(folder))
        assert CLUB in (folder / "ru/index.html").read_text()

    def upgrade_while_running(self, later):
        laptop, before = self.laptop, self.balances()
        (stale := laptop.installed / "program/Lib/site-packages/league/dropped.py").touch()
        laptop.run(later, "/S")
        assert not self.is_running() and not stale.exists()
        assert [path.name for path in laptop.installed.glob("program*")] == ["program"]
        assert laptop.trikon("--version") == "Trikon 99.0.0"
        assert laptop.click(laptop.shortcut) == f"{self.url}/admin/"
        assert self.balances() == before
        assert len(list(laptop.data.glob("backups/*upgrade.trikon"))) == 1

    def refuse_to_upgrade_during_play(self, later):
        self.laptop.run(later, "/S", status=2)
        assert self.is_running()
        assert [path.name for path in self.laptop.installed.glob("program*")] == ["program"]

    def rehearse(self):
        """It is a second Trikon, which is left open: stopping the first must end it."""
        self.desk.goto("/admin/rehearsal/")
        self.press("Rehearse: Seka")
        expect(self.desk.get_by_text("Nothing here is kept.")).to_be_visible(timeout=600_000)

    def reset_the_password(self):
        self.desk.context.clear_cookies(name="sessionid")
        self.desk.goto(self.laptop.click(next(self.laptop.menu.glob("Trikon - *"))))
        self.choose_password("another long one")
        self.press("Save and sign in")
        self.desk.wait_for_url("**/admin/")

    def stop_at_the_desk(self):
        self.desk.goto("/admin/computer/")
        self.press("Stop Trikon")
        expect(self.desk.get_by_role("heading", name="Trikon has stopped")).to_be_visible()
        wait_until(lambda: not (self.laptop.data / "running.json").exists(), "the stop")
        self.laptop.trikon("open", "--stop")
        assert not self.is_running() and not list(self.laptop.data.glob("rehearsals/*"))

    def fail_to_start_in_a_window(self):
        self.laptop.run("start", self.laptop.windows_path(self.laptop.shortcut), REDIS_URL="?")
        assert self.laptop.python("-c", READ_AND_CLOSE_THE_WINDOW).startswith("Set REDIS_URL to an address")

    def restore_over_a_damaged_database(self, balances):
        with (self.laptop.data / "trikon.sqlite3").open("r+b") as database:
            database.write(b"damaged" * 1000)
        # On an English Windows no Cyrillic path fits the code page. Wine's shortcuts then lose theirs.
        self.laptop.env["LC_ALL"] = ENGLISH
        self.desk.goto(self.laptop.trikon("open", "--no-browser"))
        self.desk.get_by_label("A backup file").set_input_files(self.backup)
        self.press("Restore the club")
        expect(self.desk.get_by_text("The club is back as it was")).to_be_visible()
        self.token = self.laptop.trikon("token", "--staff", "anna")
        assert self.balances() == balances
        self.laptop.trikon("verify")

    def remove_while_running(self):
        laptop = self.laptop
        assert self.is_running()
        # It hands over to a copy of itself, and ends at once.
        laptop.run(laptop.installed / "uninstall.exe", "/S")
        wait_until(lambda: not laptop.installed.exists(), "the removal")
        wait_until(lambda: "Trikon" not in laptop.run("reg", "query", APPS, status=None), "the list of apps")
        assert not (self.is_running() or laptop.shortcut.exists() or laptop.menu.exists())
        assert (laptop.data / "trikon.sqlite3").stat().st_size and list(laptop.data.glob("backups/*.trikon"))


def test_a_club_from_installing_to_removing(new_page, tmp_path):
    began = time.monotonic()

    def step(action, *arguments):
        result = action(*arguments)
        print(f"{time.monotonic() - began:4.0f} s  {action.__name__.replace('_', ' ')}", flush=True)
        return result

    with wine_laptop(tmp_path) as laptop, ThreadPoolExecutor() as pool:
        evening = Evening(laptop, new_page)
        booting = pool.submit(laptop.boot)
        installer = step(build_installer, ROOT, tmp_path / "first")
        booting.result()
        step(evening.install, installer)
        step(evening.set_up)
        step(evening.import_from_excel)
        step(evening.start_a_night, "seka")
        step(evening.kill_in_mid_hand)
        step(evening.finish_the_night)
        step(evening.crowd_the_listener)
        step(evening.back_up)
        backed_up = evening.balances()
        if IS_LONG:
            later = build_later_release(tmp_path / "later")
            step(evening.export_to_excel)
            step(evening.refuse_a_second_site_on_the_port)
            step(evening.let_phones_in)
            step(evening.start_a_night, "bank")
            step(evening.refuse_to_upgrade_during_play, later)
            step(evening.finish_the_night)
            step(evening.upgrade_while_running, later)
            step(evening.publish)
            step(evening.reset_the_password)
            step(evening.rehearse)
            step(evening.stop_at_the_desk)
            step(evening.fail_to_start_in_a_window)
            step(evening.restore_over_a_damaged_database, backed_up)
        step(evening.remove_while_running)
        assert "Traceback" not in laptop.logged()
    # It takes over a gigabyte. After a failure it stays, to be looked at.
    shutil.rmtree(tmp_path)
