"""The secret key, made at first use and kept in a file that only its owner can read."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from filelock import FileLock

from league.disk import PRIVATE, flush_to_disk, replace_durably


@cache
def secret_key(home: Path) -> str:
    path = home / "secret_key"
    if key := _read(path):
        return key
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(home / "secret_key.lock", mode=PRIVATE):
        if not _read(path):
            replace_durably(_write_draft(path, secrets.token_urlsafe(50)), path)
    return _read(path)


@contextmanager
def adopting_key(home: Path, key: str) -> Iterator[None]:
    """Make this the folder's key if the block succeeds. It is written first, in case the disk is full."""
    path = home / "secret_key"
    draft_path = _write_draft(path, key)
    try:
        yield
        replace_durably(draft_path, path)
    finally:
        draft_path.unlink(missing_ok=True)


def _write_draft(path: Path, key: str) -> Path:
    draft_path = path.with_suffix(".new")
    with open(draft_path, "w", opener=lambda name, flags: os.open(name, flags, PRIVATE)) as file:
        file.write(key)
        flush_to_disk(file)
    return draft_path


def _read(path: Path) -> str:
    return path.read_text().strip() if path.is_file() else ""
