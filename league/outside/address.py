"""Where members can reach the site from home."""

import math
import socket
import time
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings

from league.live.site_url import link_reach
from league.outside.models import OutsideAccess, TunnelProblem

MAX_WAIT = timedelta(minutes=5)
"""The longest that a table waits for a lost tunnel."""
MAX_DOUBT = timedelta(seconds=20)
"""Longer than it takes to notice a tunnel that hangs."""
SECONDS_AFTER_TROUBLE = 8


@dataclass
class Serving:
    """What `trikon serve` has told this process."""

    is_possible: bool = False
    """It is the only web process, on a site with no `TRIKON_PUBLIC_URL`."""
    room_port: int = 0
    listener: socket.socket | None = None
    """Of `--outside-port`."""

    @property
    def port(self) -> int | None:
        return self.listener.getsockname()[1] if self.listener else None


serving = Serving()


@dataclass
class TunnelWatch:
    """What this process's monitor knows, long before it calls the tunnel lost. By `time.monotonic`."""

    looked_at: float = -math.inf
    heard_at: float = -math.inf
    """When a visitor or a check last came through."""
    troubled_at: float = -math.inf
    """When a check last failed or was slow."""
    expected_at: float = -math.inf
    """When the sweep last saw a seat that nobody has opened. Its player may be trying to get through."""

    def expect_visitor(self) -> None:
        self.expected_at = time.monotonic()

    def may_explain(self, late: timedelta) -> bool:
        """Whether the tunnel may be why a player outside is this late: it hangs, or it did just now."""
        now = time.monotonic()
        if late > MAX_DOUBT or now - self.looked_at > MAX_DOUBT.total_seconds():
            return False
        return self.heard_at < now - late.total_seconds() or now - self.troubled_at < SECONDS_AFTER_TROUBLE


tunnel_watch = TunnelWatch()


def current_access() -> OutsideAccess:
    """The settings, or unsaved ones that are switched off."""
    return OutsideAccess.objects.first() or OutsideAccess(pk=1)


def home_url() -> str | None:
    """Scheme, host and port, with no slash at the end. None if the site can be reached only in the room.

    A fixed address stays while the tunnel is down. One that the service chose may by then be somebody
    else's, so it counts only while it works. Ask at the moment of sending.
    """
    if public := str(settings.TRIKON_PUBLIC_URL):
        return public if link_reach(public) == "internet" else None
    access = current_access()
    if not access.enabled or access.problem == TunnelProblem.NO_COMMAND:
        return None
    return access.address or (access.announced_address if access.working_since else "") or None
