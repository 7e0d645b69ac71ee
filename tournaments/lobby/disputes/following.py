"""A player follows their disputes to their rulings."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from league.players.role_admin import actor
from league.prepared import prepared
from league.refusals import Refused
from tournaments.disputes.listing import disputes_to_show, rulings_about, rulings_to_show, with_own_effect
from tournaments.disputes.models import Dispute
from tournaments.disputes.opening import withdraw_dispute

MOST_SHOWN = 50


def disputes_context(player_id: int) -> dict[str, Any]:
    own = disputes_to_show().filter(entry__player=player_id).order_by("-pk")
    return {
        "disputes": own.prefetch_related(Prefetch("rulings", with_own_effect(rulings_to_show(), player_id)))[
            :MOST_SHOWN
        ],
        "cases": disputes_to_show().filter(arbiter=player_id).order_by("-pk")[:MOST_SHOWN],
        "rulings": rulings_about(player_id).exclude(dispute__entry__player=player_id)[:MOST_SHOWN],
    }


_any_open = prepared(lambda: Dispute.objects.filter(status=Dispute.Status.OPEN).values_list("pk")[:1])


def notice_context(player_id: int) -> dict[str, Any]:
    # Drawn for every player when a round starts, and on most nights there is no dispute.
    if not _any_open():
        return {}
    waiting = disputes_to_show().filter(status=Dispute.Status.OPEN)
    return {"own": waiting.filter(entry__player=player_id), "cases": waiting.filter(arbiter=player_id)}


@never_cache
@require_safe
@login_required
def my_disputes(request: HttpRequest) -> HttpResponse:
    return render(request, "lobby/disputes/mine.html")


@require_POST
@login_required
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    user = actor(request)
    try:
        withdraw_dispute(get_object_or_404(Dispute, pk=pk, entry__player=user.player_id or 0), by=user)
    except Refused as refusal:
        messages.error(request, refusal.message)
    return redirect("lobby:my_disputes")
