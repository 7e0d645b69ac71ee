"""An open round of the Rounds and Swiss formats, between its hands."""

from datetime import datetime

from django.db.models import Q, QuerySet

from games.protocols import Shuffler
from league.prepared import prepared
from tournaments.events.adjustments import apply_adjustments
from tournaments.events.floor import Floor, deal_unless_deserted, is_due, make_asked_moves, to_be_moved
from tournaments.events.models import Entry, Round, RoundEntry, Tournament
from tournaments.tables.dealing import close
from tournaments.tables.models import Table


def play_round(tournament: Tournament, round: Round, now: datetime, shuffler: Shuffler | None) -> bool:
    """Do all that is due at the idle tables. True when the round has nothing left to play."""
    latecomers = _latecomers(tournament, round)
    reinstated = _reinstated(round)
    moving = to_be_moved(tournament).exists()
    floor = Floor(tournament, round, now, whole=bool(latecomers or reinstated) or moving)
    held = apply_adjustments(floor)
    (_free_chairs if tournament.real_cards else _let_leavers_go)(floor)
    if moving:
        make_asked_moves(floor)
    _seat_reinstated(floor, reinstated)
    _seat_latecomers(floor, latecomers)
    if tournament.real_cards:
        floor.store_touched()
        return False
    closed_any = False
    for table in floor.idle_tables():
        if not is_due(floor, table) or table.pk in held:
            continue
        if not table.has_hands_left(now) or not deal_unless_deserted(
            floor, table, tournament.rules, shuffler
        ):
            close(table, floor.seats[table.pk])
            closed_any = True
    floor.store_touched()
    return closed_any and not Table.objects.filter(tournament=tournament, closed=False).exists()


def _let_leavers_go(floor: Floor) -> None:
    leaving = floor.tournament.entries.filter(~Q(status=Entry.Status.ENTERED) | Q(disqualified=True))
    statuses = dict(leaving.values_list("participant_id", "status"))
    for table, seat in list(floor.idle_seats()):
        if seat.participant_id in statuses:
            floor.stand_up(table, seat)
            # Whoever saw the table's last hand through has not left the round. Nor has a player who is
            # only disqualified: that may be undone.
            if statuses[seat.participant_id] != Entry.Status.ENTERED and table.has_hands_left(floor.now):
                RoundEntry.objects.filter(account_id=seat.account_id).update(left=True)


def _free_chairs(floor: Floor) -> None:
    """With real cards, whoever withdraws plays the round out, unless the organiser says that they left it."""
    gone = floor.round.round_entries.filter(Q(left=True) | Q(entry__disqualified=True))
    accounts = set(gone.values_list("account_id", flat=True))
    for table, seat in list(floor.idle_seats()):
        if seat.account_id in accounts:
            floor.stand_up(table, seat)


@prepared
def _any_unseated(tournament_id: int) -> "QuerySet[Entry, tuple[int]]":
    return (
        Entry.objects.active().filter(tournament=tournament_id, participant__seat=None).values_list("pk")[:1]
    )


def _reinstated(round: Round) -> list[RoundEntry]:
    """Those whose disqualification was undone after they had stood up from a table that still plays."""
    if not _any_unseated(round.tournament_id):
        return []
    standing = round.round_entries.filter(left=False, table__closed=False, entry__participant__seat=None)
    active = standing.filter(entry__status=Entry.Status.ENTERED, entry__disqualified=False)
    return list(active.select_related("entry").order_by("pk"))


def _seat_reinstated(floor: Floor, round_entries: list[RoundEntry]) -> None:
    tables = {table.pk: table for table in floor.open_tables()}
    for round_entry in round_entries:
        table = tables.get(round_entry.table_id or 0)
        if table is not None and (chair := floor.free_chair(table)) is not None:
            own_is_free = round_entry.position not in floor.seats[table.pk]
            floor.sit_back(round_entry, table, round_entry.position if own_is_free else chair)


def _latecomers(tournament: Tournament, round: Round) -> list[Entry]:
    if round.is_final or tournament.late_entry != Tournament.LateEntry.FREE_CHAIR:
        return []
    return list(tournament.entries.active().exclude(round_entries__round=round).in_order())


def _seat_latecomers(floor: Floor, latecomers: list[Entry]) -> None:
    for entry in latecomers:
        chairs = [
            (floor.size(table), table.number, table, chair)
            for table in floor.open_tables()
            if table.has_hands_left(floor.now) and (chair := floor.free_chair(table)) is not None
        ]
        if not chairs:
            return
        *_order, table, chair = min(chairs)
        floor.sit_down([(entry, table, chair)])
