"""Changes to scores and stacks that rulings ask for. Callers hold the tournament's lock."""

from collections.abc import Mapping

from django.utils import timezone

from league.ledger.accounts import issuer
from league.ledger.models import Reason
from league.ledger.posting import post, signed_leg
from tournaments.events.floor import Floor
from tournaments.events.locking import look_again
from tournaments.events.models import Adjustment, AdjustmentLine, Entry, Round, Sitting, Tournament
from tournaments.tables.locking import seats_at
from tournaments.tables.models import Table


def adjust(
    tournament: Tournament,
    round: Round | None,
    amounts: Mapping[int, int],
    *,
    undoes: Adjustment | None = None,
) -> Adjustment:
    """Change the scores of entries, given by id, and their stacks too while the round is open."""
    is_open = round is not None and tournament.rounds.get(pk=round.pk).is_open
    adjustment = Adjustment.objects.create(
        tournament=tournament, round=round, undoes=undoes, waiting=is_open and not tournament.real_cards
    )
    AdjustmentLine.objects.bulk_create(
        AdjustmentLine(adjustment=adjustment, entry_id=pk, amount=amount) for pk, amount in amounts.items()
    )
    look_again(tournament, timezone.now())
    return adjustment


def undo(tournament: Tournament, adjustment: Adjustment) -> Adjustment:
    """Scores go back in full, and stacks by as much as they had moved."""
    amounts = {line.entry_id: -line.amount for line in adjustment.lines.all()}
    return adjust(tournament, adjustment.round, amounts, undoes=adjustment)


def set_disqualified(tournament: Tournament, entry: Entry, disqualified: bool) -> None:
    """A disqualified player has no place, and leaves the table after the hand in play."""
    Entry.objects.filter(pk=entry.pk).update(disqualified=disqualified, move_to=None)
    look_again(tournament, timezone.now())


def apply_adjustments(floor: Floor) -> set[int]:
    """Move the chips of each waiting adjustment whose tables are idle. Returns the tables that must wait."""
    held: set[int] = set()
    idle = {table.pk: table for table in floor.idle_tables()}
    for adjustment in floor.round.adjustments.filter(waiting=True).order_by("pk"):
        lines = list(adjustment.lines.order_by("pk"))
        sittings = floor.round.sittings.filter(entry__in=[line.entry_id for line in lines]).exclude(
            account=None
        )
        seated_at = Table.objects.filter(seats__account__sitting__in=sittings, closed=False)
        touched = set(seated_at.values_list("pk", flat=True))
        if touched - idle.keys() or touched & held:
            held |= touched
            continue
        _move_chips(floor, adjustment, lines, {s.entry_id: s for s in sittings.select_related("account")})
        floor.seats.update(seats_at(touched))
        for pk in touched:
            floor.touch(idle[pk])
    return held


def _move_chips(
    floor: Floor, adjustment: Adjustment, lines: list[AdjustmentLine], sittings: dict[int, Sitting]
) -> None:
    wanted = {line.entry_id: line.amount for line in lines}
    if adjustment.undoes is not None:
        wanted = {line.entry_id: -line.moved for line in adjustment.undoes.lines.all()}
    accounts = {pk: sitting.account for pk, sitting in sittings.items() if sitting.account}
    stacks = {pk: account.balance for pk, account in accounts.items()}
    if floor.tournament.is_knockout:
        stacks = {pk: stack for pk, stack in stacks.items() if stack > 0}
    moved = chips_that_can_move(wanted, stacks)
    source = issuer(floor.tournament.chips).pk
    legs = [signed_leg(source, accounts[pk].pk, chips, Reason.RULING) for pk, chips in moved.items()]
    adjustment.posting = post(f"adjustment:{adjustment.pk}", floor.tournament.name, legs)
    adjustment.waiting = False
    adjustment.save()
    for line in lines:
        line.moved = moved.get(line.entry_id, 0)
    AdjustmentLine.objects.bulk_update(lines, ["moved"])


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
