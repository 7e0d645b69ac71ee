"""Replacing a backup's secrets with hashes, so that it signs nobody in but cards work after a restore.

It works on a backup's lines and not on models, since the tables may be an earlier release's.
"""

import json
import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from multiprocessing.pool import ThreadPool
from pathlib import Path
from typing import Any

from django.conf import settings

from league.disk import create_private
from league.players.models import Player, RestoredSecret, new_link_token
from league.players.restored_secrets import DigitsHasher, calendar_key, card_digits, digest_of, event_id_key

Kind = RestoredSecret.Kind
EXCLUDED_TABLES = {
    "django_session",
    "messaging_channelstate",
    "online_secret",
    "players_deskcode",
    "players_wrongcode",
    "site_signinattempt",
}
"""Tables whose rows are secrets, or guesses at one. Sessions also hold the uploads being previewed.

A channel of messages with no state knows that it was restored.
"""
PLAYERS, LOGINS = "players_player", "players_user"
MAX_THREADS = 4
MAX_QUICK_HASHES = 60
"""About three seconds' work."""


def without_secrets(lines: Iterable[Any], secret_key: str, *, quick: bool = False) -> Iterator[Any]:
    """The same lines without the secrets, and then a line with the hash of each that must go on working.

    With `quick`, if many cards' digits have no cached hash, their lines are left without one.
    """
    table, columns = "", []
    links: dict[int, str] = {}
    logins: list[int] = []
    for line in lines:
        if isinstance(line, dict):
            table, columns = line["table"], line["columns"]
        elif table in EXCLUDED_TABLES:
            continue
        elif table == PLAYERS:
            player = dict(zip(columns, line, strict=True))
            # Earlier releases called that column `is_guest`.
            if not player.get("is_practice_only", player.get("is_guest")):
                links[player["id"]] = player["link_token"]
            line = list((player | {"link_token": None}).values())
        elif table == LOGINS:
            logins.append(line[columns.index("id")])
        yield line
    yield from _card_lines(links, quick=quick)
    for pk in logins:
        yield {"kind": Kind.CALENDAR, "user_id": pk, "digest": digest_of(calendar_key(pk, secret_key))}
    if logins:
        yield {"kind": Kind.EVENT_IDS, "digest": event_id_key(secret_key)}


def _card_lines(links: dict[int, str], *, quick: bool = False) -> Iterator[dict[str, Any]]:
    """The digits' slow hash is made once for each card, and cached in the site's folder."""
    path = Path(settings.TRIKON_HOME, "trikon.card-hashes")
    known = _read_hashes(path)
    hasher = DigitsHasher()
    skip_new = quick and sum(digest_of(link) not in known for link in links.values()) > MAX_QUICK_HASHES

    def card(player_id: int) -> dict[str, Any]:
        digest = digest_of(links[player_id])
        digits_hash = known.get(digest, "")
        if not (digits_hash or skip_new):
            digits_hash = hasher.encode(card_digits(links[player_id]), hasher.salt())
        return {"kind": Kind.CARD, "player_id": player_id, "digest": digest, "digits_hash": digits_hash}

    create_private(path)
    # Hashing releases the GIL, so one spare core is enough to keep moves quick.
    thread_count = max(1, min(MAX_THREADS, (os.cpu_count() or 1) - 1))
    with ThreadPool(thread_count) as threads, path.open("a") as file:
        for line in threads.imap(card, links):
            if line["digits_hash"] and line["digest"] not in known:
                # The line break comes first, so that a line cut short by a kill spoils no other.
                file.write("\n" + json.dumps({line["digest"]: line["digits_hash"]}))
            yield line


def lacks_digits_hash(line: Any) -> bool:
    return isinstance(line, dict) and line.get("digits_hash") == ""


def with_digits_hashes(lines: Iterable[Any]) -> Iterator[Any]:
    """A quick backup's lines, with the hashes that it left out. A card revoked meanwhile gets none."""
    lacking = {}
    for line in lines:
        if lacks_digits_hash(line):
            lacking[line["digest"]] = line
        else:
            yield line
    links = Player.objects.values_list("pk", "link_token")
    yield from _card_lines({pk: link for pk, link in links if lacking.pop(digest_of(link), None)})
    yield from lacking.values()


def _read_hashes(path: Path) -> dict[str, str]:
    known: dict[str, str] = {}
    for line in path.read_bytes().splitlines() if path.exists() else ():
        with suppress(ValueError):
            known |= json.loads(line)
    return known


def with_new_links(lines: Iterable[Any], hashes: list[RestoredSecret]) -> Iterator[Any]:
    """The tables' lines, with a new link for each player who has none. The other lines go into `hashes`."""
    link_at = None
    for line in lines:
        if isinstance(line, list):
            if link_at is not None and line[link_at] is None:
                line[link_at] = new_link_token()
        elif "kind" in line:
            hashes.append(RestoredSecret(**line))
            continue
        else:
            link_at = line["columns"].index("link_token") if line["table"] == PLAYERS else None
        yield line
