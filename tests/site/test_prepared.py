import pytest
from django.utils import timezone

from league.prepared import prepared, update_row
from tests.nights import start_night, table_of
from tournaments.tables.models import Seat, Table


def values(row):
    return {field.attname: getattr(row, field.attname) for field in row._meta.fields}


def test_a_prepared_query_reads_what_the_orm_reads(club):
    tables = [table_of(start_night(2)) for _night in range(2)]

    def seats(table_id, game):
        return (
            Seat.objects.filter(table__game=game, table=table_id)
            .select_related("table__last_hand")
            .order_by("pk")
        )

    query = prepared(seats)
    for table in tables:
        found, expected = query(table.pk, "bank"), seats(table.pk, "bank")
        assert [(values(s), values(s.table), s.table.last_hand) for s in found] == [
            (values(s), values(s.table), None) for s in expected
        ]
    assert query(tables[0].pk, "seka") == query(10**30, "bank") == query(1, "a\0") == []


def test_an_argument_that_the_query_changes_is_refused(db):
    with pytest.raises(TypeError, match="as it is given"):
        prepared(lambda pk: Table.objects.filter(pk=pk + 1))(1)


def test_a_row_is_written_as_the_orm_writes_it(club):
    table = table_of(start_night(2))
    table.record, table.players, table.deadline, table.closed = None, [1, None], timezone.now(), True
    update_row(table, ("record", "players", "deadline", "closed"))
    assert values(Table.objects.get(pk=table.pk, record__isnull=True)) == values(table)
