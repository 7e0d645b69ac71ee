import webbrowser
from argparse import ArgumentParser
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError
from django.urls import reverse
from django.utils.translation import gettext as _
from filelock import FileLock

from league.backups.listing import list_backups
from league.commands import TrikonCommand
from league.disk import PRIVATE
from league.hooks import is_play_on
from league.laptop import running
from league.laptop.phones import remembered_choice
from league.players.models import Club
from league.players.one_time_links import new_reset_token, setup_token
from league.refusals import Refused
from league.site.launcher import background
from league.site.launcher.starting_page import starting_page

DEFAULT_PORT = 8000


class Command(TrikonCommand):
    help = "Start Trikon if it is not running, and open it in the browser."
    offers_json = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        instead = parser.add_mutually_exclusive_group()
        instead.add_argument("--reset-password", action="store_true", help="choose a new staff password")
        instead.add_argument("--stop", action="store_true", help="stop Trikon, and wait until it has ended")
        parser.add_argument("--force", action="store_true", help="with --stop: even during play")
        parser.add_argument("--port", type=int, help="the first port to try")
        parser.add_argument("--no-browser", action="store_true", help="only print the address")

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return self.handle(**options)
        except Refused as refusal:
            # The sentence goes out with the exit, where the launcher's window finds it.
            raise (SystemExit if self.from_terminal else CommandError)(refusal.message) from refusal

    def handle(self, *args: Any, port: int | None, **options: Any) -> None:
        if settings.REDIS_URL or settings.TRIKON_PUBLIC_URL:
            raise Refused(_("With REDIS_URL or TRIKON_PUBLIC_URL set, start the site with “trikon serve”."))
        if port is not None and not 1 <= port <= 65535:
            raise Refused(_("Choose a --port from 1 to 65535."))
        if options["stop"]:
            return self.stop(force=options["force"])
        if options["no_browser"]:
            return self.stdout.write(start(port, reset_password=options["reset_password"]))
        with starting_page() as page:
            address = start(port, reset_password=options["reset_password"])
            # The program that started a launcher may have ended, and closed its output.
            with suppress(OSError):
                self.stdout.write(address)
                self.stdout.flush()
            is_shown = page.lead_to(address)
        if not (is_shown or webbrowser.open(address)):
            message = _("Trikon is running, but no browser opened. Open one, and go to %(address)s")
            raise Refused(message % {"address": address})

    def stop(self, *, force: bool) -> None:
        if settings.TRIKON_HOME.is_dir():
            with launchers_lock():
                if not force and running.is_folder_in_use() and running.announced_site() and is_play_on():
                    raise Refused(_("People are playing. Wait until they finish, or add --force."))
                background.stop()
        self.stdout.write(_("Trikon is stopped."))


def start(port: int | None, *, reset_password: bool) -> str:
    """The address to open, once the site answers."""
    with launchers_lock():
        site = background.find_or_start(port or usual_port())
    return site.url + first_page(reset_password=reset_password)


def usual_port() -> int:
    """Cards are printed with the port, so it stays the one that phones were let in on."""
    return choice.port if (choice := remembered_choice()) else DEFAULT_PORT


def first_page(*, reset_password: bool) -> str:
    if not Club.objects.exists():
        is_lost = list_backups() or any(settings.TRIKON_HOME.glob("trikon.damaged-*"))
        return reverse("setup:restore" if is_lost else "setup:club", args=[setup_token()])
    return reverse("setup:password", args=[new_reset_token()]) if reset_password else reverse("admin:index")


def launchers_lock() -> FileLock:
    """After a double click, the second launcher waits here, and then finds the first one's site."""
    settings.TRIKON_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
    return FileLock(settings.TRIKON_HOME / "open.lock", mode=PRIVATE)
