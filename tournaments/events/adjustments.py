"""Changes to scores and stacks that rulings ask for. Callers hold the tournament's lock."""

from collections.abc import Iterable, Mapping

from django.utils import timezone

from league.ledger.accounts import issuer
from league.ledger.models import Reason, Transfer
from league.ledger.posting import Leg, post, signed_leg
from tournaments.events.locked_round import LockedRound
from tournaments.events.locking import save_and_wake
from tournaments.events.models import Adjustment, AdjustmentLine, Entry, Round, Tournament
from tournaments.tables.locking import seats_at
from tournaments.tables.models import Hand, Table


def adjust(
    tournament: Tournament,
    round: Round | None,
    amounts: Mapping[int, int],
    *,
    kind: str = Adjustment.Kind.CORRECTION,
    undoes: Adjustment | None = None,
) -> Adjustment:
    """Change the scores of entries, given by id, and their stacks too while the round is open."""
    round = round and tournament.rounds.get(pk=round.pk)
    waiting = round is not None and round.is_open and tournament.format_rules.ruling_moves_stacks(round)
    adjustment = Adjustment.objects.create(
        tournament=tournament, round=round, kind=kind, undoes=undoes, waiting=waiting
    )
    AdjustmentLine.objects.bulk_create(
        AdjustmentLine(adjustment=adjustment, entry_id=pk, amount=amount) for pk, amount in amounts.items()
    )
    tournament.format_rules.carry_out(adjustment)
    save_and_wake(tournament, timezone.now())
    return adjustment


def undo(tournament: Tournament, adjustment: Adjustment) -> Adjustment:
    """Reverse an adjustment: scores in full, and stacks by as much as they had moved."""
    amounts = {line.entry_id: -line.amount for line in adjustment.lines.all()}
    undoing = adjust(tournament, adjustment.round, amounts, kind=adjustment.kind, undoes=adjustment)
    round = undoing.round
    if tournament.is_finished and round and tournament.format_rules.ruling_moves_stacks(round):
        _move_chips(tournament, undoing)
    return undoing


def set_disqualified(tournament: Tournament, entry: Entry, disqualified: bool) -> None:
    """A disqualified player has no place, and leaves the table after the hand in play."""
    Entry.objects.filter(pk=entry.pk).update(disqualified=disqualified, outside_field=False, move_to=None)
    if not disqualified and (taken := stack_to_give_back(tournament, entry.pk)):
        leg = Leg(taken.target_id, taken.source_id, taken.amount, Reason.RULING)
        post(f"reinstated:{taken.pk}", tournament.name, [leg])
        _reinstate([entry.pk])
    save_and_wake(tournament, timezone.now())


def stack_to_give_back(tournament: Tournament, entry_id: int) -> Transfer | None:
    """What a disqualification took out of play, unless the tournament has since been played to its end."""
    out = tournament.entries.filter(pk=entry_id, status=Entry.Status.OUT).values("out_order")
    taken = Transfer.objects.filter(
        posting__in=out, source__round_entry__entry=entry_id, reason=Reason.TAKE_BACK
    ).first()
    return None if taken is None or played_out_since(tournament, taken.posting_id) else taken


def played_out_since(tournament: Tournament, posting_id: int | None) -> bool:
    """Whether the tournament is over, with a hand that ended after this posting."""
    later = Hand.objects.filter(table__tournament=tournament, posting__gt=posting_id or 0)
    return tournament.is_over and later.exists()


def stacks_to_adjust(round: Round, entry_ids: Iterable[int], undoes: Adjustment | None) -> dict[int, int]:
    """The stacks that a ruling can change, by entry id."""
    round_entries = round.round_entries.filter(entry__in=list(entry_ids)).exclude(account=None)
    round_entries = round.tournament.format_rules.adjustable(round_entries, undoes)
    return dict(round_entries.values_list("entry_id", "account__balance"))


def _reinstate(entry_ids: Iterable[int]) -> None:
    out = Entry.objects.filter(pk__in=list(entry_ids), status=Entry.Status.OUT)
    out.update(status=Entry.Status.ENTERED, out_order=None, out_stack=0)


def apply_adjustments(locked: LockedRound) -> set[int]:
    """Move the chips of each waiting adjustment whose tables are idle. Returns the tables that must wait."""
    held: set[int] = set()
    idle = {table.pk: table for table in locked.idle_tables()}
    for adjustment in locked.round.adjustments.filter(waiting=True).order_by("pk"):
        round_entries = locked.round.round_entries.filter(entry__in=adjustment.lines.values("entry"))
        seated_at = Table.objects.filter(seats__account__round_entry__in=round_entries, closed=False)
        touched = set(seated_at.values_list("pk", flat=True))
        if touched - idle.keys() or touched & held:
            held |= touched
            continue
        _move_chips(locked.tournament, adjustment)
        locked.seats.update(seats_at(touched))
        for pk in touched:
            locked.mark_changed(idle[pk])
    return held


def _move_chips(tournament: Tournament, adjustment: Adjustment) -> None:
    assert adjustment.round is not None
    lines = list(adjustment.lines.order_by("pk"))
    wanted = chips_to_move({line.entry_id: line.amount for line in lines}, adjustment.undoes)
    moved = chips_that_can_move(wanted, stacks_to_adjust(adjustment.round, wanted, adjustment.undoes))
    accounts = dict(
        adjustment.round.round_entries.filter(entry__in=list(moved)).values_list("entry_id", "account_id")
    )
    source = issuer(tournament.chips).pk
    legs = [signed_leg(source, accounts[pk], chips, Reason.RULING) for pk, chips in moved.items()]
    adjustment.posting = post(f"adjustment:{adjustment.pk}", tournament.name, legs)
    _reinstate(pk for pk, chips in moved.items() if chips > 0)
    adjustment.waiting = False
    adjustment.save()
    for line in lines:
        line.moved = moved.get(line.entry_id, 0)
    AdjustmentLine.objects.bulk_update(lines, ["moved"])


def chips_to_move(amounts: Mapping[int, int], undoes: Adjustment | None) -> Mapping[int, int]:
    """An undoing takes back only what had reached the stacks."""
    return {line.entry_id: -line.moved for line in undoes.lines.order_by("pk")} if undoes else amounts


def chips_that_can_move(wanted: Mapping[int, int], stacks: Mapping[int, int]) -> dict[int, int]:
    """A seat gives up no more than it has, and nobody receives what was not given up.

    Only those in `stacks` take part. What `wanted` itself leaves unbalanced, as a penalty does,
    leaves or enters the game.
    """
    net = sum(wanted.values())
    give = {pk: min(-chips, stacks[pk]) for pk, chips in wanted.items() if chips < 0 and pk in stacks}
    take = {pk: chips for pk, chips in wanted.items() if chips > 0 and pk in stacks}
    given = _scaled_down(give, sum(take.values()) + max(0, -net))
    taken = _scaled_down(take, sum(given.values()) + max(0, net))
    return {pk: -chips for pk, chips in given.items()} | taken


def _scaled_down(amounts: dict[int, int], most: int) -> dict[int, int]:
    total = sum(amounts.values())
    if total <= most:
        return amounts
    scaled = {pk: chips * most // total for pk, chips in amounts.items()}
    by_remainder = sorted(amounts, key=lambda pk: -(amounts[pk] * most % total))
    for pk in by_remainder[: most - sum(scaled.values())]:
        scaled[pk] += 1
    return scaled
