"""The files by which `trikon open` finds the site that runs on a data folder, and asks it to stop."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from django.conf import settings

from league.database import lock_data_folder
from league.disk import create_private
from league.refusals import Refused


class RunningSite(NamedTuple):
    pid: int
    url: str
    """Where this computer reaches it, with no slash at the end."""


def _note(folder: Path | None = None) -> Path:
    return Path(folder or settings.TRIKON_HOME, "running.json")


def _stop_request() -> Path:
    return Path(settings.TRIKON_HOME, "stop")


def forget_site() -> None:
    """A site that was killed leaves its files behind. Call it only while holding the data folder."""
    for path in (_note(), _stop_request()):
        with suppress(OSError):
            path.unlink()


@contextmanager
def announced(url: str) -> Iterator[None]:
    # On a full disk the site should still start.
    with suppress(OSError):
        create_private(_note())
        _note().write_text(json.dumps(RunningSite(os.getpid(), url)._asdict()))
    try:
        yield
    finally:
        forget_site()


def is_folder_in_use() -> bool:
    """The lock decides, since it goes with the process however that ends."""
    try:
        lock = lock_data_folder()
    except Refused as refusal:
        if refusal.code != "already_running":
            raise
        return True
    forget_site()
    lock.release()
    return False


def announced_site(folder: Path | None = None) -> RunningSite | None:
    """None while the site is starting or stopping. It means nothing unless the folder is in use."""
    try:
        return RunningSite(**json.loads(_note(folder).read_text()))
    except (OSError, ValueError, TypeError):
        return None


def ask_to_stop() -> None:
    """A file, since Windows has no signal for a program without a console. An empty one fits a full disk."""
    create_private(_stop_request())


def is_asked_to_stop() -> bool:
    return _stop_request().exists()
