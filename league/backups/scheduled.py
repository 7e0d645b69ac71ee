"""The backups that the site makes by itself: daily, before an upgrade, and at the organiser's request."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.backups import archive
from league.backups.create import (
    INCOMPLETE,
    BackupSummary,
    Interrupted,
    complete_backup,
    make_backup,
    remove_secrets,
)
from league.backups.listing import STAMP, Occasion, folder, list_backups
from league.backups.schema import holds_data
from league.disk import file_refusal
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused

logger = logging.getLogger(__name__)
DAY = timedelta(days=1)
MAX_DELAY = timedelta(hours=6)
CHECK_EVERY_SECONDS = 60
RETRY_SECONDS = 600


def makes_its_own() -> bool:
    return connection.vendor == "sqlite" and not settings.TRIKON_DEMO


def save_backup(occasion: Occasion, stopping: threading.Event | None = None) -> BackupSummary:
    """Make a backup, and only then delete the oldest of its kind."""
    path = folder() / f"{timezone.now():{STAMP}}-{occasion.value}.trikon"
    before = [old.path for old in list_backups(occasion)]
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        # The site cannot start until the backup before an upgrade is made.
        made = make_backup(path, stopping, quick=occasion == Occasion.UPGRADE)
        # Listed beforehand, so a backup that another process made meanwhile is never deleted.
        others = [old for old in before if old != path]
        for old in others[max(0, settings.TRIKON_KEEP_BACKUPS - 1) :]:
            # Windows cannot delete one that is being downloaded or copied. The next backup will.
            with suppress(PermissionError):
                old.unlink(missing_ok=True)
    except OSError as error:
        raise file_refusal(folder(), error) from error
    return made


def back_up_now(*, by: Actor) -> Path:
    require_role(by, Role.ORGANISER)
    path = save_backup(Occasion.MANUAL).path
    record(by, gettext_noop("Made a backup"), file=path.name)
    return path


def with_secrets() -> list[Path]:
    """The backups of version 1 in the site's folders, whatever their names."""
    files = [*folder().glob("*"), *settings.TRIKON_HOME.glob("*.trikon")]
    return sorted(path for path in files if archive.version_of(path) == archive.VERSION_WITH_SECRETS)


def remove_old_secrets(*, by: Actor) -> None:
    require_role(by, Role.ORGANISER)
    damaged = []
    for path in with_secrets():
        try:
            remove_secrets(path)
        except Refused as refusal:
            if refusal.code != "damaged_backup":
                raise
            damaged.append(path.name)
        else:
            record(by, gettext_noop("Removed the sign-in links from a backup"), file=path.name)
    if damaged:
        message = _("These files are damaged and cannot be restored, so delete them: %(names)s.")
        raise Refused(message % {"names": ", ".join(damaged)}, "damaged_backup")


def daily_is_due(grace: timedelta = timedelta(0)) -> bool:
    # One that is dated ahead was made under a wrong clock, and must not hold the others up.
    now = timezone.now()
    return not any(now - DAY - grace < old.made_at <= now for old in list_backups(Occasion.DAILY))


def make_daily_if_due(
    in_play: Callable[[], bool] = lambda: False, stopping: threading.Event | None = None
) -> None:
    """A backup slows play, so it waits for play to end, but no longer than `MAX_DELAY`."""
    if daily_is_due() and holds_data() and (daily_is_due(MAX_DELAY) or not in_play()):
        logger.info("Made the daily backup, %s.", save_backup(Occasion.DAILY, stopping).path.name)


def complete_backups(in_play: Callable[[], bool], stopping: threading.Event | None = None) -> None:
    for marker in folder().glob(f"*{INCOMPLETE}"):
        if not in_play():
            complete_backup(marker.with_suffix(".trikon"), stopping)


@contextmanager
def daily_backups(in_play: Callable[[], bool]) -> Iterator[None]:
    """Run the backup thread. It reads the files' dates, so a day missed while off or asleep is made up."""
    stopping = threading.Event()

    def run() -> None:
        pause = 0
        while not stopping.wait(pause):
            pause = CHECK_EVERY_SECONDS
            try:
                make_daily_if_due(in_play, stopping)
                complete_backups(in_play, stopping)
            except Interrupted:
                return
            except Exception as error:
                logger.error("The daily backup failed: %s", error, exc_info=not isinstance(error, Refused))
                pause = RETRY_SECONDS
            finally:
                connection.close()

    thread = threading.Thread(target=run, name="daily-backup", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join(5)


def back_up_before_migrating(plan: list[Any], **_signal: object) -> None:
    """Runs before every `migrate`. If the backup fails, the migration does not begin."""
    if plan and makes_its_own() and holds_data():
        save_backup(Occasion.UPGRADE)
