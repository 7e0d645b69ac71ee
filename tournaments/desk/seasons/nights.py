"""Closing a season, with its nights ahead, and moving a finished night to another."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from league.players.role_admin import actor, admin_page, confirmation_page, is_confirmed
from league.refusals import Refused
from league.seasons.models import Season
from tournaments.desk.night_page import managed, night_url
from tournaments.desk.tournament_form import SeasonField
from tournaments.events.models import Tournament
from tournaments.events.seasons import close_season, nights_ahead, open_seasons, why_not_close
from tournaments.payouts.season_moves import move_to_season, preview_season_move


def close_page(request: HttpRequest, pk: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    if is_confirmed(request):
        close_season(season, by=actor(request))
        messages.success(request, _("The season is closed."))
        return redirect("admin:seasons_season_changelist")
    if reason := why_not_close(season):
        raise Refused(reason)
    others, ahead = list(open_seasons().exclude(pk=pk)), list(nights_ahead(season))
    if len(others) == 1:
        onward = _("The nights ahead go to “%(season)s”.") % {"season": others[0]}
    elif others:
        onward = _("Several seasons stay open, so the desk will ask which one the nights ahead count in.")
    else:
        onward = _(
            "The nights ahead count in the next season. If you open none, the first to start opens it."
        )
    return confirmation_page(
        request,
        title=_("Close “%(season)s”?") % {"season": season},
        consequences=[
            _("Its table is kept as it stands. No night can join it, and later rulings do not change it."),
            _("If it has prizes, the treasurer can then pay them."),
            *([onward] if ahead else []),
        ],
        button=_("Close the season"),
        back=reverse("admin:seasons_season_change", args=[pk]),
        template="admin/seasons/close.html",
        figures=ahead,
        ahead=ahead,
    )


class MoveForm(forms.Form):
    def __init__(self, request: HttpRequest, tournament: Tournament) -> None:
        super().__init__(request.GET or None)
        # Somebody else may have made the same move since the preview.
        own = [] if is_confirmed(request) else [tournament.season]
        self.fields["season"] = SeasonField(must_choose=True, other_than=own)


def move_page(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(managed(), pk=pk)
    form, move = MoveForm(request, tournament), None
    if form.is_valid():
        season = form.cleaned_data["season"]
        if is_confirmed(request):
            previewed = request.POST.get("previewed") or "nothing"
            move_to_season(tournament, season, by=actor(request), previewed=previewed)
            messages.success(request, _("The tournament is moved, and the season tables are up to date."))
            return redirect(night_url(tournament))
        try:
            move = preview_season_move(tournament, season, by=actor(request))
        except Refused as refusal:
            form.add_error("season", refusal.message)
    title = _("Move to another season")
    return admin_page(request, "desk/season_move.html", title, tournament=tournament, form=form, move=move)
