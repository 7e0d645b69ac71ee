"""Keeping the players at the fewest tables, evenly filled."""

from random import Random

from tournaments.events.floor import Floor
from tournaments.tables.dealing import close
from tournaments.tables.models import Seat, Table


def seat_arrivals(floor: Floor) -> None:
    """Late entries and rebuys take the emptiest table, or a new one if every chair is taken."""
    arrivals = floor.tournament.entries.active().filter(participant__seat=None).in_order()
    for entry in arrivals:
        if round_entry := floor.round.round_entries.filter(entry=entry).first():
            floor.sit_again(round_entry, *_emptiest(floor))
        else:
            floor.sit_down([(entry, *_emptiest(floor))])


def seat_reinstated(floor: Floor) -> None:
    """Those who have chips and no seat, because the ruling that put them out was undone."""
    for round_entry in floor.round.round_entries.filter(
        account__balance__gt=0, entry__participant__seat=None
    ).order_by("pk"):
        floor.sit_back(round_entry, *_emptiest(floor))


def _emptiest(floor: Floor) -> tuple[Table, int]:
    """A table and a free chair at it."""
    table = min(floor.open_tables(), key=floor.size, default=None)
    if table is None or floor.free_chair(table) is None:
        [table] = floor.add_tables(1)
    chair = floor.free_chair(table)
    assert chair is not None
    return table, chair


def break_and_balance(floor: Floor) -> None:
    """Only idle tables give up players. A busy one is seen to when its hand ends."""
    while _fits_in_fewer(floor) and (sources := _tables_to_take_from(floor)):
        broken = min(sources, key=lambda table: (floor.size(table), -table.number))
        others = [table for table in floor.open_tables() if table is not broken]
        for seat in list(floor.seats[broken.pk].values()):
            floor.move(broken, seat, min(others, key=floor.size))
        close(broken, {})
    while sources := _tables_to_take_from(floor):
        fullest, emptiest = max(sources, key=floor.size), min(floor.open_tables(), key=floor.size)
        if floor.size(fullest) - floor.size(emptiest) < 2:
            break
        floor.move(fullest, _pick_seat_by_lot(floor, fullest), emptiest)


def _tables_to_take_from(floor: Floor) -> list[Table]:
    return [table for table in floor.idle_tables() if table.paused_at is None]


def _fits_in_fewer(floor: Floor) -> bool:
    tables = floor.open_tables()
    return len(tables) > 1 and sum(map(floor.size, tables)) <= (len(tables) - 1) * floor.tournament.table_size


def _pick_seat_by_lot(floor: Floor, table: Table) -> Seat:
    seats = floor.seats[table.pk]
    lot = Random(f"{floor.tournament.seed}:{table.number}:{table.hands_dealt}")
    return seats[lot.choice(sorted(seats))]
