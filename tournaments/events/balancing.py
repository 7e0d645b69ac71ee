"""Keeping the players at the fewest tables, evenly filled."""

from random import Random

from tournaments.events.locked_round import LockedRound
from tournaments.tables.dealing import close
from tournaments.tables.models import Seat, Table


def seat_arrivals(locked: LockedRound) -> None:
    """Late entries and rebuys take the emptiest table, or a new one if every chair is taken."""
    arrivals = locked.tournament.entries.active().filter(participant__seat=None).in_order()
    for entry in arrivals:
        if round_entry := locked.round.round_entries.filter(entry=entry).first():
            locked.seat_after_rebuy(round_entry, *_emptiest(locked))
        else:
            locked.sit_down([(entry, *_emptiest(locked))])


def seat_reinstated(locked: LockedRound) -> None:
    """Seat the players who have chips and no seat, because the ruling that put them out was undone."""
    for round_entry in locked.round.round_entries.filter(
        account__balance__gt=0, entry__participant__seat=None
    ).order_by("pk"):
        locked.seat_again(round_entry, *_emptiest(locked))


def _emptiest(locked: LockedRound) -> tuple[Table, int]:
    """A table and a free chair at it."""
    table = min(locked.open_tables(), key=locked.size, default=None)
    if table is None or locked.free_chair(table) is None:
        [table] = locked.add_tables(1)
    chair = locked.free_chair(table)
    assert chair is not None
    return table, chair


def break_and_balance(locked: LockedRound) -> None:
    """Close surplus tables and even out the rest. A table in mid-hand gives up players once it is idle."""
    while _fits_in_fewer(locked) and (sources := _tables_to_take_from(locked)):
        broken = min(sources, key=lambda table: (locked.size(table), -table.number))
        others = [table for table in locked.open_tables() if table is not broken]
        for seat in list(locked.seats[broken.pk].values()):
            locked.move(broken, seat, min(others, key=locked.size))
        close(broken, {})
    while sources := _tables_to_take_from(locked):
        fullest, emptiest = max(sources, key=locked.size), min(locked.open_tables(), key=locked.size)
        if locked.size(fullest) - locked.size(emptiest) < 2:
            break
        locked.move(fullest, _pick_seat_by_lot(locked, fullest), emptiest)


def _tables_to_take_from(locked: LockedRound) -> list[Table]:
    return [table for table in locked.idle_tables() if table.paused_at is None]


def _fits_in_fewer(locked: LockedRound) -> bool:
    tables = locked.open_tables()
    return (
        len(tables) > 1 and sum(map(locked.size, tables)) <= (len(tables) - 1) * locked.tournament.table_size
    )


def _pick_seat_by_lot(locked: LockedRound, table: Table) -> Seat:
    seats = locked.seats[table.pk]
    lot = Random(f"{locked.tournament.seed}:{table.number}:{table.hands_dealt}")
    return seats[lot.choice(sorted(seats))]
