"""A knockout, between its hands."""

from datetime import datetime, timedelta

from django.db.models import Max, Q

from games.protocols import Shuffler
from league.ledger.accounts import issuer
from league.ledger.models import Reason, Transfer
from league.ledger.posting import Leg, post
from tournaments.events.adjustments import apply_adjustments
from tournaments.events.balancing import break_and_balance, seat_arrivals, seat_reinstated
from tournaments.events.entries import why_no_rebuy
from tournaments.events.floor import Floor, deal_unless_deserted, is_due, make_asked_moves, wait
from tournaments.events.levels import level_rules, raise_level
from tournaments.events.models import Entry, Round, Tournament
from tournaments.events.pool import pool_of, shares_of
from tournaments.tables.dealing import close
from tournaments.tables.models import Seat, Table


def play_knockout(tournament: Tournament, round: Round, now: datetime, shuffler: Shuffler | None) -> bool:
    """Do all that is due at the idle tables. True when the knockout is over."""
    floor = Floor(tournament, round, now, whole=True)
    played = round.tables.filter(hand=None).aggregate(most=Max("hands_dealt"))["most"] or 0
    raise_level(tournament, played, now)
    over = False
    if tournament.hand_for_hand and _any_busy(floor):
        _wait_for_the_others(floor)
    else:
        _record_outs(floor, as_one=tournament.hand_for_hand)
        held = apply_adjustments(floor)
        seat_reinstated(floor)
        _take_leavers_chips(floor)
        _record_outs(floor, as_one=False)
        seat_arrivals(floor)
        make_asked_moves(floor)
        break_and_balance(floor)
        tournament.hand_for_hand = _one_from_the_prizes(floor)
        over = _deal(floor, held, shuffler) and not _waits_for_a_rebuy(floor)
    if over:
        for table in floor.open_tables():
            close(table, floor.seats[table.pk])
    floor.store_touched()
    return over


def _any_busy(floor: Floor) -> bool:
    return any(not table.is_idle for table in floor.open_tables())


def _wait_for_the_others(floor: Floor) -> None:
    for table in floor.idle_tables():
        if is_due(floor, table):
            wait(floor, table)


def _record_outs(floor: Floor, *, as_one: bool) -> None:
    outs = [(table, seat) for table, seat in floor.idle_seats() if seat.account.balance == 0]
    # The last transfer out of an empty stack says when it was lost, and how large it was.
    losses = [Transfer.objects.filter(source=seat.account).latest("pk") for _table, seat in outs]
    for (table, seat), loss in zip(outs, losses, strict=True):
        order = max(one.posting_id for one in losses) if as_one else loss.posting_id
        entry = Entry.objects.filter(participant=seat.participant)
        entry.update(out_order=order, out_stack=loss.amount, move_to=None)
        entry.filter(status=Entry.Status.ENTERED).update(status=Entry.Status.OUT)
        floor.stand_up(table, seat)


def _take_leavers_chips(floor: Floor) -> None:
    """Whoever withdraws or is disqualified goes out there and then, and their chips leave the game."""
    tournament = floor.tournament
    leaving = tournament.entries.filter(Q(status=Entry.Status.WITHDRAWN) | Q(disqualified=True))
    participants = set(leaving.values_list("participant_id", flat=True))
    seats: list[Seat] = [seat for _table, seat in floor.idle_seats() if seat.participant_id in participants]
    if seats:
        sink = issuer(tournament.chips).pk
        legs = [Leg(seat.account_id, sink, seat.account.balance, Reason.TAKE_BACK) for seat in seats]
        post(f"left:{seats[0].pk}", tournament.name, legs)
        for seat in seats:
            seat.account.refresh_from_db()


def _one_from_the_prizes(floor: Floor) -> bool:
    tournament, tables = floor.tournament, floor.open_tables()
    if len(tables) < 2 or not pool_of(tournament).total:
        return False
    field = tournament.entries.exclude(participant=None).count()
    paid_places = sum(share > 0 for share in shares_of(tournament, field))
    return sum(map(floor.size, tables)) == paid_places + 1


def _deal(floor: Floor, held: set[int], shuffler: Shuffler | None) -> bool:
    """Deal wherever a hand is due. True if no table will ever deal again as things stand."""
    tables, rules = floor.open_tables(), level_rules(floor.tournament)
    ready = [table for table in tables if _is_ready(floor, table) and table.pk not in held]
    if floor.tournament.hand_for_hand and len(ready) < len(tables):
        _wait_for_the_others(floor)
        return False
    stuck = [table for table in ready if not deal_unless_deserted(floor, table, rules, shuffler)]
    for table in stuck:
        wait(floor, table)
    if len(stuck) < len(tables):
        floor.tournament.break_ends_at = None
    return len(stuck) == len(tables)


def _is_ready(floor: Floor, table: Table) -> bool:
    waiting = table.next_deal_at is None and table.paused_at is None
    return table.is_idle and (waiting or is_due(floor, table))


def _waits_for_a_rebuy(floor: Floor) -> bool:
    """Before it ends, whoever may still buy back in gets the length of a break to do so."""
    tournament = floor.tournament
    if all(why_no_rebuy(tournament, entry) for entry in tournament.entries.filter(status=Entry.Status.OUT)):
        return False
    if tournament.break_ends_at is None:
        tournament.clock_set_at = floor.now
        tournament.break_ends_at = floor.now + timedelta(seconds=tournament.break_seconds)
    return floor.now < tournament.break_ends_at
