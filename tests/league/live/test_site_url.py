import socket
from types import SimpleNamespace

import psutil
import pytest
from django.http.request import validate_host

from league.live.site_url import own_addresses, site_url
from league.site.allowed_hosts import AllowedHosts


@pytest.fixture
def interfaces(monkeypatch):
    found = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "169.254.3.3", "wlan0": "192.168.1.20"}

    def addresses():
        return {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in found.items()}

    monkeypatch.setattr(psutil, "net_if_addrs", addresses)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(found, SimpleNamespace(isup=True)))
    return found


def test_the_wifi_address_comes_first(interfaces):
    assert own_addresses() == ["192.168.1.20", "169.254.3.3", "172.17.0.1"]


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
