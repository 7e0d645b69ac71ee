"""A real-cards round's tables, each with its players and the chips entered for them."""

from collections import defaultdict
from typing import NamedTuple

from tournaments.events.models import Round, Sitting, TableResult
from tournaments.tables.models import Table


class Line(NamedTuple):
    sitting: Sitting
    chips: int | None


class Sheet(NamedTuple):
    table: Table
    lines: list[Line]
    result: TableResult | None


def sheets_of(round: Round, *, table_id: int | None = None) -> list[Sheet]:
    only = {} if table_id is None else {"table": table_id}
    current = round.results.filter(**only).exclude(status=TableResult.Status.REPLACED)
    results = {result.table_id: result for result in current.select_related("entered_by__player")}
    seated = defaultdict(list)
    sittings = round.sittings.filter(**only).select_related("entry__player", "table")
    for sitting in sittings.order_by("table__number", "position", "pk"):
        if sitting.table:
            seated[sitting.table].append(sitting)
    sheets = []
    for table, at_table in seated.items():
        result = results.get(table.pk)
        chips = result.chips if result else {}
        sheets.append(Sheet(table, [Line(s, chips.get(s.entry_id)) for s in at_table], result))
    return sheets
