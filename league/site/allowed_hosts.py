"""`ALLOWED_HOSTS` that follows the machine's own addresses."""

import socket
from collections.abc import Iterable, Iterator

from league.live import networks
from league.live.room import EVERYWHERE, room
from league.live.site_url import is_this_machine_only


class AllowedHosts(list[str]):
    """The configured hosts and, when serving the room, this machine's own names and addresses.

    A laptop may join the Wi-Fi, or be given a new address, after the site has started. So when Django
    has tried every known host in vain, the addresses are looked up again.
    """

    def __init__(self, configured: Iterable[str], *, bound_to: str) -> None:
        super().__init__(configured)
        self.everywhere = bound_to in EVERYWHERE
        self.append(f"[{bound_to}]" if ":" in bound_to else bound_to)
        if self.everywhere or not is_this_machine_only(bound_to):
            self.extend(own_names())

    def __iter__(self) -> Iterator[str]:
        yield from super().__iter__()
        if self.everywhere:
            yield from (network.address for network in networks.own_networks())
        elif address := room.address:
            yield address
            yield from own_names()


def own_names() -> list[str]:
    name = socket.gethostname()
    return [name, f"{name.partition('.')[0]}.local"]
