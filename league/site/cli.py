"""The `trikon` program."""

import atexit
import gc
import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from importlib.metadata import PackageNotFoundError, version
from tempfile import TemporaryDirectory

import django
from django.core.management import ManagementUtility, get_commands, load_command_class
from django.db import InterfaceError, OperationalError, connections
from django.db.backends.signals import connection_created
from django.db.utils import DatabaseError
from django.utils import translation
from django.utils.translation import gettext as _

from league.backups.schema import require_known_migrations
from league.commands import TrikonCommand
from league.database import database_error_message
from league.disk import disk_is_full, file_refusal
from league.refusals import Refused
from league.site import environment
from league.site.launcher.window import failures_shown, user_language

FIRST = ("open", "serve")


def load_django() -> None:
    """To start faster, run `django.setup()` with the garbage collector off, and freeze what it loads."""
    gc.disable()
    try:
        django.setup()
    finally:
        gc.freeze()
        gc.enable()
    # A frozen connection is never collected, and SQLite merges its -wal file only when it is closed.
    atexit.register(connections.close_all)


def main() -> None:
    with failures_shown(sys.argv[1:]):
        run_program()


def run_program() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "league.site.settings")
    for stream in (sys.stdout, sys.stderr):
        # Names are Cyrillic, whatever the console's code page.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.argv[1:2] == ["serve"]:
        os.environ["TRIKON_HOST"] = chosen_host(sys.argv[2:])
    try:
        with chosen_database(sys.argv[1:]):
            load_django()
            with translation.override(user_language()):
                run(sys.argv[1:])
    except (Refused, environment.BadSetting) as error:
        sys.exit(str(error))
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        # The reader, such as `head`, has gone. Python would complain again as it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)


def run(arguments: list[str]) -> None:
    try:
        match arguments:
            case [] | ["help" | "--help" | "-h"]:
                print(overview())
            case ["version" | "--version"]:
                print(own_version())
            case [name, *_rest] if name != "help" and name not in get_commands():
                raise Refused(unknown_command(name))
            case _:
                # Django's own commands do not pass through `open_database`, and some need no database.
                if get_commands().get(arguments[0], "").startswith("django."):
                    connection_created.connect(check_migrations_once)
                ManagementUtility(["trikon", *arguments]).execute()
    except (DatabaseError, InterfaceError) as error:
        # SQLite reports a damaged file as a bare DatabaseError. Other kinds are faults of ours.
        if type(error) not in (DatabaseError, OperationalError, InterfaceError):
            raise
        raise Refused(database_error_message(error)) from error
    except OSError as error:
        if not error.filename and not disk_is_full(error):
            raise
        raise file_refusal(error.filename or environment.home(), error) from error


def check_migrations_once(**_signal: object) -> None:
    connection_created.disconnect(check_migrations_once)
    require_known_migrations()


@contextmanager
def chosen_database(arguments: list[str]) -> Iterator[None]:
    """Give the demo and a rehearsal a data folder of their own. It must run before settings are read."""
    match arguments:
        case ["serve", *options] if "--demo" in options:
            use_folder(str(environment.home() / "demo"), "TRIKON_DEMO")
            yield
        case ["rehearse", *options] if "--keep" not in options:
            with TemporaryDirectory(prefix="trikon-", ignore_cleanup_errors=True) as folder:
                use_folder(folder, "TRIKON_THROWAWAY")
                try:
                    yield
                finally:
                    connections.close_all()
        case ["serve", *options]:
            # The demo lets anyone sign in, so a stray variable must not turn it on for a real club.
            for name in ("TRIKON_DEMO", "TRIKON_THROWAWAY"):
                os.environ.pop(name, None)
            yield
        case _:
            yield


def chosen_host(options: list[str]) -> str:
    """The settings need `serve --host`, and are loaded before the command reads its options."""
    parser = ArgumentParser(add_help=False)
    parser.add_argument("--host", nargs="?")
    return str(parser.parse_known_args(options)[0].host or "127.0.0.1")


def use_folder(folder: str, flag: str) -> None:
    os.environ.update({"TRIKON_HOME": folder, flag: "1"})
    for name in ("DATABASE_URL", "REDIS_URL", "TRIKON_SECRET_KEY"):
        os.environ.pop(name, None)


def overview() -> str:
    ours = {
        name: command.help.strip().partition("\n")[0]
        for name, app in sorted(get_commands().items())
        if app.startswith(("league.", "tournaments."))
        and isinstance(command := load_command_class(app, name), TrikonCommand)
    }
    width = max(map(len, ours))
    rows = [f"  {name:{width}}  {ours[name]}" for name in sorted(ours, key=lambda name: name not in FIRST)]
    return "\n".join(
        [
            _("Trikon runs a card club's tournaments and leagues in Bank and Seka."),
            "",
            *rows,
            "",
            _("“trikon COMMAND --help” describes one. Django's own, such as changepassword, work too."),
        ]
    )


def unknown_command(name: str) -> str:
    if close := get_close_matches(name, get_commands(), n=1):
        return _("There is no command “%(name)s”; try “trikon %(close)s”.") % {
            "name": name,
            "close": close[0],
        }
    return _("There is no command “%(name)s”; “trikon --help” lists them.") % {"name": name}


def own_version() -> str:
    try:
        return f"Trikon {version('trikon')}"
    except PackageNotFoundError:
        return "Trikon (not installed)"


if __name__ == "__main__":
    main()
