import pytest
from django.db import connection
from django.utils import timezone

from league.prepared import MAX_ITEMS, insert_row, insert_rows, prepared, update_row, update_rows
from tests.nights import make_players, start_night, table_of
from tournaments.tables.models import Participant, Seat, Table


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


def test_a_time_that_would_be_frozen_is_refused(db):
    with pytest.raises(TypeError, match="no other value"):
        prepared(lambda pk: Table.objects.filter(pk=pk, deadline__lt=timezone.now()))(1)


@pytest.mark.postgres
def test_a_column_too_narrow_for_a_stand_in_is_refused_rather_than_found_empty(db):
    with pytest.raises(TypeError, match="must be ids"):
        prepared(lambda count: Participant.objects.filter(timeouts=count))(1)


def test_a_row_is_written_as_the_orm_writes_it(club):
    table = table_of(start_night(2))
    table.record, table.players, table.deadline, table.closed = None, [1, None], timezone.now(), True
    update_row(table, ("record", "players", "deadline", "closed"))
    assert values(Table.objects.get(pk=table.pk, record__isnull=True)) == values(table)


@pytest.mark.parametrize("count", [0, 1, MAX_ITEMS, MAX_ITEMS + 1])
def test_any_number_of_rows_is_inserted_updated_and_read(club, count):
    [player] = make_players(1)
    insert_rows([Participant(player=player, reserve_ms=at) for at in range(count)])
    ids = list(Participant.objects.values_list("pk", flat=True))
    participants = prepared(lambda *ids: Participant.objects.filter(pk__in=ids).order_by("pk"))(*ids)
    for participant in participants:
        participant.reserve_ms += 100
    update_rows(participants, ("reserve_ms",))
    assert [participant.reserve_ms for participant in Participant.objects.order_by("pk")] == list(
        range(100, 100 + count)
    )


def test_instances_behave_as_stored_ones(club):
    [player] = make_players(1)
    insert_row(inserted := Participant(player=player, reserve_ms=7))
    inserted.save()
    [read] = prepared(lambda pk: Participant.objects.filter(pk=pk).only("away"))(inserted.pk)
    read.away = True
    read.save()
    assert (read.reserve_ms, read.player) == (7, player)
    assert list(Participant.objects.values_list("pk", "away", "reserve_ms")) == [(inserted.pk, True, 7)]


@pytest.mark.postgres
def test_postgresql_keeps_the_plan_of_a_prepared_query_and_of_no_other(club):
    prepared(lambda pk: Participant.objects.filter(pk=pk).values_list("away"))(1)
    list(Participant.objects.filter(reserve_ms=1).values_list("away"))
    with connection.cursor() as cursor:
        cursor.execute("SELECT statement FROM pg_prepared_statements")
        kept = [sql for (sql,) in cursor.fetchall() if sql.startswith('SELECT "tables_participant"."away"')]
    assert [sql.split(".")[-1] for sql in kept] == ['"id" = $1']
