from typing import Any

from django import template
from django.template import Context

from league.players.roles import Role, has_role
from tournaments.disputes.holds import hold_notice
from tournaments.disputes.models import Dispute
from tournaments.disputes.opening import why_no_dispute
from tournaments.disputes.querysets import void_hands
from tournaments.events.models import Tournament
from tournaments.tables.models import Hand

register = template.Library()


@register.simple_tag
def dispute_hold(dispute: Dispute) -> str:
    return hold_notice(dispute.tournament, dispute.involved.all())


@register.inclusion_tag("lobby/disputes/offer.html", takes_context=True)
def dispute_offer(context: Context, tournament: Tournament, hand_id: int | None = None) -> dict[str, Any]:
    """The first of the two taps that dispute a hand or a result, for a viewer who may."""
    user = context.get("user")
    if user is None or tournament.kind == Tournament.Kind.PRACTICE:
        return {}
    offer: dict[str, Any] = {"tournament": tournament}
    hand = Hand.objects.get(pk=hand_id) if hand_id else None
    if hand is not None:
        offer["hand"] = {"pk": hand.pk, "table_id": hand.table_id, "number": hand.number}
        offer["void"] = void_hands().filter(hand=hand).exists()
        offer["referee"] = has_role(user, Role.REFEREE)
    if user.is_authenticated and (entry := tournament.entries.filter(player=user.player_id or 0).first()):
        offer["may_open"] = why_no_dispute(tournament, entry, hand) is None
        offer["open"] = entry.disputes.filter(status=Dispute.Status.OPEN).exists()
    return offer
