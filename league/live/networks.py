"""This machine's networks, and which of them the room's phones are likeliest to be on."""

import re
from enum import IntEnum
from ipaddress import IPv4Address, IPv4Network
from typing import NamedTuple

import psutil

VIRTUAL_NAMES = re.compile(
    r"^(docker|br-|veth|virbr|vbox|vmnet|vnic|lxc|lxd|cni|podman|bridge1\d\d|u?tun|tap|wg|zt|ppp|ipsec)"
    r"|vpn|virtual|vmware|wireguard|wintun|tailscale|zerotier|hamachi|outline|amnezia|warp|lynx|bluetooth"
)
VIRTUAL_CARDS = ("0a:00:27", "00:50:56:c0", "00:ff:", "00:05:9a", "7a:79:")
"""How hardware addresses begin for VirtualBox, VMware, TAP, Cisco and Hamachi: Windows says "Ethernet 2"."""
VIRTUAL_RANGES = (IPv4Network("192.168.56.0/24"), IPv4Network("25.0.0.0/8"), IPv4Network("26.0.0.0/8"))
"""VirtualBox, Hamachi and Radmin."""
HOTSPOT_ADDRESSES = re.compile(r"192\.168\.137\.1|10\.42\.\d\.1")
"""What Windows and NetworkManager give themselves when they share a connection."""
MACOS_HOTSPOT = re.compile(r"bridge1\d\d 192\.168\.[23]\.1")
WIRELESS_NAMES = re.compile(r"^wl|wi-?fi|wireless|беспровод|^en0$")


class NetworkKind(IntEnum):
    """The likeliest comes first."""

    HOTSPOT = 1
    WIFI = 2
    CABLE = 3
    UNCONFIGURED = 4
    """No router has given it an address."""
    VIRTUAL = 5
    """A VPN, a virtual machine or a container, which no phone in the room can reach."""


class OwnNetwork(NamedTuple):
    kind: NetworkKind
    interface: str
    address: str


def own_networks() -> list[OwnNetwork]:
    """One for each IPv4 address, the likeliest first. No packet is sent."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = []
    for name, entries in psutil.net_if_addrs().items():
        card = next((entry.address for entry in entries if entry.family == psutil.AF_LINK), "")
        for entry in entries:
            if name in up and entry.family.name == "AF_INET" and not IPv4Address(entry.address).is_loopback:
                kind = _kind(name.lower(), IPv4Address(entry.address), card.lower().replace("-", ":"))
                found.append(OwnNetwork(kind, name, entry.address))
    return sorted(found, key=_rank)


def _rank(network: OwnNetwork) -> tuple[bool, bool, NetworkKind, IPv4Address]:
    address = IPv4Address(network.address)
    return network.kind > NetworkKind.CABLE, address.is_global, network.kind, address


def _kind(name: str, address: IPv4Address, card: str) -> NetworkKind:
    if HOTSPOT_ADDRESSES.fullmatch(str(address)) or MACOS_HOTSPOT.fullmatch(f"{name} {address}"):
        return NetworkKind.HOTSPOT
    # A tunnel has no hardware address, whatever its owner has named it.
    is_tunnel = not card.strip("0:")
    if is_tunnel or VIRTUAL_NAMES.search(name) or card.startswith(VIRTUAL_CARDS):
        return NetworkKind.VIRTUAL
    if address.is_link_local:
        return NetworkKind.UNCONFIGURED
    if WIRELESS_NAMES.search(name):
        return NetworkKind.WIFI
    return NetworkKind.VIRTUAL if any(address in known for known in VIRTUAL_RANGES) else NetworkKind.CABLE
