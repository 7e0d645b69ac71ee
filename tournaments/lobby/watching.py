"""Who may open the pages of a table and of its hands."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from tournaments.events.models import Round, Tournament


def watched_round(request: HttpRequest, table_id: int) -> Round:
    """The table's round, with its tournament. A practice table is found only by its own player."""
    round = get_object_or_404(Round.objects.select_related("tournament"), tables=table_id)
    if round.tournament.kind == Tournament.Kind.PRACTICE:
        get_object_or_404(round.tournament.entries, player=getattr(request.user, "player_id", None))
    return round
