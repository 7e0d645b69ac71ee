"""The treasurer's own entries: issuing, taking back and moving club chips."""

from collections.abc import Collection
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.ledger.accounts import house, issuer, member_account, member_accounts
from league.ledger.models import Account, Posting, Reason
from league.ledger.posting import Leg, bad_amount, lock_accounts, post
from league.live.changes import changed
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused

MAX_ORDER_AMOUNT = 10**9
MAX_REASON_LENGTH = 200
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
    reason, legs = clean_reason(order.reason), _legs(order)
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


def clean_reason(reason: str) -> str:
    reason = " ".join(reason.split())
    if not 0 < len(reason) <= MAX_REASON_LENGTH:
        message = _("Give a reason, in at most %(most)s characters.") % {"most": MAX_REASON_LENGTH}
        raise Refused(message, "no_reason")
    return reason


def _legs(order: ChipOrder) -> list[Leg]:
    if type(order.amount) is not int or not 0 < order.amount <= MAX_ORDER_AMOUNT:
        raise bad_amount(MAX_ORDER_AMOUNT)
    if not order.players or any(
        player and player.is_practice_only for player in (*order.players, order.payer)
    ):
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
