import io
import signal
import socket
import sys
from argparse import SUPPRESS, ArgumentParser
from contextlib import ExitStack, suppress
from importlib import import_module
from typing import Any

import segno
from django.conf import settings
from django.core.management.color import supports_color
from django.db import DatabaseError, connection, connections
from django.utils.translation import gettext as _

from league import hooks
from league.backups import scheduled
from league.commands import TrikonCommand
from league.database import lock_data_folder, open_database
from league.laptop import running as running_site
from league.laptop.phones import remembered_choice
from league.live.clocks import record_web_heartbeat
from league.live.room import room
from league.live.site_url import is_this_machine_only, room_host
from league.outside.address import current_access, home_url, serving
from league.players import setup
from league.refusals import Refused
from league.site import server
from league.site.embedded_celery import embedded_clocks
from league.site.logs import also_log_to

MAX_WORKERS = 64


class Command(TrikonCommand):
    help = "Run the site with its clocks."
    offers_json = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", help="0.0.0.0 serves every network; by default the desk decides")
        parser.add_argument("--port", type=int, default=8000, help="8000 by default; 0 takes any free one")
        parser.add_argument("--demo", action="store_true", help="a sample club, in a folder of its own")
        parser.add_argument("--workers", type=int, default=1, help="web processes; several need REDIS_URL")
        parser.add_argument("--outside-port", type=int, help="a second port, on loopback, for a tunnel")
        # Given by `trikon open`.
        parser.add_argument("--no-terminal", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, port: int, workers: int, **options: Any) -> None:
        host = "127.0.0.1" if options["host"] is None else options["host"]
        check_options(host, port, workers)
        serving.is_possible = workers == 1 and not settings.TRIKON_PUBLIC_URL
        # uvicorn stops on either signal and then raises it again, to end up here.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        signal.signal(signal.SIGINT, signal.default_int_handler)
        stop_when_terminal_closes()
        with suppress(KeyboardInterrupt), ExitStack() as running:
            listener = running.enter_context(server.listen(host, port))
            if (outside_port := options["outside_port"]) is not None:
                serving.listener = running.enter_context(listen_outside(outside_port, port))
            if not settings.REDIS_URL:
                running.callback(lock_data_folder().release)
                running_site.forget_site()
                also_log_to(settings.TRIKON_HOME / "trikon.log")
            setup_path = prepare_site(to_restore=options["no_terminal"])
            running.callback(checkpoint)
            if not settings.REDIS_URL:
                # Loading takes seconds on a slow laptop, and the clocks must not count them.
                import_module("league.site.asgi")
                record_web_heartbeat(separate_workers=False)
                running.enter_context(embedded_clocks())
            if scheduled.makes_its_own():
                running.enter_context(scheduled.daily_backups(hooks.is_tournament_running))
            serving.room_port = listener.getsockname()[1]
            if serving.is_possible and not settings.REDIS_URL:
                room.port, room.fixed_host = serving.room_port, options["host"] or ""
                room.choice = remembered_choice()
            home = home_url() if serving.is_possible and current_access().address else None
            if not settings.REDIS_URL:
                running.enter_context(running_site.announced(local_url(host, serving.room_port)))
            connections.close_all()
            running.callback(ignore_signals)
            self.announce(host, listener.getsockname()[1], setup_path, home)
            server.run(listener, workers)

    def announce(self, host: str, port: int, setup_path: str | None, home: str | None) -> None:
        for_phones = room_host(host)
        if room.choice and not room.fixed_host:
            for_phones = room.choice.present_address()
        address = settings.TRIKON_PUBLIC_URL or local_url(host, port)
        lines = [_("Data folder: %(folder)s") % {"folder": settings.TRIKON_HOME}]
        lines.append(_("Trikon is running at %(address)s") % {"address": f"{local_url(host, port)}/"})
        if settings.TRIKON_PUBLIC_URL or for_phones:
            phones = f"{settings.TRIKON_PUBLIC_URL or f'http://{for_phones}:{port}'}/"
            lines += [_("On phones, open %(address)s") % {"address": phones}, self.qr_code(phones)]
        elif host in ("0.0.0.0", "::"):
            lines.append(_("This machine is on no network yet. Join the room's Wi-Fi and start again."))
        elif room.port and not room.fixed_host:
            lines.append(_("To let phones in, open The club → This computer at the desk."))
        elif is_this_machine_only(host):
            lines.append(_("Only this machine can reach it. To let phones in, add --host 0.0.0.0"))
        if serving.port:
            target = f"http://127.0.0.1:{serving.port}"
            lines.append(_("Point the tunnel at %(address)s") % {"address": target})
            if not home:
                lines.append(_("Then type its address at the desk, under Online → Playing from home."))
        if home:
            lines.append(_("From home, open %(address)s") % {"address": f"{home}/"})
        if settings.REDIS_URL:
            lines.append(_("The clocks run apart: start “celery -A league.site worker” and “… beat”."))
        if setup_path:
            lines += ["", _("To set up your club, open this link. It works once."), address + setup_path, ""]
        lines.append(_("Press Ctrl-C to stop."))
        self.stdout.write("\n".join(lines))
        self.stdout.flush()

    def qr_code(self, address: str) -> str:
        drawing = io.StringIO()
        segno.make_qr(address).terminal(drawing, compact=True, border=2)
        # Windows' old console would print the codes themselves.
        if not (self.stdout.isatty() and supports_color()):
            return drawing.getvalue()
        # White on black whatever the terminal's theme, or the code would come out in negative.
        return "".join(f"\x1b[97;40m{row}\x1b[0m\n" for row in drawing.getvalue().splitlines())


