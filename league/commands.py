"""What every `trikon` command shares: its database, `--json`, progress, and one sentence for bad input."""

import json
import sys
import time
from argparse import SUPPRESS
from collections.abc import Iterable, Iterator, Sized
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, Literal, NoReturn, TypeVar

from django.conf import settings
from django.core.management import call_command
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.core.serializers.json import DjangoJSONEncoder
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _
from filelock import FileLock

from league.disk import PRIVATE, disk_is_full, full_disk_sentence, make_home_private
from league.refusals import Refused

T = TypeVar("T")
MIGRATION_LOCK = 7_460_001
"""The key of PostgreSQL's advisory lock, so that two machines starting at once migrate in turn."""


class TrikonCommand(BaseCommand):
    """Write `handle`, and raise `Refused` or `CommandError` with a sentence for bad input."""

    database: Literal["none", "create", "existing"] = "none"
    """`create` makes or migrates the database first; `existing` refuses a folder that holds none."""
    offers_json = True
    as_json = False
    requires_system_checks: Any = []
    suppressed_base_arguments = {
        *("--version", "--verbosity", "--settings", "--pythonpath"),
        *("--traceback", "--no-color", "--force-color"),
    }
    _called_from_command_line: bool

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser("trikon", subcommand, allow_abbrev=False, **kwargs)
        json_help = "print the answer as JSON, and nothing else" if self.offers_json else SUPPRESS
        parser.add_argument("--json", action="store_true", help=json_help)

        def error(message: str) -> NoReturn:
            sentence = _("%(problem)s; see “trikon %(command)s --help”.") % {
                "problem": message[:1].upper() + message[1:].rstrip("."),
                "command": subcommand,
            }
            if not self._called_from_command_line:
                raise CommandError(sentence)
            parser.exit(2, sentence + "\n")

        parser.error = error  # type: ignore[method-assign]
        return parser

    def execute(self, *args: Any, **options: Any) -> Any:
        self.as_json = bool(options.get("json"))
        try:
            # `call_command` runs inside a program that already has its database.
            if self._called_from_command_line and self.database != "none":
                open_database(create=self.database == "create")
            return super().execute(*args, **options)
        except (Refused, CommandError) as error:
            status = getattr(error, "returncode", 1)
            if not self._called_from_command_line:
                raise CommandError(str(error), returncode=status) from error
            sys.stderr.write(f"{error}\n")
            sys.exit(status)

    def emit(self, answer: object) -> None:
        """Print the command's whole answer as JSON."""
        self.stdout.write(json.dumps(answer, cls=DjangoJSONEncoder, ensure_ascii=False))

    def progress(self, items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
        return progress(items, label, total)


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield the items, counting them on standard error if that is a terminal."""
    if not sys.stderr.isatty():
        yield from items
        return
    if total is None and isinstance(items, Sized):
        total = len(items)
    line, shown_at = "", 0.0
    try:
        for done, item in enumerate(items):
            if time.monotonic() - shown_at > 0.1:
                line = f"{label}: {done}/{total}" if total else f"{label}: {done}"
                print(f"\r{line}", end="", file=sys.stderr, flush=True)
                shown_at = time.monotonic()
            yield item
    finally:
        print("\r" + " " * len(line) + "\r", end="", file=sys.stderr, flush=True)


def open_database(*, create: bool) -> None:
    """Bring the database up to date, or refuse."""
    make_home_private(settings.TRIKON_HOME)
    require_no_lost_club = import_string("league.backups.scheduled.require_no_lost_club")
    embedded = connection.vendor == "sqlite"
    if embedded and not create and not (Path(connection.settings_dict["NAME"]).is_file() and has_tables()):
        require_no_lost_club()
        raise Refused(
            _("There is no club in %(folder)s; set TRIKON_HOME to the club's folder.")
            % {"folder": settings.TRIKON_HOME}
        )
    with migration_lock():
        require_known_migrations()
        require_no_lost_club()
        if not create and not has_tables():
            raise Refused(_("There is no club in this database; set DATABASE_URL to the club's database."))
        executor = MigrationExecutor(connection)
        plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
        # `backup` may still save what a damaged file holds, and `verify` looks for itself.
        if (create or plan) and (damage := find_damage()):
            raise Refused(damaged_sentence(damage), "damaged_database")
        if plan:
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def require_known_migrations() -> None:
    if not set(MigrationRecorder(connection).applied_migrations()) <= set(
        MigrationLoader(None).disk_migrations
    ):
        message = _("A later Trikon has used this database; upgrade Trikon, then try again.")
        raise Refused(message, "newer_database")


def find_damage(*, thorough: bool = False) -> str:
    """What SQLite finds wrong with its file, if anything. PostgreSQL looks after its own."""
    if connection.vendor != "sqlite":
        return ""
    try:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA integrity_check(1)" if thorough else "PRAGMA quick_check(1)")
            finding: str = cursor.fetchall()[0][0]
    except DatabaseError as error:
        if not is_damage(error):
            raise
        finding = str(error)
    return "" if finding == "ok" else finding.splitlines()[-1]


def is_damage(error: Exception) -> bool:
    return getattr(error.__cause__, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def damaged_sentence(reason: str) -> str:
    values = {"folder": settings.TRIKON_HOME, "reason": reason}
    if newest := import_string("league.backups.scheduled.newest_sound")():
        message = _(
            "The database in %(folder)s is damaged (%(reason)s); "
            'to go back to the newest backup, run: trikon restore "%(backup)s"'
        )
        return message % (values | {"backup": newest})
    message = _(
        "The database in %(folder)s is damaged (%(reason)s), and no backup lies beside it; "
        "find your latest copy of one, and run “trikon restore FILE”."
    )
    return message % values


def has_tables() -> bool:
    return bool(connection.introspection.table_names())


def migration_lock() -> AbstractContextManager[object]:
    """Held while tables are built or changed."""
    return lock_embedded() if connection.vendor == "sqlite" else lock_server()


def lock_embedded() -> AbstractContextManager[object]:
    folder = Path(connection.settings_dict["NAME"]).parent
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(folder / "migrate.lock", mode=PRIVATE).acquire()
    except OSError as error:
        raise cannot_write(folder, error) from error


@contextmanager
def lock_server() -> Iterator[None]:
    try:
        # The pool would keep trying until its timeout, and then hide the reason.
        connection.Database.connect(**connection.get_connection_params()).close()  # type: ignore[attr-defined]
    except connection.Database.Error as error:  # type: ignore[attr-defined]
        raise Refused(database_trouble(error)) from error
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK])


def cannot_write(folder: Path, error: OSError) -> Refused:
    if disk_is_full(error):
        return Refused(full_disk_sentence(folder), "disk_full")
    message = _("Cannot write to %(folder)s; set TRIKON_HOME to a folder of your own.")
    return Refused(message % {"folder": folder})


def database_trouble(error: Exception) -> str:
    if disk_is_full(error):
        return full_disk_sentence(settings.TRIKON_HOME if connection.vendor == "sqlite" else "PostgreSQL")
    reason = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
    if is_damage(error):
        return damaged_sentence(reason)
    if connection.vendor == "sqlite":
        return _("Cannot use the database in %(folder)s (%(reason)s); check TRIKON_HOME and the disk.") % {
            "folder": settings.TRIKON_HOME,
            "reason": reason,
        }
    return _("Cannot reach the database (%(reason)s); check DATABASE_URL and that PostgreSQL is running.") % {
        "reason": reason
    }
