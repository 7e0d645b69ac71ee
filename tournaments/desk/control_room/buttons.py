"""What the control room's buttons do at once, since each is harmless or can be undone."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from league.players.role_admin import actor
from tournaments.desk.night_page import managed, night_url
from tournaments.events.announcing import announce, take_down_announcement
from tournaments.events.entries import check_in
from tournaments.events.pausing import pause, resume
from tournaments.tables.models import Table


@require_POST
def set_table_paused(request: HttpRequest, pk: int, table_id: int, *, paused: bool) -> HttpResponse:
    tournament = get_object_or_404(managed(), pk=pk)
    table = get_object_or_404(Table, pk=table_id, group=tournament.topic)
    (pause if paused else resume)(tournament, table=table, by=actor(request))
    return redirect(night_url(tournament))


@require_POST
def mark_present(request: HttpRequest, pk: int, entry_id: int) -> HttpResponse:
    tournament = get_object_or_404(managed(), pk=pk)
    entry = get_object_or_404(tournament.entries, pk=entry_id)
    check_in(entry, present=request.POST.get("present") != "no", by=actor(request))
    return redirect(f"{night_url(tournament)}#entry-{entry.pk}")


@require_POST
def announce_now(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(managed(), pk=pk)
    announce(tournament, request.POST.get("text", ""), by=actor(request))
    messages.success(request, _("The message is on every player's page and on the projector."))
    return redirect(night_url(tournament))


@require_POST
def take_down(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(managed(), pk=pk)
    take_down_announcement(tournament, by=actor(request))
    return redirect(night_url(tournament))