def local_url(host: str, port: int) -> str:
    here = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{here}]:{port}" if ":" in here else f"http://{here}:{port}"


def check_options(host: str, port: int, workers: int) -> None:
    if not host:
        raise Refused(_("Give --host an address, such as 0.0.0.0 to serve the room."))
    if not 0 <= port <= 65535:
        raise Refused(_("Choose a --port from 1 to 65535."))
    if not 1 <= workers <= MAX_WORKERS:
        raise Refused(_("Choose from 1 to %(most)s --workers.") % {"most": MAX_WORKERS})
    if workers > 1 and not settings.REDIS_URL:
        raise Refused(_("Several web processes need Redis; set REDIS_URL, or leave out --workers."))


def listen_outside(port: int, room_port: int) -> socket.socket:
    if not serving.is_possible:
        raise Refused(_("Leave out --outside-port on a site with TRIKON_PUBLIC_URL or several --workers."))
    # Windows and macOS would let it bind beside the room's listener, and take this computer's own requests.
    if 0 <= port <= 65535 and not port == room_port != 0:
        with suppress(Refused):
            return server.listen("127.0.0.1", port)
    raise Refused(_("Port %(port)s cannot be used; choose another --outside-port.") % {"port": port})


def prepare_site(*, to_restore: bool = False) -> str | None:
    """Returns the path of the one-time page that sets the club up, if that is still to be done."""
    open_database(create=True, to_restore=to_restore)
    str(settings.SECRET_KEY)  # A folder that cannot hold the key should fail now, not at a sign-in.
    if settings.TRIKON_DEMO:
        hooks.prepare_demo()
    return setup.setup_path()


def stop_when_terminal_closes() -> None:
    """As cleanly as for Ctrl-C, unless it was started with `nohup`."""
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) == signal.SIG_DFL:
        signal.signal(signal.SIGHUP, lambda *_frame: signal.raise_signal(signal.SIGTERM))


def checkpoint() -> None:
    """Merge the -wal file into the database. SQLite does so itself only once every connection is closed."""
    if connection.vendor == "sqlite":
        # On a full disk the changes stay in the file beside it, where the next start finds them.
        with suppress(DatabaseError), connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def ignore_signals() -> None:
    """A second Ctrl-C must not cut short the few moments that the clocks take to stop."""
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
