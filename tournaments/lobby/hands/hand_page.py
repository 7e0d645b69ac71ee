"""One finished hand, step by step, as its viewer saw it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from tournaments.events.played_hands import tables_hidden_from
from tournaments.lobby.watching import watched_round
from tournaments.tables.drawing.replay import draw_replay
from tournaments.tables.models import Hand
from tournaments.tables.presence import browser_of
from tournaments.tables.seeing import past_views


@never_cache
@require_safe
def hand_page(request: HttpRequest, pk: int) -> HttpResponse:
    finished = Hand.objects.exclude(ended_at=None)
    hand = get_object_or_404(finished, pk=pk)
    round = watched_round(request, hand.table_id)
    player_id = getattr(request.user, "player_id", None)
    hidden = player_id in filter(None, hand.players) and tables_hidden_from(
        browser_of(request), [hand.table_id]
    )
    at_table = finished.filter(table=hand.table_id).values_list("pk", flat=True)
    context = {
        # Not the row, which holds the decks.
        "hand": {"pk": pk, "number": hand.number, "table_id": hand.table_id, "at": hand.started_at},
        "table_number": hand.table.number,
        "round": round,
        "tournament": round.tournament,
        "replay": draw_replay(hand, past_views(hand, player_id, own_cards=not hidden)),
        "own_cards_hidden": hidden,
        "earlier": at_table.filter(number=hand.number - 1).first(),
        "later": at_table.filter(number=hand.number + 1).first(),
    }
    return render(request, "lobby/hands/hand.html", context)
