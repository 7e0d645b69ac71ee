"""The tables of a knockout with real cards: freeing chairs, seating, evening out and drawing the final table.

The site sees no hand here, so every table is always idle, and a stack's account holds only what was given.
"""

from collections import Counter
from functools import partial
from random import Random

from django.db.models import Max

from tournaments.events.chair_changes import last_chairs, note_chair_changes
from tournaments.events.locked_round import Chairs, LockedRound, break_and_balance, make_requested_moves
from tournaments.events.models import ChairChange, Elimination, Entry, Tournament
from tournaments.tables.models import Seat, Table


def arrange_tables(locked: LockedRound, before: Chairs | None = None) -> None:
    """Bring the chairs into line with the entries. `before` is for a caller who has changed some."""
    before, table_count = before or last_chairs(locked.round), len(locked.unclosed_tables())
    free_chairs(locked)
    _seat_arrivals(locked)
    make_requested_moves(locked)
    break_and_balance(locked, partial(_least_moved, locked))
    tables = locked.unclosed_tables()
    is_final_draw = table_count > len(tables) == 1 and locked.size(tables[0]) > 1
    if is_final_draw:
        _draw_final_table(locked, tables[0])
    note_chair_changes(locked.round, before, locked.now, is_final_draw=is_final_draw)


def next_out_order(tournament: Tournament) -> int:
    """Above everyone who has gone, and above every elimination that a rebuy or an undo has since mended."""
    gone = tournament.entries.aggregate(
        out=Max("out_order", default=0), eliminated=Max("eliminations__order", default=0)
    )
    return int(max(gone.values())) + 1


def free_chairs(locked: LockedRound) -> None:
    """Whoever has withdrawn or is disqualified goes out there and then."""
    tournament = locked.tournament
    active = set(tournament.entries.active().values_list("participant_id", flat=True))
    if gone := [(table, seat) for table, seat in locked.idle_seats() if seat.participant_id not in active]:
        entries = tournament.entries.filter(participant__in=[seat.participant_id for _table, seat in gone])
        entries.filter(out_order=None).update(out_order=next_out_order(tournament))
        for table, seat in gone:
            locked.stand_up(table, seat)


def _seat_arrivals(locked: LockedRound) -> None:
    """Late entries, rebuys, and those whose going was taken back."""
    for entry in locked.tournament.entries.active().filter(participant__seat=None).in_order():
        round_entry = locked.round.round_entries.filter(entry=entry).first()
        if round_entry is None:
            locked.sit_down([(entry, *_chair_for(locked, entry))])
            continue
        chair = _chair_for(locked, entry, round_entry.table_id, round_entry.position)
        if Elimination.objects.standing().filter(entry=entry, order=entry.out_order or 0).exists():
            locked.seat_after_rebuy(round_entry, *chair)
        else:
            Entry.objects.filter(pk=entry.pk).update(out_order=None)
            locked.seat_again(round_entry, *chair)


def _chair_for(
    locked: LockedRound, entry: Entry, own_table_id: int | None = None, own_position: int = 0
) -> tuple[Table, int]:
    """A chair at the emptiest table. Among those, the player's own comes first, and then teammates decide."""
    with_room = [table for table in locked.unclosed_tables() if locked.free_chair(table) is not None]
    table = min(
        with_room,
        key=lambda table: (
            locked.size(table),
            table.pk != own_table_id,
            locked.teammates_at(table, entry.player_id),
        ),
        default=None,
    )
    if table is None:
        # The room has only so many tables, so one that was broken is used again before a new one.
        broken = locked.round.tables.filter(closed=True).order_by("number").first()
        table = locked.reopen(broken.pk) if broken else locked.add_tables(1)[0]
    is_own = table.pk == own_table_id and own_position not in locked.seats[table.pk]
    position = own_position if is_own else locked.free_chair(table)
    assert position is not None
    return table, position


def _least_moved(locked: LockedRound, table: Table, seats: dict[int, Seat]) -> Seat:
    """By lot, among those in these seats who have had to get up least often."""
    changes = ChairChange.objects.filter(entry__participant__seat__table=table, elimination__undone_at=None)
    moves = Counter(changes.exclude(elimination=None).values_list("entry__participant", flat=True))
    fewest = min(moves[seat.participant_id] for seat in seats.values())
    lot = Random(f"{locked.tournament.seed}:{table.number}:{sum(map(locked.size, locked.unclosed_tables()))}")
    return seats[lot.choice([at for at in sorted(seats) if moves[seats[at].participant_id] == fewest])]


def _draw_final_table(locked: LockedRound, table: Table) -> None:
    finalists = list(locked.tournament.entries.active().in_order().values_list("pk", flat=True))
    Random(f"{locked.tournament.seed}:final").shuffle(finalists)
    locked.put_in_chairs({pk: (table.pk, position) for position, pk in enumerate(finalists)})
