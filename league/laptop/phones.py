"""Letting the room's phones in. The choice is this computer's, so it is in a file and in no backup."""

import json
import time
from pathlib import Path

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.disk import create_private, file_refusal, flush_to_disk, replace_durably
from league.live import networks
from league.live.changes import announce, changed
from league.live.room import EVERYWHERE, RoomChoice, room
from league.live.site_url import room_host
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused

TOPIC = "laptop:1"
MAX_PHONES_COUNTED = 1000


def _file() -> Path:
    return Path(settings.TRIKON_HOME, "phones.json")


def remembered_choice() -> RoomChoice | None:
    try:
        interface, address, port = json.loads(_file().read_text())
        return RoomChoice(str(interface), str(address), int(port)) if 0 < int(port) < 2**16 else None
    except (OSError, ValueError, TypeError):
        return None


def why_not_a_laptop() -> str:
    return "" if room.port else _("This site runs on a server, and is started and stopped there.")


def why_no_choice() -> str:
    if room.fixed_host and room.fixed_host not in EVERYWHERE:
        message = _("Trikon was started with --host %(host)s, and answers only there.")
        return message % {"host": room.fixed_host}
    return why_not_a_laptop()


def can_let_in() -> bool:
    return not why_no_choice()


def phones_url() -> str | None:
    host = room_host(room.fixed_host or "127.0.0.1")
    return host and f"http://{host}:{room.port}"


def outdated_url() -> str | None:
    """The address that cards were printed with, if the site now answers at another."""
    if not (room.choice and can_let_in()):
        return None
    chosen = f"http://{room.choice.address}:{room.choice.port}"
    return None if phones_url() in (None, chosen) else chosen


@transaction.atomic
def let_phones_in(address: str, *, by: Actor) -> None:
    require_role(by, Role.ORGANISER)
    if sentence := why_no_choice():
        raise Refused(sentence, "fixed_host")
    network = next((one for one in networks.own_networks() if one.address == address), None)
    if network is None:
        raise Refused(_("This computer is not on that network now. Choose one from the list."), "no_network")
    if (choice := RoomChoice(network.interface, address, room.port)) != room.choice:
        record(by, gettext_noop("Opened the site to phones"))
        _remember(choice)


@transaction.atomic
def shut_phones_out(*, by: Actor) -> None:
    require_role(by, Role.ORGANISER)
    if room.fixed_host:
        message = _("Trikon was started with --host. Start it without that to switch phones on and off here.")
        raise Refused(message, "fixed_host")
    if room.choice:
        record(by, gettext_noop("Closed the site to phones"))
        _remember(None)


def _remember(choice: RoomChoice | None) -> None:
    draft = _file().with_suffix(".new")
    try:
        create_private(draft)
        with draft.open("w") as file:
            json.dump(choice, file)
            flush_to_disk(file)
        replace_durably(draft, _file())
    except OSError as error:
        raise file_refusal(_file(), error) from error
    if not (choice and room.choice and choice.address == room.address):
        room.phones = set()
    room.choice = choice
    changed(TOPIC)


def note_request(client: str, server: str) -> None:
    """A request that came to a network's address from another device. Only a sign: it grants nothing."""
    if client == server or server in ("127.0.0.1", "::1", "::ffff:127.0.0.1"):
        return
    room.phone_seen_at = time.monotonic()
    if client not in room.phones and len(room.phones) < MAX_PHONES_COUNTED:
        room.phones.add(client)
        announce(TOPIC)
