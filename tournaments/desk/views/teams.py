"""Whom each player plays for in one tournament."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _

from league.desk.teams import assign_page
from league.players.admin_base import actor
from tournaments.events.models import Entry, Tournament
from tournaments.payouts.team_corrections import set_entry_teams


def teams_page(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    entries = tournament.entries.filter(status__in=[*Entry.IN_THE_FIELD, Entry.Status.WAITING])
    entries = entries.select_related("player__team", "team").order_by("player__name_key", "pk")
    return assign_page(
        request,
        [(entry.player, entry.team) for entry in entries],
        lambda chosen: set_entry_teams(tournament, chosen, by=actor(request)),
        title=f"{_('Teams')}: {tournament}",
        note=_("This changes the one night only. Team tables and team prizes follow."),
        back=reverse("admin:events_tournament_night", args=[tournament.pk]),
    )
