"""Where this process serves the room's phones. `league.laptop` changes it, and links follow it."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from league.live import networks

EVERYWHERE = ("0.0.0.0", "::")


class RoomChoice(NamedTuple):
    """What the organiser chose, and so what cards were printed with."""

    interface: str
    address: str
    port: int

    def present_address(self) -> str | None:
        """A router may give a new address, and Windows may renumber a hotspot. None if both are gone."""
        present = networks.own_networks()
        same = [one for one in present if one.address == self.address]
        same += [one for one in present if one.interface == self.interface]
        return same[0].address if same else None


@dataclass
class ServedRoom:
    port: int = 0
    """0 on a server, whose desk can neither let phones in nor stop it."""
    fixed_host: str = ""
    """Of `serve --host`. Without one, the desk opens and closes a listener for phones."""
    choice: RoomChoice | None = None
    address: str = ""
    """Where that listener is open."""
    is_port_taken: bool = False
    phones: set[str] = field(default_factory=set)
    """The addresses that have got through."""
    phone_seen_at: float = -math.inf
    """By `time.monotonic`."""

    @property
    def is_open(self) -> bool:
        return bool(self.address) or self.fixed_host in EVERYWHERE

    def preferred_address(self) -> str | None:
        """For a site that listens on every address."""
        chosen = self.choice and self.choice.present_address()
        return chosen or next((network.address for network in networks.own_networks()), None)


room = ServedRoom()
