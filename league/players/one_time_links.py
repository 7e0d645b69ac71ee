"""The secrets of the links under /setup/. Only someone who can open the data folder learns one.

No address would prove as much, since tunnels and proxies call from 127.0.0.1 too.
"""

import hashlib
import secrets
import time
from contextlib import suppress
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils.crypto import constant_time_compare, salted_hmac

from league.disk import create_private

RESET_SECONDS = 15 * 60


def _setup_salt() -> Path:
    return Path(settings.TRIKON_HOME, "trikon.setup")


def setup_token() -> str:
    """Derived from the site's secret key, so that every process knows it. It is void once the club exists."""
    salt = _setup_salt().read_bytes() if _setup_salt().is_file() else b""
    return salted_hmac("trikon.first_start", salt, algorithm="sha256").hexdigest()[:32]


def is_setup_token(token: str) -> bool:
    return constant_time_compare(token, setup_token())


def spend_setup_token() -> None:
    """So that it stays void if the database is ever lost. Servers share no folder, and keep theirs."""
    if connection.vendor == "sqlite":
        with suppress(OSError):
            create_private(_setup_salt())
            _setup_salt().write_text(secrets.token_hex(16))


def _reset_file(token: str) -> Path:
    return Path(settings.TRIKON_HOME, f"trikon.reset-{hashlib.sha256(token.encode()).hexdigest()}")


def new_reset_token() -> str:
    """It replaces any earlier one."""
    for old in settings.TRIKON_HOME.glob("trikon.reset-*"):
        old.unlink(missing_ok=True)
    token = secrets.token_hex(16)
    create_private(_reset_file(token))
    return token


def is_reset_token(token: str) -> bool:
    try:
        return abs(time.time() - _reset_file(token).stat().st_mtime) < RESET_SECONDS
    except OSError:
        return False


def spend_reset_token(token: str) -> bool:
    """Of two who try at once, only one is told True."""
    if not is_reset_token(token):
        return False
    try:
        _reset_file(token).unlink()
    except FileNotFoundError:
        return False
    return True
