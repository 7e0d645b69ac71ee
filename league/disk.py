"""Telling a full disk from other failures."""

import errno
import shutil
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _

from league.refusals import Refused

POSTGRESQL_DISK_FULL = "53100"
NO_ROOM_BYTES = 2**20


def free_bytes() -> int:
    home: Path = settings.TRIKON_HOME
    return shutil.disk_usage(next(folder for folder in (home, *home.parents) if folder.exists())).free


def disk_is_full(error: BaseException | None) -> bool:
    """Looks through the error's causes too: Django wraps the driver's, and a rollback may fail in turn."""
    while error is not None:
        sqlite = getattr(error, "sqlite_errorname", "")
        if (
            getattr(error, "errno", None) in (errno.ENOSPC, errno.EDQUOT)
            or getattr(error, "sqlstate", None) == POSTGRESQL_DISK_FULL
            or sqlite == "SQLITE_FULL"
            # With no room for its side files, SQLite reports only that it cannot open or write them.
            or (sqlite.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")) and free_bytes() < NO_ROOM_BYTES)
        ):
            return True
        error = error.__cause__ or error.__context__
    return False


def full_disk_sentence(place: object) -> str:
    message = _("The disk that holds %(place)s is full; nothing is lost, so free some space and try again.")
    return message % {"place": place}


def file_trouble(path: object, error: OSError) -> Refused:
    if disk_is_full(error):
        return Refused(full_disk_sentence(path), "disk_full")
    message = _("Cannot use %(path)s (%(reason)s); check the path and its permissions.")
    return Refused(message % {"path": path, "reason": error.strerror}, "bad_path")
