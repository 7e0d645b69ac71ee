"""The way in for a member who is named to rule on a case, and is not staff."""

from collections.abc import Callable
from functools import wraps

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.cache import never_cache

from league.players.role_admin import actor
from league.refusals import Refused
from tournaments.disputes.judges import is_named
from tournaments.disputes.models import Dispute

View = Callable[..., HttpResponse]


def for_the_named_member(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, pk: int) -> HttpResponse:
        if not is_named(actor(request), get_object_or_404(Dispute, pk=pk)):
            raise PermissionDenied
        try:
            return view(request, pk)
        except Refused as refusal:
            messages.error(request, refusal.message)
            return redirect("lobby:arbiter_case", pk)

    return never_cache(login_required(guarded))
