import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from league.ledger.statements import account_of
from tests.nights import make_players
from tests.tournaments.api.callers import Caller
from tests.tournaments.payouts.books import issue

pytestmark = pytest.mark.postgres


@pytest.mark.parametrize("address", ["players/{player}/statement/", "ledger/transfers/?account={account}"])
def test_a_page_of_one_accounts_transfers_never_walks_the_ledger_in_order(treasurer, address):
    players = make_players(3)
    issue(players, 5)
    issue(players, 7)
    address = address.format(player=players[1].pk, account=account_of(players[1].pk).pk)
    with CaptureQueriesContext(connection) as queries:
        assert len(Caller(treasurer).rows(address)) == 2
    (page,) = (q["sql"] for q in queries if 'FROM "ledger_transfer"' in q["sql"] and " LIMIT " in q["sql"])
    with connection.cursor() as cursor:
        # So the planner walks wherever the query allows it, as it does when it overrates an account.
        cursor.execute("SET LOCAL enable_sort = off")
        cursor.execute(f"EXPLAIN (FORMAT JSON) {page}")
        limit = cursor.fetchone()[0][0]["Plan"]
    assert "Sort" in [step["Node Type"] for step in limit["Plans"]]
