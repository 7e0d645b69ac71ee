"""The secret key, made at first use and kept in a file that only its owner can read."""

import os
import secrets
from functools import cache
from pathlib import Path

from filelock import FileLock


@cache
def secret_key(home: Path) -> str:
    path = home / "secret_key"
    if key := read(path):
        return key
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    with FileLock(home / "secret_key.lock"):
        if not read(path):
            draft = path.with_suffix(".new")
            with open(draft, "w", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
                file.write(secrets.token_urlsafe(50))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(path)
    return read(path)


def read(path: Path) -> str:
    return path.read_text().strip() if path.is_file() else ""
