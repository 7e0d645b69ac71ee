"""The tables of an open round, locked: who sits at them, and seating, moving and dealing between hands."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from functools import cached_property
from random import Random

from django.db.models import Max, QuerySet

from games.protocols import RuleValue, Shuffler
from league.ledger.accounts import issuer, open_accounts
from league.ledger.models import Account, Reason
from league.ledger.posting import Leg, post
from league.live.changes import changed
from tournaments.events.models import Entry, Round, RoundEntry, Tournament
from tournaments.events.pool import purchase_key
from tournaments.planning.teams import spread_movers
from tournaments.tables.dealing import close, deal
from tournaments.tables.locking import lock_table, lock_tables, seats_at, store
from tournaments.tables.models import Hand, Participant, Seat, Table

DESERTED_WAIT = timedelta(minutes=5)
DESERTED_RECHECK = timedelta(seconds=10)
Chairs = Mapping[int, tuple[int, int]]
"""A table's id and a position at it, by entry id."""


class LockedRound:
    """Locks the idle tables or, if `whole`, the busy ones too. Take the tournament's lock first.

    A player only ever leaves an idle table. They may join a busy one, and are dealt into its next hand.
    """

    def __init__(self, tournament: Tournament, round: Round, now: datetime, *, whole: bool) -> None:
        self.tournament, self.round, self.now = tournament, round, now
        tables = tournament.unclosed_tables
        # Given `hand=None`, SQLite would take that column's index, and walk every table ever played.
        self.tables = lock_tables(tables if whole else tables.exclude(hand__isnull=False))
        self.seats = seats_at(table.pk for table in self.tables)
        self._changed: dict[int, Table] = {}
        self._has_last_hands = False

    def read_last_hands(self) -> None:
        """In one query for all the tables that are due, since each needs its own to pick the dealer."""
        if not self._has_last_hands:
            self._has_last_hands = True
            due = [table for table in self.idle_tables() if is_due(self, table)]
            hands = Hand.objects.only("record", "dealer_id").in_bulk(
                [table.last_hand_id for table in due if table.last_hand_id]
            )
            for table in due:
                if table.last_hand_id:
                    table.last_hand = hands[table.last_hand_id]

    def unclosed_tables(self) -> list[Table]:
        return [table for table in self.tables if not table.closed]

    def idle_tables(self) -> list[Table]:
        return [table for table in self.unclosed_tables() if table.is_idle]

    def idle_seats(self) -> Iterator[tuple[Table, Seat]]:
        for table in self.idle_tables():
            for seat in list(self.seats[table.pk].values()):
                yield table, seat

    def size(self, table: Table) -> int:
        return len(self.seats[table.pk])

    def free_chair(self, table: Table) -> int | None:
        return next((at for at in range(table.chairs) if at not in self.seats[table.pk]), None)

    def mark_changed(self, table: Table) -> None:
        self._changed[table.pk] = table

    def save_changed_tables(self) -> None:
        """Give a new version to each table whose seats or stacks have changed."""
        while self._changed:
            store(self._changed.popitem()[1], tell_tournament=True)

    def add_tables(self, count: int) -> list[Table]:
        tournament, round = self.tournament, self.round
        first = round.tables.count() + 1
        numbers = range(first, first + count)
        pots = open_accounts(
            Account.Kind.POT, tournament.chips, {f"pot:{round.pk}:{n}": None for n in numbers}
        )
        tables = Table.objects.bulk_create(
            Table(
                game=tournament.game,
                number=number,
                label=f"{tournament.name} · {round.number}/{number}",
                tournament=tournament,
                round=round,
                chairs=len(round.seating[0]) if round.is_final else tournament.table_size,
                real_cards=tournament.real_cards,
                pot=pot,
                turn_seconds=tournament.turn_seconds,
                gap_seconds=tournament.gap_seconds,
                hands_planned=tournament.format_rules.setting("hands_per_round"),
                ends_at=tournament.round_ends_at,
                clock_set_at=self.now,
                next_deal_at=None if tournament.real_cards else self.now,
            )
            for number, pot in zip(numbers, pots, strict=True)
        )
        self.tables += tables
        return tables

    def reopen(self, table_id: int) -> Table:
        """Play goes on at a table of this round that has closed. One that is open stays as it is."""
        table = next((table for table in self.tables if table.pk == table_id), None)
        if table is None:
            table = lock_table(table_id)
            self.tables.append(table)
            self.seats.update(seats_at([table_id]))
        if table.closed:
            paused_at = self.tournament.paused_at
            table.closed, table.ends_at, table.clock_set_at = False, self.tournament.round_ends_at, self.now
            table.paused_at, table.paused_with_all = paused_at, paused_at is not None
            gap = timedelta(seconds=table.gap_seconds)
            table.next_deal_at = None if table.real_cards else (paused_at or self.now) + gap
            self.mark_changed(table)
            changed(*(f"player:{seat.participant.player_id}" for seat in self.seats[table_id].values()))
        return table

    def put_in_chairs(self, chairs: Chairs) -> None:
        """Seat these players all at once, so that they may take each other's chairs. Closed tables reopen."""
        round_entries = list(self.round.round_entries.filter(entry__in=list(chairs)).select_related("entry"))
        rising = {one.account_id for one in round_entries}
        for table, seat in list(self.idle_seats()):
            if seat.account_id in rising:
                self.stand_up(table, seat)
        for one in round_entries:
            table_id, position = chairs[one.entry_id]
            self.seat_again(one, self.reopen(table_id), position)

    def sit_down(self, places: Sequence[tuple[Entry, Table, int]]) -> None:
        """Seat entries that are new to this round, each with the starting chips."""
        tournament, entries = self.tournament, [entry for entry, _table, _position in places]
        self._add_participants(entries)
        # Someone whose seating was taken back may sit down again, and then needs a key of their own.
        latest = Account.objects.aggregate(pk=Max("pk"))["pk"]
        owners = {f"stack:{self.round.pk}:{entry.pk}:{latest}": entry.player_id for entry in entries}
        accounts = open_accounts(Account.Kind.STACK, tournament.chips, owners)
        round_entries = RoundEntry.objects.bulk_create(
            RoundEntry(round=self.round, entry=entry, table=table, position=position, account=account)
            for (entry, table, position), account in zip(places, accounts, strict=True)
        )
        self._give_chips(f"stacks:{accounts[0].pk}", [account.pk for account in accounts])
        self._take_seats(round_entries)

    @cached_property
    def _teams(self) -> dict[int, int]:
        """By player id. It is read only when someone needs a chair."""
        if not self.tournament.teams_apart:
            return {}
        return dict(self.tournament.entries.exclude(team=None).values_list("player_id", "team_id"))

    def teams_at(self, table: Table) -> list[int | None]:
        return [self._teams.get(seat.participant.player_id) for seat in self.seats[table.pk].values()]

    def teammates_at(self, table: Table, player_id: int) -> int:
        """How many at the table are in this player's team, themselves included."""
        return self.teams_at(table).count(self._teams[player_id]) if player_id in self._teams else 0

    def give_byes(self, entries: Sequence[Entry]) -> None:
        """A bye is a round like any other: it gives the player a score, and so a place."""
        self._add_participants(entries)
        RoundEntry.objects.bulk_create(RoundEntry(round=self.round, entry=entry) for entry in entries)

    def _add_participants(self, entries: Sequence[Entry]) -> None:
        newcomers = [entry for entry in entries if entry.participant_id is None]
        reserve = timedelta(seconds=self.tournament.reserve_seconds) // timedelta(milliseconds=1)
        participants = Participant.objects.bulk_create(
            Participant(player_id=e.player_id, reserve_ms=reserve) for e in newcomers
        )
        for entry, participant in zip(newcomers, participants, strict=True):
            entry.participant = participant
        Entry.objects.bulk_update(newcomers, ["participant"], batch_size=200)

    def seat_after_rebuy(self, round_entry: RoundEntry, table: Table, position: int) -> None:
        """Seat a player who has bought back in."""
        assert round_entry.account_id is not None
        round_entry.left = False
        # Cleared here, not at the rebuy, so that leaving before sitting down keeps the old finishing place.
        Entry.objects.filter(pk=round_entry.entry_id).update(out_order=None, out_stack=0)
        self._give_chips(purchase_key(round_entry.account_id), [round_entry.account_id])
        self.seat_again(round_entry, table, position)

    def seat_again(self, round_entry: RoundEntry, table: Table, position: int) -> None:
        """Seat a player who has sat in this round before, with what their stack holds."""
        round_entry.table, round_entry.position = table, position
        round_entry.save()
        self._take_seats([round_entry])

    def _give_chips(self, key: str, account_ids: list[int]) -> None:
        source, chips = issuer(self.tournament.chips).pk, self.tournament.starting_chips
        label = f"{self.tournament.name} · {self.round.number}"
        post(key, label, [Leg(source, pk, chips, Reason.STACK) for pk in account_ids])

    def _take_seats(self, round_entries: list[RoundEntry]) -> None:
        Seat.objects.bulk_create(
            Seat(
                table=s.table,
                position=s.position,
                participant_id=s.entry.participant_id,
                account_id=s.account_id,
            )
            for s in round_entries
        )
        tables = {one.table.pk: one.table for one in round_entries if one.table}
        self.seats.update(seats_at(tables))
        for table in tables.values():
            self._seats_changed(table)
        changed(*(f"player:{round_entry.entry.player_id}" for round_entry in round_entries))

    def stand_up(self, table: Table, seat: Seat) -> None:
        del self.seats[table.pk][seat.position]
        Seat.objects.filter(pk=seat.pk).delete()
        self._seats_changed(table)
        changed(f"player:{seat.participant.player_id}")

    def move(self, source: Table, seat: Seat, target: Table) -> None:
        """The stack's account goes with the player, so nothing is posted."""
        position = self.free_chair(target)
        assert position is not None and source.is_idle
        del self.seats[source.pk][seat.position]
        seat.table, seat.position = target, position
        seat.save(update_fields=["table", "position"])
        self.seats[target.pk][position] = seat
        RoundEntry.objects.filter(account_id=seat.account_id).update(table=target, position=position)
        self.mark_changed(source)
        self._seats_changed(target)
        changed(f"player:{seat.participant.player_id}")

    def _seats_changed(self, table: Table) -> None:
        """Note a change of players, and wake the table if it was waiting for some."""
        if table.is_idle and not table.real_cards and (table.next_deal_at is None or table.deserted_at):
            table.next_deal_at = table.paused_at or self.now
        self.mark_changed(table)


