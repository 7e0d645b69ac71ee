"""The treasurer's own entries: issuing, taking back and moving club chips, and reversing any of those."""

from collections.abc import Collection
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.ledger.accounts import house, issuer, member_account, member_accounts
from league.ledger.models import Account, Posting, Reason, Reversal
from league.ledger.posting import Leg, bad_amount, lock_accounts, post
from league.live.changes import changed
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused

MAX_ORDER_AMOUNT = 10**9
MAX_REASON_LENGTH = 200
REVERSIBLE_KEY_PREFIXES = ("treasury:", "welcome:", "opening:")
"""The keys of postings that nothing else depends on. The rest are put right by a refund or a ruling."""
ACTS = {
    Reason.ISSUE: gettext_noop("Issued chips"),
    Reason.TAKE_BACK: gettext_noop("Took chips back"),
    Reason.MOVE: gettext_noop("Moved chips"),
}


class ChipOrder(NamedTuple):
    kind: Reason
    """A key of `ACTS`."""
    players: Collection[Player]
    amount: int
    """The amount for each player."""
    reason: str
    payer: Player | None = None
    """Whose chips are moved. None is the club's own."""


@transaction.atomic
def post_order(order: ChipOrder, *, key: str, by: Actor) -> Posting:
    """Post the whole order or none of it. `key` comes with the form, so one sent twice posts once."""
    require_role(by, Role.TREASURER)
    reason, legs = _clean_reason(order.reason), _legs(order)
    lock_accounts({pk for leg in legs for pk in (leg.source, leg.target)})
    if earlier := Posting.objects.filter(key=f"treasury:{key}").first():
        if set(earlier.transfers.values_list("source", "target", "amount", "reason")) != set(legs):
            raise Refused(_("This form was already sent with other figures. Open it afresh."), "used_key")
        return earlier
    posting = post(f"treasury:{key}", reason, legs, by=by)
    players = [player.pk for player in (*order.players, order.payer) if player]
    record(by, ACTS[order.kind], posting, reason=reason, players=players, chips=order.amount * len(legs))
    changed(*(f"player:{pk}" for pk in players))
    return posting


@transaction.atomic
def reverse_posting(posting: Posting, *, reason: str, by: Actor) -> Posting:
    """Post the opposite transfers, once. Both postings stay on every statement."""
    require_role(by, Role.TREASURER)
    reason = _clean_reason(reason)
    if not posting.key.startswith(REVERSIBLE_KEY_PREFIXES):
        raise Refused(why_not_reversible(posting), "not_reversible")
    transfers = list(posting.transfers.order_by("pk"))
    accounts = lock_accounts({pk for one in transfers for pk in (one.source_id, one.target_id)})
    if earlier := Reversal.objects.filter(original=posting).first():
        return earlier.posting
    legs = [Leg(one.target_id, one.source_id, one.amount, Reason.REVERSAL) for one in transfers]
    opposite = post(f"reversal:{posting.pk}", reason, legs, by=by)
    Reversal.objects.create(original=posting, posting=opposite)
    players = [account.player_id for account in accounts.values() if account.player_id]
    total = sum(leg.amount for leg in legs)
    record(by, gettext_noop("Reversed a posting"), posting, reason=reason, players=players, chips=total)
    changed(*(f"player:{pk}" for pk in players))
    return opposite


def why_not_reversible(posting: Posting) -> str:
    """Empty if it can be reversed."""
    if hasattr(posting, "reversed_by"):
        return _("This posting has been reversed.")
    if hasattr(posting, "reversal"):
        return _("A reversal is final. If it was a mistake, make the first entry again.")
    if not posting.key.startswith(REVERSIBLE_KEY_PREFIXES):
        return _("Chips that moved in play or through a prize pool are put right by a refund or a ruling.")
    return ""


def _clean_reason(reason: str) -> str:
    reason = " ".join(reason.split())
    if not 0 < len(reason) <= MAX_REASON_LENGTH:
        message = _("Give a reason, in at most %(most)s characters.") % {"most": MAX_REASON_LENGTH}
        raise Refused(message, "no_reason")
    return reason


def _legs(order: ChipOrder) -> list[Leg]:
    if type(order.amount) is not int or not 0 < order.amount <= MAX_ORDER_AMOUNT:
        raise bad_amount(MAX_ORDER_AMOUNT)
    if not order.players or any(player and player.is_guest for player in (*order.players, order.payer)):
        raise Refused(_("Tick at least one member."), "no_players")
    other = _other_side(order).pk
    accounts = sorted(member_accounts(player.pk for player in order.players).values())
    if order.kind == Reason.TAKE_BACK:
        return [Leg(pk, other, order.amount, order.kind) for pk in accounts]
    return [Leg(other, pk, order.amount, order.kind) for pk in accounts]


def _other_side(order: ChipOrder) -> Account:
    if order.kind != Reason.MOVE:
        return issuer()
    return member_account(order.payer.pk) if order.payer else house()
