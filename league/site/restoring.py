"""Bringing a club back from a backup, for `trikon restore` and the set-up page alike."""

from collections.abc import Iterator
from contextlib import ExitStack
from datetime import datetime
from typing import Any, NamedTuple

from django.conf import settings
from django.db import connection, transaction

from league import hooks
from league.backups import archive
from league.backups.restore import restore
from league.live.clocks import record_web_heartbeat
from league.players.club import clear_club_cache
from league.site.secret_key import adopting_key, secret_key


class RestoredClub(NamedTuple):
    made_at: datetime
    rows: int
    is_signed_out: bool
    is_paused: bool


def restore_club(header: dict[str, Any], lines: Iterator[Any], *, is_serving: bool = False) -> RestoredClub:
    """The first two are what `archive.read` returns. The caller holds the migration lock."""
    with ExitStack() as held:
        # Version 1 holds the key, which its sessions and calendar addresses need.
        # Processes that are running beside this one would go on with the old key.
        can_adopt = settings.TRIKON_KEY_IS_GENERATED and not (is_serving and settings.REDIS_URL)
        if can_adopt and isinstance(key := header.get("secret_key"), str):
            held.callback(secret_key.cache_clear)
            held.enter_context(adopting_key(settings.TRIKON_HOME, key))
        # One transaction, or running clocks could deal from a deck that the backup's holder knows.
        with connection.constraint_checks_disabled(), transaction.atomic():
            restored = restore(header, lines)
            clear_club_cache()
            hooks.discard_commitments()
            is_signed_out = header["version"] != archive.VERSION_WITH_SECRETS
            is_paused = is_signed_out and hooks.pause_all_play()
            if is_serving:
                record_web_heartbeat(separate_workers=bool(settings.REDIS_URL), after_gap=True)
    return RestoredClub(*restored, is_signed_out, is_paused)