def to_be_moved(tournament: Tournament) -> QuerySet[Entry]:
    return tournament.entries.exclude(move_to=None)


def make_requested_moves(locked: LockedRound) -> None:
    """Make the moves that the organiser asked for. One to a table that has filled or closed is dropped."""
    asked = {entry.participant_id: entry for entry in to_be_moved(locked.tournament)}
    tables = {table.pk: table for table in locked.unclosed_tables()}
    for source, seat in list(locked.idle_seats()):
        if entry := asked.get(seat.participant_id):
            target = tables.get(entry.move_to_id or 0)
            if target is not None and target is not source and locked.free_chair(target) is not None:
                locked.move(source, seat, target)
            entry.move_to = None
            entry.save(update_fields=["move_to"])


def is_due(locked: LockedRound, table: Table) -> bool:
    return table.paused_at is None and table.next_deal_at is not None and table.next_deal_at <= locked.now


def deal_unless_deserted(
    locked: LockedRound, table: Table, rules: Mapping[str, RuleValue], shuffler: Shuffler | None
) -> bool:
    """Deal, or wait for someone to come back. False if play at the table is over."""
    locked.read_last_hands()
    seats = locked.seats[table.pk]
    # A seat with no chips gets no turns, so it can never be found away.
    playing = [seat for seat in seats.values() if seat.account.balance > 0]
    if len(playing) < 2 or not all(seat.participant.away for seat in playing):
        table.deserted_at = None
        return deal(table, seats, rules, locked.now, shuffler)
    table.deserted_at = table.deserted_at or locked.now
    goes_on_at = table.deserted_at + DESERTED_WAIT
    if (
        locked.now >= goes_on_at
        and locked.tournament.entries.active().filter(participant__away=False).exists()
    ):
        return deal(table, seats, rules, locked.now, shuffler)
    wait_until = min(goes_on_at, table.ends_at or goes_on_at)
    table.next_deal_at = wait_until if wait_until > locked.now else locked.now + DESERTED_RECHECK
    table.clock_set_at = locked.now
    locked.mark_changed(table)
    return True


