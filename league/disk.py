"""Private files, writes that outlast a power cut, and telling a full disk from other failures."""

import errno
import os
import shutil
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from django.conf import settings
from django.utils.translation import gettext as _

from league.refusals import Refused

POSTGRESQL_DISK_FULL = "53100"
MIN_FREE_BYTES = 2**20
REPLACE_TRIES, REPLACE_PAUSE_SECONDS = 40, 0.05
PRIVATE = 0o600
PRIVATE_FILES = ("trikon.*", "secret_key*", "*.lock", "backups", "backups/*.trikon", "demo")


def make_private(*paths: Path) -> None:
    """Missing paths are skipped, and so are disks with no permissions, such as a FAT memory stick."""
    for path in paths:
        with suppress(OSError):
            path.chmod(0o700 if path.is_dir() else PRIVATE)


def create_private(path: Path) -> None:
    # It must not open a file that exists: closing it would drop this process's locks on a database.
    with suppress(FileExistsError):
        path.touch(PRIVATE, exist_ok=False)


def make_home_private(home: Path) -> None:
    """The folder itself may be used for other things too, so only Trikon's own files are changed."""
    make_private(*(path for pattern in PRIVATE_FILES for path in home.glob(pattern)))


def flush_to_disk(file: IO[Any]) -> None:
    file.flush()
    os.fsync(file.fileno())
    if sys.platform == "darwin":
        import fcntl

        # On macOS `fsync` only reaches the drive's cache. Network drives do not support the full flush.
        with suppress(OSError):
            fcntl.fcntl(file.fileno(), fcntl.F_FULLFSYNC)


def replace_file(draft: Path, path: Path) -> None:
    """Windows refuses while either file is open, and a virus scanner opens each new one for a moment."""
    for _try in range(REPLACE_TRIES if sys.platform == "win32" else 0):
        with suppress(PermissionError):
            draft.replace(path)
            return
        time.sleep(REPLACE_PAUSE_SECONDS)
    draft.replace(path)


def replace_durably(draft: Path, path: Path) -> None:
    replace_file(draft, path)
    # A rename is durable only once its folder is flushed. Windows and some file systems cannot do that.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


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
            # With no room for its -wal and -shm files, SQLite reports only that it cannot open or write them.
            or (sqlite.startswith(("SQLITE_IOERR", "SQLITE_CANTOPEN")) and free_bytes() < MIN_FREE_BYTES)
        ):
            return True
        error = error.__cause__ or error.__context__
    return False


def full_disk_message(place: object) -> str:
    message = _("The disk that holds %(place)s is full; nothing is lost, so free some space and try again.")
    return message % {"place": place}


def file_refusal(path: object, error: OSError) -> Refused:
    if disk_is_full(error):
        return Refused(full_disk_message(path), "disk_full")
    message = _("Cannot use %(path)s (%(reason)s); check the path and its permissions.")
    return Refused(message % {"path": path, "reason": error.strerror}, "bad_path")
