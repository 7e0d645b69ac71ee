"""Copying everything, as it was at one moment, while play goes on."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _

from league.audit.snapshot import snapshot
from league.backups import archive, schema
from league.backups.rows import columns_of, read_rows
from league.commands import progress
from league.disk import file_trouble
from league.refusals import Refused


class Made(NamedTuple):
    path: Path
    rows: int
    size: int


def make_backup(path: Path) -> Made:
    counts: Counter[str] = Counter()
    try:
        _spare_other_files(path)
        with snapshot():
            migrations = schema.applied_migrations()
            header = {
                "made_at": timezone.now().isoformat(),
                "migrations": migrations,
                # A key that was given in the environment is kept apart on purpose.
                "secret_key": str(settings.SECRET_KEY) if settings.TRIKON_KEY_IS_GENERATED else None,
            }
            archive.write(path, header, progress(_lines(schema.tables_after(migrations), counts), _("Rows")))
    except OSError as error:
        raise file_trouble(path, error) from error
    return Made(path, counts.total(), path.stat().st_size)


def _lines(tables: schema.Tables, counts: Counter[str]) -> Iterator[object]:
    for name, model in tables.items():
        yield {"table": name, "columns": list(columns_of(model)), "last_id": schema.last_id(model)}
        for row in read_rows(model):
            counts[name] += 1
            yield row


def _spare_other_files(path: Path) -> None:
    if not path.exists():
        return
    if path.is_file():
        with path.open("rb") as file:
            if not file.read(1) or archive.looks_like_backup(file):
                return
    message = _("%(path)s already exists and is not a backup; give the name of a new file.")
    raise Refused(message % {"path": path}, "file_exists")
