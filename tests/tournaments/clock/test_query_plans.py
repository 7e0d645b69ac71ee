from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.nights import PLAYER_LOSES, deal_next, play, start_night, table_of, tick

# PostgreSQL plans by statistics, so its plans for a tiny database say nothing.
if connection.vendor == "sqlite":

    def test_neither_a_sweep_nor_a_deal_walks_the_tables_of_past_nights(clock):
        night = start_night(2, PLAYER_LOSES)
        play(table_of(night), "bet 20", "stand")
        with CaptureQueriesContext(connection) as queries:
            deal_next(night)
            tick()
        steps = set()
        with connection.cursor() as cursor:
            for sql in [query["sql"] for query in queries if query["sql"].startswith("SELECT")]:
                cursor.execute(f"EXPLAIN QUERY PLAN {sql}")
                steps |= {row[-1] for row in cursor.fetchall() if "tables_table" in row[-1].split()}
        assert {step for step in steps if "SCAN" in step or "hand_id=" in step} == {
            "SCAN tables_table USING INDEX open_tables"
        }
