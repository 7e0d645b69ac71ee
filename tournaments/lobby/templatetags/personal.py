from django import template
from django.http import HttpRequest
from django.urls import reverse

from tournaments.tables.presence import current_table

register = template.Library()


@register.filter
def shows_own_table(request: HttpRequest) -> bool:
    """Whether this page is the table at which the signed-in player sits."""
    player_id, match = getattr(request.user, "player_id", None), request.resolver_match
    if not (player_id and match and match.view_name == "lobby:table"):
        return False
    table_id = current_table(player_id)
    return table_id is not None and request.path == reverse("lobby:table", args=[table_id])
