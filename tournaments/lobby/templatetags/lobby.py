"""Tags and filters of the public pages: disputes, prizes and the viewer's own table."""

import re
from typing import Any

from django import template
from django.http import HttpRequest
from django.template import Context
from django.urls import reverse
from django.utils.html import format_html
from django.utils.safestring import SafeString

from league.players.roles import Role, has_role
from tournaments.disputes.holds import hold_notice
from tournaments.disputes.models import Dispute
from tournaments.disputes.opening import why_no_dispute
from tournaments.events.divisions import division_of
from tournaments.events.models import Tournament
from tournaments.events.pool import pool_of
from tournaments.payouts.payout_sheet import payout_sheet
from tournaments.payouts.prizes import prospects
from tournaments.tables.models import Hand
from tournaments.tables.presence import current_table

register = template.Library()
register.filter("division_of", division_of)


@register.simple_tag
def dispute_hold(dispute: Dispute) -> str:
    return hold_notice(dispute.tournament, dispute.involved.all())


@register.inclusion_tag("lobby/disputes/offer.html", takes_context=True)
def dispute_offer(context: Context, tournament: Tournament, hand_id: int | None = None) -> dict[str, Any]:
    """The button that leads to disputing a hand or a result, for a viewer who may do so."""
    user = context.get("user")
    if user is None or tournament.is_practice:
        return {}
    offer: dict[str, Any] = {"tournament": tournament}
    hand = Hand.objects.get(pk=hand_id) if hand_id else None
    if hand and hand.voided_at and hand.table.tournament_id != tournament.pk:
        return {"start_taken_back": True}
    if hand is not None:
        offer["hand"] = {"pk": hand.pk, "table_id": hand.table_id, "number": hand.number}
        offer["void"] = bool(hand.voided_at)
        offer["referee"] = has_role(user, Role.REFEREE)
    if user.is_authenticated and (entry := tournament.entries.filter(player=user.player_id or 0).first()):
        offer["may_open"] = why_no_dispute(tournament, entry, hand) is None
        offer["open"] = entry.disputes.filter(status=Dispute.Status.OPEN).exists()
    return offer


@register.simple_tag
def prizes_of(tournament: Tournament) -> dict[str, object]:
    """Empty for a tournament that has nothing to win."""
    if not tournament.has_pool or not (pool := pool_of(tournament)).with_bounties:
        return {}
    if tournament.is_finished:
        return {"pool": pool, "won": [row for row in payout_sheet(tournament).rows if row.prize]}
    return {"pool": pool, "offered": prospects(tournament, pool)}


@register.filter
def screen_name(label: str) -> SafeString:
    """A name that may be cut short, but never in the part that tells namesakes apart."""
    if parts := re.fullmatch(r"(.+) (\([^()]+\)|#\d+)", label):
        return format_html(
            '<span class="name namesake"><span>{}</span> <span>{}</span></span>', *parts.groups()
        )
    return format_html('<span class="name">{}</span>', label)


@register.filter
def shows_own_table(request: HttpRequest) -> bool:
    """Whether this page is the table at which the signed-in player sits, or will."""
    player_id, match = getattr(request.user, "player_id", None), request.resolver_match
    if match and match.view_name == "lobby:table_shell":
        return True
    if not (player_id and match and match.view_name == "lobby:table"):
        return False
    table_id = current_table(player_id)
    return table_id is not None and request.path == reverse("lobby:table", args=[table_id])
