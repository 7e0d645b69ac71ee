import asyncio

from league.outside import monitor
from league.outside.address import TunnelWatch
from league.outside.checking import AddressCheck
from league.outside.gateway import Gateway
from league.outside.models import OutsideAccess


def test_a_tunnel_with_no_visitor_is_checked_often_only_while_one_is_expected(monkeypatch):
    watch, called = TunnelWatch(), []
    monkeypatch.setattr(monitor, "tunnel_watch", watch)
    monkeypatch.setattr(monitor, "check_address", lambda url, timeout: called.append(url) or AddressCheck())
    looking = monitor.Monitor(OutsideAccess(enabled=True, address="https://127.0.0.1"), Gateway(None), None)
    asyncio.run(looking.look())
    looking.checked_at -= monitor.QUICK_SECONDS + 1
    asyncio.run(looking.look())
    assert len(called) == 1

    watch.expect_visitor()
    asyncio.run(looking.look())
    assert len(called) == 2