def stop_waiting_to_deal(locked: LockedRound, table: Table) -> None:
    """Clear the table's time to deal. It is checked again whenever another table is due."""
    if table.next_deal_at is not None:
        table.next_deal_at = None
        locked.mark_changed(table)


def seat_arrivals(locked: LockedRound) -> None:
    """Late entries and rebuys take the emptiest table, or a new one if every chair is taken."""
    arrivals = locked.tournament.entries.active().filter(participant__seat=None).in_order()
    for entry in arrivals:
        if round_entry := locked.round.round_entries.filter(entry=entry).first():
            locked.seat_after_rebuy(round_entry, *_emptiest(locked, entry))
        else:
            locked.sit_down([(entry, *_emptiest(locked, entry))])


def seat_reinstated(locked: LockedRound) -> None:
    """Seat the players who have chips and no seat, because the ruling that put them out was undone."""
    for round_entry in locked.round.round_entries.filter(
        account__balance__gt=0, entry__participant__seat=None
    ).order_by("pk"):
        locked.seat_again(round_entry, *_emptiest(locked, round_entry.entry))


def _emptiest(locked: LockedRound, entry: Entry) -> tuple[Table, int]:
    """A table and a free chair at it. Between equally empty tables, teammates decide."""
    with_room = [table for table in locked.unclosed_tables() if locked.free_chair(table) is not None]
    table = min(
        with_room,
        key=lambda table: (locked.size(table), locked.teammates_at(table, entry.player_id)),
        default=None,
    )
    if table is None:
        [table] = locked.add_tables(1)
    chair = locked.free_chair(table)
    assert chair is not None
    return table, chair


