"""The address at which phones can reach the site, for links and QR codes."""

from ipaddress import ip_address
from typing import Literal, NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.http.request import split_domain_port

from league.live.room import EVERYWHERE, room

LOCAL_DOMAINS = (".local", ".lan", ".internal", ".home.arpa")
OUTSIDE = "trikon.outside"
"""The key of an `OutsideVisit` in the ASGI scope. No header can set it."""


class OutsideVisit(NamedTuple):
    host: str
    open_to_staff: bool = False
    is_plain_http: bool = False
    """The tunnel says that the visitor did not use https."""


def outside_visit(request: HttpRequest) -> OutsideVisit | None:
    """None unless the request came to the outside listener."""
    visit: OutsideVisit | None = request.META.get("asgi.scope", {}).get(OUTSIDE)
    return visit


def is_closed_to_staff(request: HttpRequest) -> bool:
    visit = outside_visit(request)
    return visit is not None and not visit.open_to_staff


def site_url(request: HttpRequest) -> str:
    """Scheme, host and port, with no slash at the end."""
    if settings.TRIKON_PUBLIC_URL:
        return str(settings.TRIKON_PUBLIC_URL)
    if visit := outside_visit(request):
        return f"https://{visit.host}"
    host, port = split_domain_port(request.get_host())
    if is_this_machine_only(host) and (found := room_host(settings.TRIKON_HOST)):
        return f"{request.scheme}://{found}:{port}" if port else f"{request.scheme}://{found}"
    return f"{request.scheme}://{request.get_host()}"


def link_reach(url: str) -> Literal["computer", "network", "internet"]:
    """From where an address can be opened."""
    host = urlsplit(url).hostname or ""
    if is_this_machine_only(host):
        return "computer"
    try:
        is_local = not ip_address(host).is_global
    except ValueError:
        is_local = "." not in host or host.endswith(LOCAL_DOMAINS)
    return "network" if is_local else "internet"


def is_this_machine_only(host: str) -> bool:
    try:
        address = ip_address(host.strip("[]"))
    except ValueError:
        return host == "localhost" or host.endswith(".localhost")
    return address.is_loopback or address.is_unspecified


def room_host(bound_to: str) -> str | None:
    """What others should type to reach a server bound to this host; None if they cannot."""
    if bound_to in EVERYWHERE:
        return room.preferred_address()
    if is_this_machine_only(bound_to):
        return room.address or None
    return f"[{bound_to}]" if ":" in bound_to else bound_to
