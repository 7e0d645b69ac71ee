"""Lists of finished hands: a table's, and a player's own."""

from datetime import datetime
from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from league.players.models import Player
from tournaments.disputes.listing import void_hands
from tournaments.events.models import Round, Tournament
from tournaments.events.played_hands import hands_with_ids, played_hand_ids
from tournaments.lobby.watching import table_number, watched_round
from tournaments.tables.models import Hand
from tournaments.tables.seeing import ShownHand

PAGE = 30


class HandLine(NamedTuple):
    pk: int
    number: int
    at: datetime
    round: Round
    result: str
    net: int | None
    """What the viewer won or lost, if they were dealt in."""
    void: bool


@never_cache
@require_safe
def table_hands(request: HttpRequest, pk: int) -> HttpResponse:
    round = watched_round(request, pk)
    context = {"table_id": pk, "number": table_number(pk), "round": round, "tournament": round.tournament}
    finished = Hand.objects.filter(table=pk).exclude(ended_at=None)
    listing = _listing(request, finished.order_by("pk").values_list("pk", flat=True))
    return render(request, "lobby/hands/table.html", context | listing)


@never_cache
@require_safe
@login_required
def my_hands(request: HttpRequest) -> HttpResponse:
    """`?tournament=` narrows it to one."""
    asked, tournament = request.GET.get("tournament", ""), None
    if asked.isdecimal() and len(asked) < 10:
        tournament = get_object_or_404(Tournament, pk=asked)
    narrowed = {"table__group": tournament.topic} if tournament else {}
    ids = played_hand_ids(getattr(request.user, "player_id", None) or 0, **narrowed)
    return render(request, "lobby/hands/mine.html", {"tournament": tournament} | _listing(request, ids))


def _listing(request: HttpRequest, ids: QuerySet[Any, int]) -> dict[str, Any]:
    """Latest first, given the hands' ids in order of dealing."""
    page = Paginator(ids.reverse(), PAGE).get_page(request.GET.get("page"))
    hands = hands_with_ids(list(page))
    seated = Player.objects.filter(pk__in={pk for hand in hands for pk in hand.players if pk})
    labels = dict(seated.values_list("pk", "label"))
    links = Round.tables.through.objects.filter(table__in={hand.table_id for hand in hands})
    rounds = {link.table_id: link.round for link in links.select_related("round__tournament")}
    void = set(void_hands().filter(hand__in=[hand.pk for hand in hands]))
    lines = []
    for hand in hands:
        sight = ShownHand(hand).seen_by(getattr(request.user, "player_id", None))
        names = {at: labels[pk] for at, pk in enumerate(hand.players) if pk in labels}
        result = " ".join(line.render(_, names) for line in sight.view.result)
        net = None if sight.seat is None else sight.view.seats[sight.seat].net
        lines.append(
            HandLine(
                hand.pk, hand.number, hand.started_at, rounds[hand.table_id], result, net, hand.pk in void
            )
        )
    return {"page": page, "lines": lines}
