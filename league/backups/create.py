"""Copying everything, as it was at one moment, while play goes on."""

import shutil
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from threading import Event
from typing import Any, NamedTuple

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _
from filelock import FileLock

from league.audit.snapshot import snapshot
from league.backups import archive, schema
from league.backups.credentials import without_secrets
from league.backups.rows import columns_of, read_rows
from league.commands import progress
from league.disk import PRIVATE, file_refusal
from league.refusals import Refused


class BackupSummary(NamedTuple):
    path: Path
    rows: int
    size: int


class Interrupted(Exception):
    """The site is stopping."""


def make_backup(path: Path, stopping: Event | None = None) -> BackupSummary:
    rows = 0

    def counted(lines: Iterator[Any]) -> Iterator[Any]:
        nonlocal rows
        for line in progress(lines, _("Rows")):
            if stopping and stopping.is_set():
                raise Interrupted
            rows += isinstance(line, list)
            yield line

    with _writing(path), closing(_everything()) as lines:
        _spare_other_files(path)
        header = next(lines)
        archive.write(path, header, counted(without_secrets(lines, str(settings.SECRET_KEY))))
    return BackupSummary(path, rows, path.stat().st_size)


def remove_secrets(path: Path) -> None:
    """Write a backup of version 1 again, as today's."""
    with _writing(path), TemporaryFile(dir=path.parent) as copy:
        # Windows cannot replace a file that is open.
        with path.open("rb") as file:
            shutil.copyfileobj(file, copy)
        header, lines = archive.read(copy)
        if header.pop("version") == archive.VERSION_WITH_SECRETS:
            key = header.pop("secret_key", None) or str(settings.SECRET_KEY)
            archive.write(path, header, without_secrets(lines, key))


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """A site writes one backup at a time, so any draft of its own that it finds was left by a killed one."""
    try:
        settings.TRIKON_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(settings.TRIKON_HOME / "backups.lock", mode=PRIVATE):
            for folder in {path.parent, settings.TRIKON_HOME / "backups", settings.TRIKON_HOME}:
                archive.remove_drafts(folder)
            yield
    except OSError as error:
        raise file_refusal(path, error) from error


def _everything() -> Generator[Any, None, None]:
    """The header, then each table."""
    with snapshot():
        migrations = schema.applied_migrations()
        yield {"made_at": timezone.now().isoformat(), "migrations": migrations}
        for name, model in schema.tables_after(migrations).items():
            yield {"table": name, "columns": list(columns_of(model)), "last_id": schema.last_id(model)}
            yield from read_rows(model)


def _spare_other_files(path: Path) -> None:
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            if not file.read(1) or archive.looks_like_backup(file):
                return
    message = _("%(path)s already exists and is not a backup; give the name of a new file.")
    raise Refused(message % {"path": path}, "file_exists")
