import socket
from types import SimpleNamespace

import psutil
import pytest
from django.http.request import validate_host

from league.live.networks import own_networks
from league.live.room import RoomChoice, room
from league.live.site_url import site_url
from league.site.allowed_hosts import AllowedHosts


@pytest.fixture
def interfaces(monkeypatch):
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.3", "wlan0": "192.168.1.20"}

    def addresses():
        return {name: entries(*text.split()) for name, text in found.items()}

    def entries(ip, card="3C-52-82-11-22-33"):
        link = [] if card == "none" else [SimpleNamespace(family=psutil.AF_LINK, address=card)]
        return [*link, SimpleNamespace(family=socket.AF_INET, address=ip)]

    monkeypatch.setattr(psutil, "net_if_addrs", addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(found, SimpleNamespace(isup=True)))
    return found


def test_the_wifi_address_comes_first(interfaces):
    assert [one.address for one in own_networks()] == ["192.168.1.20", "169.254.3.3", "172.17.0.1"]


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        (("Ethernet", "192.168.88.5"), ("Ethernet 2", "192.168.56.1")),
        (("Ethernet", "192.168.88.5"), ("Ethernet 3", "10.1.1.1 0A-00-27-00-00-0B")),
        (("Ethernet", "192.168.88.5"), ("Подключение по локальной сети", "10.8.0.6 00-FF-12-34-56-78")),
        (("Ethernet", "192.168.88.5"), ("office", "10.66.66.2 none")),
        (("Ethernet", "192.168.88.5"), ("Radmin VPN", "10.0.0.2")),
        (("Подключение по локальной сети* 2", "192.168.137.1"), ("Беспроводная сеть", "192.168.0.7")),
        (("bridge100", "192.168.2.1"), ("en0", "10.0.0.7")),
        (("en5", "192.168.88.5"), ("bridge100", "192.168.64.1")),
        (("wlp2s0", "10.42.0.1"), ("wlx0013", "10.0.0.7")),
    ],
)
def test_a_cable_beats_a_vpn_and_a_hotspot_beats_its_uplink(interfaces, right, wrong):
    interfaces.clear()
    interfaces.update([wrong, right])
    assert [one.interface for one in own_networks()] == [right[0], wrong[0]]


def test_links_carry_the_chosen_network_through_a_change_of_address(rf, settings, interfaces, monkeypatch):
    settings.TRIKON_HOST, interfaces["eth0"] = "0.0.0.0", "10.0.0.8"
    monkeypatch.setattr(room, "choice", RoomChoice("eth0", "10.0.0.7", 8000))
    assert site_url(rf.get("/", headers={"host": "localhost:8000"})) == "http://10.0.0.8:8000"


@pytest.mark.parametrize(
    ("public", "bound_to", "browsing", "expected"),
    [
        ("", "0.0.0.0", "localhost:8000", "http://192.168.1.20:8000"),
        ("", "0.0.0.0", "[::1]", "http://192.168.1.20"),
        ("", "0.0.0.0", "laptop.local:8000", "http://laptop.local:8000"),
        ("", "127.0.0.1", "localhost:8000", "http://localhost:8000"),
        ("https://club.example.org", "0.0.0.0", "localhost:8000", "https://club.example.org"),
    ],
)
def test_links_use_an_address_that_phones_can_reach(
    rf, settings, interfaces, public, bound_to, browsing, expected
):
    settings.TRIKON_PUBLIC_URL, settings.TRIKON_HOST, settings.ALLOWED_HOSTS = public, bound_to, ["*"]
    assert site_url(rf.get("/", headers={"host": browsing})) == expected


def test_serving_the_room_allows_the_machines_addresses_as_they_now_are(interfaces):
    room, private = (AllowedHosts(["localhost"], bound_to=host) for host in ("0.0.0.0", "127.0.0.1"))
    assert validate_host("192.168.1.20", room)
    assert not validate_host("192.168.1.20", private)
    assert not validate_host("other.example.org", room)
    interfaces["wlan0"] = "10.0.0.7"
    assert validate_host("10.0.0.7", room)
    assert not validate_host("192.168.1.20", room)
