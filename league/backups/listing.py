"""The backups in the site's own folder. It loads no model: `trikon` imports it before Django starts."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from django.conf import settings
from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.backups import archive
from league.backups.schema import HOUSEKEEPING, holds_data
from league.disk import file_refusal
from league.refusals import Refused

STAMP = "%Y-%m-%d-%H%M%S"
NAME = re.compile(r"(\d{4}-\d\d-\d\d-\d{6})-(daily|upgrade|manual)\.trikon")


class Occasion(models.TextChoices):
    DAILY = "daily", gettext_lazy("Daily")
    UPGRADE = "upgrade", gettext_lazy("Before an upgrade")
    MANUAL = "manual", gettext_lazy("Made by an organiser")


class BackupFile(NamedTuple):
    made_at: datetime
    occasion: Occasion
    path: Path
    size: int


def folder() -> Path:
    return Path(settings.TRIKON_HOME, "backups")


def list_backups(occasion: Occasion | None = None) -> list[BackupFile]:
    """The newest first. Files under other names are the organiser's own, and are left alone."""
    found = []
    for path in folder().glob("*.trikon"):
        if (name := NAME.fullmatch(path.name)) and occasion in (None, name[2]):
            try:
                made_at = datetime.strptime(name[1], STAMP).replace(tzinfo=UTC)
                found.append(BackupFile(made_at, Occasion(name[2]), path, path.stat().st_size))
            except (ValueError, FileNotFoundError):
                continue
    return sorted(found, reverse=True)


def newest_sound() -> Path | None:
    """The newest backup that is undamaged and holds a club."""
    for backup in list_backups():
        with suppress(Refused, OSError), backup.path.open("rb") as file:
            table = ""
            for line in archive.read(file)[1]:
                if isinstance(line, dict):
                    table = line.get("table", "")
                elif table not in HOUSEKEEPING:
                    return backup.path
    return None


def set_backups_aside() -> None:
    """Before a new club begins beside a lost one's backups, which its own would replace one by one."""
    if list_backups():
        try:
            folder().rename(folder().with_name(f"backups-until-{datetime.now(UTC):{STAMP}}"))
        except OSError as error:
            raise file_refusal(folder(), error) from error


def require_no_lost_club() -> None:
    """Refuse an empty database beside a club's backups: a new club's daily backups would replace them."""
    if settings.TRIKON_DEMO or not list_backups() or holds_data():
        return
    if newest := newest_sound():
        message = _(
            "The database is empty or missing, but %(folder)s holds a club's backups; move that folder away "
            'to start a new club, or bring the club back with: trikon restore "%(backup)s"'
        )
        raise Refused(message % {"folder": folder(), "backup": newest}, "lost_database")
