from django.db import connection, transaction
from django.test.utils import CaptureQueriesContext

from bench import tour
from bench.club_history import fill
from tournaments.lobby import caching


def queries_of_each_page(**size):
    counts = []
    with transaction.atomic():
        fill(**size)
        clients = tour.clients()
        for who, addresses in tour.addresses().items():
            for address in addresses:
                with CaptureQueriesContext(connection) as queries:
                    assert clients[who].get(address).status_code == 200, address
                counts.append((who, address, len(queries)))
        transaction.set_rollback(True)
    return counts


def test_no_page_makes_more_queries_in_a_larger_club(db, monkeypatch):
    monkeypatch.setattr(caching, "cached", lambda name, make, keep: make())
    small = queries_of_each_page(members=10, nights=2, field=6, hands=1)
    large = queries_of_each_page(members=30, nights=7, field=12, hands=2)
    grown = {
        (who, address): (few, many)
        for (_, _, few), (who, address, many) in zip(small, large, strict=True)
        if many > few
    }
    assert grown == {}
