"""Paying a finished tournament's prizes, and correcting them when its results change.

After every use case here the pool holds exactly the prizes that are still due.
"""

from collections.abc import Iterable

from django.db import transaction
from django.db.models import Count, Sum
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.ledger.accounts import house, issuer, member_accounts
from league.ledger.models import Reason
from league.ledger.posting import post, signed_leg
from league.live.changes import changed
from league.players.club import current_club
from league.players.roles import Actor, Role, require_role
from league.previews import require_as_previewed
from league.refusals import Refused
from tournaments.events.locking import lock_tournament, save_tournament
from tournaments.events.models import Entry, Tournament
from tournaments.events.pool import pool_account
from tournaments.payouts.models import Payout, Settlement
from tournaments.payouts.payout_sheet import PayoutRow, PayoutSheet, fingerprint, payout_sheet
from tournaments.payouts.prizes import outcome
from tournaments.payouts.season_results import enter_in_season_table


@transaction.atomic
def settle(tournament_id: int, *, by: Actor = None) -> None:
    """Update the season table, correct prizes that were paid, and pay the rest if that is automatic.

    It checks no role, as it only carries out what the results say. `by` is whoever changed them.
    """
    tournament = lock_tournament(tournament_id)
    if not tournament.is_finished or tournament.kind in Tournament.UNLISTED:
        return
    result = outcome(tournament)
    enter_in_season_table(tournament, result)
    sheet, still_open = payout_sheet(tournament, result), tournament.in_dispute_window
    automatic = current_club().pay_automatically and not still_open
    paying = sheet.rows if automatic and not any(row.holds for row in sheet.rows) else []
    _post_settlement(tournament, sheet, paying, by)
    tournament.settle_at = tournament.disputes_until if still_open and sheet.payable + sheet.held else None
    save_tournament(tournament)


def settle_overdue() -> None:
    """Have the sweep pay tournaments whose time for disputes ended before automatic payment was on."""
    if not current_club().pay_automatically:
        return
    overdue = Tournament.objects.filter(
        pool__balance__gt=0, disputes_until__lte=timezone.now(), settle_at=None
    )
    for tournament_id in overdue.exclude(holds__released=False).values_list("pk", flat=True):
        with transaction.atomic():
            tournament = lock_tournament(tournament_id)
            tournament.settle_at = timezone.now()
            tournament.save(update_fields=["settle_at"])


@transaction.atomic
def pay(
    tournament: Tournament, *, by: Actor, entries: Iterable[Entry] | None = None, previewed: str = ""
) -> int:
    """Pay these entries, or all that are not held, and return the total.

    `previewed` is the `fingerprint` of the rows that were agreed to.
    """
    require_role(by, Role.TREASURER)
    tournament = lock_tournament(tournament.pk)
    if not tournament.is_finished or tournament.kind in Tournament.UNLISTED:
        raise Refused(_("Prizes can be paid once the tournament has finished."), "not_finished")
    sheet = payout_sheet(tournament)
    chosen = None if entries is None else {entry.pk for entry in entries}
    rows = [row for row in sheet.rows if chosen is None or row.entry.pk in chosen]
    total = sum(row.due for row in rows if row.payable)
    if any(row.holds and row.due > 0 for row in rows) and (chosen or not total):
        raise Refused(_("A held prize can be paid once the referee has ruled on the dispute."), "held")
    if not total:
        raise Refused(_("There is nothing left to pay here."), "nothing_to_pay")
    require_as_previewed(previewed, fingerprint(rows))
    # With the last prize, mark every entry as paid, so that a later ruling corrects them all.
    _post_settlement(tournament, sheet, sheet.rows if total == sheet.payable + sheet.held else rows, by)
    changed(tournament.topic)
    return total


def _parts(row: PayoutRow) -> dict[Reason, int]:
    """What is due, as the lines of the player's statement."""
    if row.paid is not None:
        return {Reason.RULING: row.due}
    return {Reason.PRIZE: row.prize - row.bounties, Reason.BOUNTY: row.bounties}


def _post_settlement(tournament: Tournament, sheet: PayoutSheet, paying: list[PayoutRow], by: Actor) -> None:
    """Make one posting of changes to the pool, corrections to paid prizes, and the new payments."""
    before = tournament.settlements.aggregate(
        count=Count("pk"), **{f"all_{name}": Sum(name, default=0) for name in ("fee", "added", "unclaimed")}
    )
    fee, added = sheet.pool.fee - before["all_fee"], sheet.pool.added - before["all_added"]
    unclaimed = sheet.unclaimed - before["all_unclaimed"]
    # A hold delays an increase of a prize. A decrease is taken at once, because others are owed it.
    corrected = [row for row in sheet.rows if row.paid is not None and (row.payable or row.due < 0)]
    first = [row for row in paying if row.paid is None and not (row.holds and row.due)]
    moving = [row for row in (*corrected, *first) if row.due]
    if not (moving or fee or added or unclaimed):
        return
    pool, accounts = pool_account(tournament).pk, member_accounts(row.entry.player_id for row in moving)
    legs = [signed_leg(issuer().pk, pool, added, Reason.ADDED)] if added else []
    legs += [signed_leg(pool, house().pk, fee, Reason.FEE)] if fee else []
    legs += [
        signed_leg(pool, accounts[row.entry.player_id], amount, reason)
        for row in moving
        for reason, amount in _parts(row).items()
    ]
    legs += [signed_leg(pool, issuer().pk, unclaimed, Reason.UNCLAIMED)] if unclaimed else []
    key = f"payout:{tournament.pk}:{before['count'] + 1}"
    posting = post(key, tournament.name, legs, by=by, may_owe=bool(corrected))
    settlement = Settlement.objects.create(
        tournament=tournament, posting=posting, fee=fee, added=added, unclaimed=unclaimed
    )
    Payout.objects.bulk_create(
        Payout(settlement=settlement, entry=row.entry, amount=row.due) for row in (*corrected, *first)
    )
    acts = {gettext_noop("Corrected paid prizes"): corrected, gettext_noop("Paid prizes"): first}
    for act, rows in acts.items():
        if chips := [(row.entry.player_id, row.due) for row in rows if row.due]:
            record(by, act, tournament, chips=chips)
    changed(*(f"player:{row.entry.player_id}" for row in moving))
