"""Opening the club's database: locking, migrating, and explaining why it cannot be used."""

import gc
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.core.management.sql import emit_post_migrate_signal
from django.db import DatabaseError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone
from django.utils.translation import gettext as _
from filelock import BaseFileLock, FileLock, Timeout

from league.backups.listing import newest_sound, require_no_lost_club
from league.backups.schema import create_tables, require_known_migrations
from league.disk import PRIVATE, disk_is_full, full_disk_message, make_home_private
from league.refusals import Refused

MIGRATION_LOCK_KEY = 7_460_001
"""The key of PostgreSQL's advisory lock, so that two machines starting at once migrate in turn."""


def open_database(*, create: bool, to_restore: bool = False) -> None:
    """Apply any pending migrations. With `create`, an empty database is given its tables.

    With `to_restore`, a damaged or lost database gives way to an empty one, for the set-up page to fill.
    """
    make_home_private(settings.TRIKON_HOME)
    embedded = connection.vendor == "sqlite"
    if embedded and not create and not (Path(connection.settings_dict["NAME"]).is_file() and has_tables()):
        require_no_lost_club()
        raise Refused(
            _("There is no club in %(folder)s; set TRIKON_HOME to the club's folder.")
            % {"folder": settings.TRIKON_HOME}
        )
    with migration_lock():
        if to_restore and find_damage():
            set_damaged_database_aside()
        require_known_migrations()
        if not to_restore:
            require_no_lost_club()
        if not create and not has_tables():
            raise Refused(_("There is no club in this database; set DATABASE_URL to the club's database."))
        executor = MigrationExecutor(connection)
        plan = executor.migration_plan(executor.loader.graph.leaf_nodes())
        # Other commands may open a damaged file: `backup` saves what it can, and `verify` reports it.
        if (create or plan) and (damage := find_damage()):
            raise Refused(damaged_database_message(damage), "damaged_database")
        if not has_tables():
            with connection.constraint_checks_disabled(), transaction.atomic():
                create_tables([(migration.app_label, migration.name) for migration, _backwards in plan])
                # This adds the triggers and the permissions.
                emit_post_migrate_signal(0, False, connection.alias)
        elif plan:
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)


def find_damage(*, thorough: bool = False) -> str:
    """What SQLite's integrity check reports; empty if all is well, and on PostgreSQL."""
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


def set_damaged_database_aside() -> Path | None:
    """Rename a damaged database. It is not deleted, since it may hold more than the backup does."""
    if not find_damage(thorough=True):
        return None
    connection.close()
    # A connection that failed as it opened holds the file until collected, and Windows renames no open file.
    gc.collect()
    path = Path(connection.settings_dict["NAME"])
    aside = path.with_name(f"trikon.damaged-{timezone.now():%Y-%m-%d-%H%M%S}.sqlite3")
    for ending in ("-wal", "-shm", ""):
        with suppress(FileNotFoundError):
            Path(f"{path}{ending}").rename(f"{aside}{ending}")
    return aside


def is_damage(error: Exception) -> bool:
    return getattr(error.__cause__, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB"))


def damaged_database_message(reason: str) -> str:
    values = {"folder": settings.TRIKON_HOME, "reason": reason}
    if newest := newest_sound():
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
    return _sqlite_lock() if connection.vendor == "sqlite" else _postgresql_lock()


def _sqlite_lock() -> AbstractContextManager[object]:
    folder = Path(connection.settings_dict["NAME"]).parent
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(folder / "migrate.lock", mode=PRIVATE).acquire()
    except OSError as error:
        raise _unwritable_folder(folder, error) from error


@contextmanager
def _postgresql_lock() -> Iterator[None]:
    try:
        # Try one direct connection first. The pool would retry until its timeout, and hide the reason.
        connection.Database.connect(**connection.get_connection_params()).close()  # type: ignore[attr-defined]
    except connection.Database.Error as error:  # type: ignore[attr-defined]
        raise Refused(database_error_message(error)) from error
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK_KEY])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [MIGRATION_LOCK_KEY])


def _unwritable_folder(folder: Path, error: OSError) -> Refused:
    if disk_is_full(error):
        return Refused(full_disk_message(folder), "disk_full")
    message = _("Cannot write to %(folder)s; set TRIKON_HOME to a folder of your own.")
    return Refused(message % {"folder": folder})


def database_error_message(error: Exception) -> str:
    if disk_is_full(error):
        return full_disk_message(settings.TRIKON_HOME if connection.vendor == "sqlite" else "PostgreSQL")
    reason = (str(error).strip().splitlines() or [type(error).__name__])[0].rstrip(".")
    if is_damage(error):
        return damaged_database_message(reason)
    if connection.vendor == "sqlite":
        return _("Cannot use the database in %(folder)s (%(reason)s); check TRIKON_HOME and the disk.") % {
            "folder": settings.TRIKON_HOME,
            "reason": reason,
        }
    return _("Cannot reach the database (%(reason)s); check DATABASE_URL and that PostgreSQL is running.") % {
        "reason": reason
    }


def lock_data_folder() -> BaseFileLock:
    """Only one site may run on a folder: a second would never be told of the first one's moves."""
    lock = FileLock(settings.TRIKON_HOME / "serve.lock", mode=PRIVATE, blocking=False)
    try:
        settings.TRIKON_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire()
    except Timeout as error:
        raise Refused(
            _("Trikon is already running on %(folder)s; use that one, or stop it first.")
            % {"folder": settings.TRIKON_HOME},
            "already_running",
        ) from error
    except OSError as error:
        raise _unwritable_folder(settings.TRIKON_HOME, error) from error
    return lock
