"""Stopping a locked table's clocks. Paused both alone and with its tournament, it waits for both."""

from datetime import datetime

from tournaments.tables.locking import store
from tournaments.tables.models import Table


def set_paused(
    table: Table,
    now: datetime,
    outage_start: datetime | None,
    *,
    alone: bool | None = None,
    with_all: bool | None = None,
) -> None:
    table.paused_alone = table.paused_alone if alone is None else alone
    table.paused_with_all = table.paused_with_all if with_all is None else with_all
    if table.paused_alone or table.paused_with_all:
        table.stop_clocks(now, outage_start)
    else:
        table.restart_clocks(now)
    store(table, tell_group=True)