def break_and_balance(
    locked: LockedRound, pick: Callable[[Table, dict[int, Seat]], Seat] | None = None
) -> None:
    """Close surplus tables and even out the rest. A table in mid-hand gives up players once it is idle.

    Of the moves that even them, those that best part teammates are drawn by lot, unless `pick` says.
    """
    while _fits_in_fewer(locked) and (sources := _tables_to_take_from(locked)):
        broken = min(sources, key=lambda table: (locked.size(table), -table.number))
        others = [table for table in locked.unclosed_tables() if table is not broken]
        targets = spread_movers(locked.teams_at(broken), [locked.teams_at(table) for table in others])
        for seat, index in zip(list(locked.seats[broken.pk].values()), targets, strict=True):
            locked.move(broken, seat, others[index])
        close(broken, {})
    while sources := _tables_to_take_from(locked):
        fullest, emptiest = max(sources, key=locked.size), min(locked.unclosed_tables(), key=locked.size)
        if locked.size(fullest) - locked.size(emptiest) < 2:
            break
        target, seats = _best_for_teams(locked, fullest, locked.size(emptiest))
        locked.move(
            fullest, pick(fullest, seats) if pick else _pick_seat_by_lot(locked, fullest, seats), target
        )


def _best_for_teams(locked: LockedRound, source: Table, size: int) -> tuple[Table, dict[int, Seat]]:
    """A table of this size, and the seats from which a move to it leaves the fewest teammates together."""

    def added_pairs(seat: Seat, target: Table) -> int:
        player = seat.participant.player_id
        return locked.teammates_at(target, player) - max(0, locked.teammates_at(source, player) - 1)

    seats = locked.seats[source.pk]
    targets = (table for table in locked.unclosed_tables() if locked.size(table) == size)
    target = min(targets, key=lambda table: min(added_pairs(seat, table) for seat in seats.values()))
    fewest = min(added_pairs(seat, target) for seat in seats.values())
    return target, {at: seat for at, seat in seats.items() if added_pairs(seat, target) == fewest}


def _tables_to_take_from(locked: LockedRound) -> list[Table]:
    return [table for table in locked.idle_tables() if table.paused_at is None or table.real_cards]


def _fits_in_fewer(locked: LockedRound) -> bool:
    tables = locked.unclosed_tables()
    return (
        len(tables) > 1 and sum(map(locked.size, tables)) <= (len(tables) - 1) * locked.tournament.table_size
    )


def _pick_seat_by_lot(locked: LockedRound, table: Table, seats: dict[int, Seat]) -> Seat:
    lot = Random(f"{locked.tournament.seed}:{table.number}:{table.hands_dealt}")
    return seats[lot.choice(sorted(seats))]
