"""Club chips and table chips, changed one for one through the table's pool. Callers hold its lock.

One posting moves both kinds, so the pool always holds exactly what the stacks add up to.
"""

from league.ledger.accounts import issuer, member_account, member_accounts
from league.ledger.models import Account, Reason
from league.ledger.posting import lock_accounts, post, signed_leg
from league.players.club import in_club_language
from league.players.roles import Actor
from tournaments.events.locked_round import LockedRound
from tournaments.events.models import Adjustment, Entry, Payment, Tournament
from tournaments.events.pool import pool_account


def lock_for_exchange(locked: LockedRound, *newcomers: Account) -> None:
    """Take the accounts of everyone at the table, and of these stacks' owners, in the ledger's order.

    Any exchange may go on to close the table, and a second batch of locks could deadlock.
    """
    tournament, [table] = locked.tournament, locked.tables
    stacks = [*newcomers, *(seat.account for seat in locked.seats[table.pk].values())]
    members = member_accounts({stack.player_id for stack in stacks if stack.player_id})
    shared = (pool_account(tournament).pk, issuer(tournament.chips).pk)
    lock_accounts([*shared, *members.values(), *(stack.pk for stack in stacks)])


def exchange(
    tournament: Tournament, entry: Entry, stack_id: int, chips: int, *, by: Actor = None, why: str = ""
) -> None:
    """Buy table chips or, with a negative number, redeem them. `why` is added to the statement's line."""
    if not chips:
        return
    reason = Reason.TO_TABLE if chips > 0 else Reason.FROM_TABLE
    legs = [
        signed_leg(member_account(entry.player_id).pk, pool_account(tournament).pk, chips, reason),
        signed_leg(issuer(tournament.chips).pk, stack_id, chips, reason),
    ]
    label = f"{tournament.name} · {in_club_language(why)}" if why else tournament.name
    posting = post(f"entry:{entry.pk}:{entry.payments.count() + 1}", label, legs, by=by)
    Payment.objects.create(entry=entry, reason=reason, amount=chips, posting=posting)


def post_ruling(tournament: Tournament, adjustment: Adjustment) -> None:
    """Move the players' club chips, in full and at once, even into debt. A penalty leaves circulation."""
    lines, pool = list(adjustment.lines.select_related("entry").order_by("pk")), pool_account(tournament).pk
    members = member_accounts(line.entry.player_id for line in lines)
    legs = [signed_leg(pool, members[line.entry.player_id], line.amount, Reason.RULING) for line in lines]
    legs.append(signed_leg(issuer().pk, pool, sum(line.amount for line in lines), Reason.RULING))
    adjustment.posting = post(f"adjustment:{adjustment.pk}", tournament.name, legs, may_owe=True)
    adjustment.save(update_fields=["posting"])
