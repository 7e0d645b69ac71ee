from django import template

from tournaments.events.models import Tournament
from tournaments.events.pool import pool_of
from tournaments.payouts.payout_sheet import payout_sheet
from tournaments.payouts.prizes import prospects

register = template.Library()


@register.simple_tag
def prizes_of(tournament: Tournament) -> dict[str, object]:
    """Empty for a tournament that has nothing to win."""
    if not (tournament.buy_in or tournament.added_chips) or not (pool := pool_of(tournament)).total:
        return {}
    if tournament.is_finished:
        return {"pool": pool, "won": [row for row in payout_sheet(tournament).rows if row.prize]}
    return {"pool": pool, "offered": prospects(tournament, pool)}
