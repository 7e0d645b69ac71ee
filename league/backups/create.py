"""Making a backup from one snapshot of the database, while play goes on."""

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
from league.backups.credentials import lacks_digits_hash, with_digits_hashes, without_secrets
from league.backups.rows import columns_of, read_rows
from league.disk import PRIVATE, create_private, file_refusal
from league.progress import progress
from league.refusals import Refused

INCOMPLETE = ".incomplete"
"""The suffix of an empty file that marks the backup of the same name for `complete_backup`."""


class BackupSummary(NamedTuple):
    path: Path
    rows: int
    size: int


class Interrupted(Exception):
    """The site is stopping."""


def make_backup(path: Path, stopping: Event | None = None, *, quick: bool = False) -> BackupSummary:
    """With `quick`, slow hashes may be left for `complete_backup` to add."""
    rows = 0

    def counted(lines: Iterator[Any]) -> Iterator[Any]:
        nonlocal rows
        for line in progress(lines, _("Rows")):
            rows += isinstance(line, list)
            if lacks_digits_hash(line):
                create_private(path.with_suffix(INCOMPLETE))
            yield line

    with _writing(path), closing(_dump_database()) as dump:
        _refuse_to_replace_other_file(path)
        header = next(dump)
        lines = without_secrets(dump, str(settings.SECRET_KEY), quick=quick)
        archive.write(path, header, counted(_until(stopping, lines)))
    return BackupSummary(path, rows, path.stat().st_size)


def complete_backup(path: Path, stopping: Event | None = None) -> None:
    """Add the hashes that a quick backup left out."""
    if path.exists():
        with _rewriting(path) as (header, lines):
            archive.write(path, header, _until(stopping, with_digits_hashes(lines)))
    path.with_suffix(INCOMPLETE).unlink()


def remove_secrets(path: Path) -> None:
    """Rewrite a backup of version 1 in the current version."""
    with _rewriting(path) as (header, lines):
        if header.pop("version") == archive.VERSION_WITH_SECRETS:
            key = header.pop("secret_key", None) or str(settings.SECRET_KEY)
            archive.write(path, header, without_secrets(lines, key))


def _until(stopping: Event | None, lines: Iterator[Any]) -> Iterator[Any]:
    for line in lines:
        if stopping and stopping.is_set():
            raise Interrupted
        yield line


@contextmanager
def _rewriting(path: Path) -> Iterator[tuple[dict[str, Any], Iterator[Any]]]:
    """Reads a copy of the backup, since Windows cannot replace a file that is open."""
    with _writing(path), TemporaryFile(dir=path.parent) as copy:
        with path.open("rb") as file:
            shutil.copyfileobj(file, copy)
        yield archive.read(copy)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    """Take the backup lock. With it held, any draft of this site's is a killed backup's, and is removed."""
    try:
        settings.TRIKON_HOME.mkdir(mode=0o700, parents=True, exist_ok=True)
        with FileLock(settings.TRIKON_HOME / "backups.lock", mode=PRIVATE):
            for folder in {path.parent, settings.TRIKON_HOME / "backups", settings.TRIKON_HOME}:
                archive.remove_drafts(folder)
            yield
    except OSError as error:
        raise file_refusal(path, error) from error


def _dump_database() -> Generator[Any, None, None]:
    """The header, then each table."""
    with snapshot():
        migrations = schema.applied_migrations()
        yield {"made_at": timezone.now().isoformat(), "migrations": migrations}
        for name, model in schema.tables_after(migrations).items():
            yield {"table": name, "columns": list(columns_of(model)), "last_id": schema.last_id(model)}
            yield from read_rows(model)


def _refuse_to_replace_other_file(path: Path) -> None:
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            if not file.read(1) or archive.looks_like_backup(file):
                return
    message = _("%(path)s already exists and is not a backup; give the name of a new file.")
    raise Refused(message % {"path": path}, "file_exists")
