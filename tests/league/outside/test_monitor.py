import asyncio
from datetime import timedelta

from league.outside import monitor
from league.outside.address import TunnelWatch
from league.outside.checking import AddressCheck
from league.outside.gateway import Gateway
from league.outside.models import OutsideAccess


def test_a_quiet_tunnel_is_checked_as_soon_as_a_turn_waits_for_it(monkeypatch):
    watch, called = TunnelWatch(), []
    monkeypatch.setattr(monitor, "tunnel_watch", watch)
    monkeypatch.setattr(monitor, "check_address", lambda url, timeout: called.append(url) or AddressCheck())
    looking = monitor.Monitor(OutsideAccess(enabled=True, address="https://127.0.0.1"), Gateway(None), None)
    for _ in range(2):
        asyncio.run(looking.look())
    assert len(called) == 1

    assert watch.may_explain(timedelta(0))
    for _ in range(2):
        asyncio.run(looking.look())
    assert len(called) == 2
    assert watch.heard_at > watch.asked_at
