"""Switching the outside address on and off, trusting its server, and opening it to staff."""

import re
from urllib.parse import urlsplit

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.live.changes import changed
from league.online.secrets import get_secret, set_secret
from league.online.ssh_keys import ensure_private_key, fingerprint
from league.outside.address import current_access, serving
from league.outside.models import OutsideAccess
from league.outside.ssh_command import LOCALHOST_RUN, SshCommand, read_command
from league.players.club import lock_club
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused

Route = OutsideAccess.Route
COMMAND, PRIVATE_KEY = "outside.command", "outside.private_key"
TOPIC = "outside:1"
STATE = ("announced_address", "offered_key", "problem", "working_since", "lost_at")
HOST = re.compile(r"([a-z0-9-]{1,63}\.)*[a-z0-9-]{1,63}")


def why_unavailable() -> str | None:
    if settings.TRIKON_REHEARSAL:
        return _("A rehearsal stays on this computer.")
    if settings.TRIKON_PUBLIC_URL:
        sentence = _("This site already has its own address, %(address)s, and needs no other.")
        return sentence % {"address": settings.TRIKON_PUBLIC_URL}
    if settings.REDIS_URL and not serving.is_possible:
        return _("A site with several web processes gets its address from TRIKON_PUBLIC_URL.")
    return None


def read_address(text: str) -> str:
    """As a browser names it in `Origin`: https, in lower-case ASCII, with no default port and no path."""
    if not (text := text.strip()):
        return ""
    try:
        url = urlsplit(text if "://" in text else f"https://{text}")
        host, port = (url.hostname or "").encode("idna").decode().removesuffix("."), url.port
        is_bare = not (url.path.strip("/") or url.query or url.username)
        if url.scheme == "https" and is_bare and HOST.fullmatch(host) and len(host) < 254 and port != 0:
            return f"https://{host}" if port in (None, 443) else f"https://{host}:{port}"
    except ValueError:
        pass
    sentence = _("Give an https address with nothing after the name, such as https://club.example.org")
    raise Refused(sentence, "bad_address")


@transaction.atomic
def switch_on(route: str, *, command: str = "", address: str = "", port: int = 8001, by: Actor) -> None:
    """An empty `command` keeps the stored one. A working tunnel is left alone if nothing has changed."""
    access = _lock(by)
    if sentence := why_unavailable():
        raise Refused(sentence, "unavailable")
    wanted: dict[str, object] = {"enabled": True, "route": Route(route)}
    wanted["address"] = "" if route == Route.LOCALHOST_RUN else read_address(address)
    stored = get_secret(COMMAND) or ""
    if route == Route.PROGRAM:
        if not wanted["address"]:
            raise Refused(_("Type the address that the tunnel program gave you."), "bad_address")
        if not 1024 <= port <= 65535:
            raise Refused(_("Choose a port from 1024 to 65535."), "bad_port")
        if port == serving.room_port:
            raise Refused(_("That is the room's own port. Choose another."), "bad_port")
        wanted["port"], command = port, stored
    else:
        kept = stored if stored != LOCALHOST_RUN else ""
        command = LOCALHOST_RUN if route == Route.LOCALHOST_RUN else command.strip() or kept
        if (server := read_command(command).server) != access.server:
            wanted |= {"server": server, "host_key": ""}
        ensure_private_key(PRIVATE_KEY)
    is_changed = command != get_secret(COMMAND) or any(
        getattr(access, name) != value for name, value in wanted.items()
    )
    if is_changed:
        set_secret(COMMAND, command)
        wanted["announced_address"] = ""
        record(by, gettext_noop("Switched the outside address on"), route=route)
    if is_changed or access.problem:
        _start_afresh(access, **wanted)


@transaction.atomic
def switch_off(*, by: Actor) -> None:
    """The settings are kept, and tables that waited for the tunnel play on."""
    if (access := _lock(by)).enabled:
        _start_afresh(access, enabled=False, announced_address="", lost_at=None)
        record(by, gettext_noop("Switched the outside address off"))


@transaction.atomic
def trust_server(shown: str, *, by: Actor) -> None:
    """`shown` is the fingerprint that the organiser saw."""
    access = _lock(by)
    if access.host_key and shown == fingerprint(access.host_key):
        return
    if not access.offered_key or shown != fingerprint(access.offered_key):
        raise Refused(_("The server now shows another key. Check its fingerprint again."), "key_changed")
    _start_afresh(access, host_key=access.offered_key)
    record(by, gettext_noop("Trusted the key of the tunnel's server"), fingerprint=shown)


@transaction.atomic
def set_open_to_staff(is_open: bool, *, by: Actor) -> None:
    if (access := _lock(by)).open_to_staff != is_open:
        access.open_to_staff = is_open
        access.save()
        if is_open:
            record(by, gettext_noop("Opened the staff desk to the outside"))
        else:
            record(by, gettext_noop("Closed the staff desk to the outside"))


def _lock(by: Actor) -> OutsideAccess:
    require_role(by, Role.ORGANISER)
    lock_club()
    return OutsideAccess.objects.select_for_update(no_key=True).first() or current_access()


def _start_afresh(access: OutsideAccess, **values: object) -> None:
    for name, value in ({"problem": "", "offered_key": "", "working_since": None} | values).items():
        setattr(access, name, value)
    access.version += 1
    access.save()
    changed(TOPIC)


def state_of(access: OutsideAccess) -> dict[str, object]:
    return {name: getattr(access, name) for name in STATE}


def store_state(access: OutsideAccess) -> None:
    """Nothing is written if the organiser has changed the settings since they were read."""
    OutsideAccess.objects.filter(pk=access.pk, version=access.version).update(**state_of(access))
    changed(TOPIC)


def is_restored() -> bool:
    """Backups hold no secrets, so that a copy of the club never takes its tunnel."""
    return get_secret(COMMAND) is None


def tunnel_secrets() -> tuple[SshCommand, str]:
    """The command and the private key."""
    return read_command(get_secret(COMMAND) or ""), get_secret(PRIVATE_KEY) or ""
