"""Keeping out of a backup whatever would sign its finder in, and in it enough to know a card again.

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
from league.players.models import RestoredSecret, new_link_token
from league.players.restored import DigitsHasher, calendar_key, card_digits, digest_of, event_id_key

Kind = RestoredSecret.Kind
LEFT_OUT = {"django_session", "players_deskcode", "players_wrongcode", "site_signinattempt"}
"""Tables whose rows are secrets, or guesses at one. Sessions also hold the uploads being previewed."""
PLAYERS, LOGINS = "players_player", "players_user"
MAX_THREADS = 4


def without_secrets(lines: Iterable[Any], secret_key: str) -> Iterator[Any]:
    """The same lines without the secrets, and then a line with the hash of each that must go on working."""
    table, columns = "", []
    links: dict[int, str] = {}
    logins: list[int] = []
    for line in lines:
        if isinstance(line, dict):
            table, columns = line["table"], line["columns"]
        elif table in LEFT_OUT:
            continue
        elif table == PLAYERS:
            player = dict(zip(columns, line, strict=True))
            if not player["is_guest"]:
                links[player["id"]] = player["link_token"]
            line = list((player | {"link_token": None}).values())
        elif table == LOGINS:
            logins.append(line[columns.index("id")])
        yield line
    yield from _cards(links)
    for pk in logins:
        yield {"kind": Kind.CALENDAR, "user_id": pk, "digest": digest_of(calendar_key(pk, secret_key))}
    if logins:
        yield {"kind": Kind.EVENT_IDS, "digest": event_id_key(secret_key)}


def _cards(links: dict[int, str]) -> Iterator[dict[str, Any]]:
    """A slow hash is made once for each card, and kept in the site's folder for the next backups."""
    path = Path(settings.TRIKON_HOME, "trikon.card-hashes")
    known = _read_hashes(path)
    hasher = DigitsHasher()

    def card(player_id: int) -> dict[str, Any]:
        digest = digest_of(links[player_id])
        slow = known.get(digest) or hasher.encode(card_digits(links[player_id]), hasher.salt())
        return {"kind": Kind.CARD, "player_id": player_id, "digest": digest, "digits_hash": slow}

    create_private(path)
    with ThreadPool(min(MAX_THREADS, os.cpu_count() or 1)) as threads, path.open("a") as file:
        for line in threads.imap(card, links):
            if line["digest"] not in known:
                # The line break comes first, so that a line cut short by a kill spoils no other.
                file.write("\n" + json.dumps({line["digest"]: line["digits_hash"]}))
            yield line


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


def keep_hashes(hashes: list[RestoredSecret]) -> None:
    # A site that was restored before, or is given its key, has some of them already.
    RestoredSecret.objects.bulk_create(hashes, batch_size=500, ignore_conflicts=True)
