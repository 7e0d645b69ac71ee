"""The season's pages that involve tournaments: its final, its prizes, closing it, and moving a night."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.concurrent_edits import merge_changes
from league.players.admin_base import actor, admin_page, confirmation_page, is_confirmed
from league.players.roles import Role, has_role
from league.previews import PROMISED, promise_of
from league.refusals import Refused, refusal_on
from league.seasons.models import Season
from tournaments.desk.forms.tournament import SeasonField
from tournaments.desk.views.control_room import report_done
from tournaments.desk.views.divisions import closing_page
from tournaments.disputes.holds import open_disputes_of
from tournaments.events.models import Tournament
from tournaments.events.seasons import close_season, nights_ahead, open_seasons, why_not_close
from tournaments.payouts.models import SeasonPool
from tournaments.payouts.season_final import enter_finalists, qualifiers
from tournaments.payouts.season_moves import move_to_season, preview_season_move
from tournaments.payouts.season_prizes import pay_season_prizes, season_prizes, set_season_pool

SCHEDULED = Tournament.objects.filter(kind=Tournament.Kind.REAL, status=Tournament.Status.SCHEDULED)


class FinalForm(forms.Form):
    tournament = forms.ModelChoiceField(
        SCHEDULED.order_by("-starts_at"),
        label=gettext_lazy("tournament"),
        empty_label=None,
        help_text=gettext_lazy(
            "Schedule it first, with no entries. Give it no season if it should earn no points."
        ),
    )
    top = forms.IntegerField(label=gettext_lazy("Finalists"), initial=8, min_value=2, max_value=500)
    alternates = forms.IntegerField(
        label=gettext_lazy("Alternates"),
        initial=2,
        min_value=0,
        max_value=500,
        help_text=gettext_lazy("They wait in the table's order, and step in when a finalist withdraws."),
    )


def final_page(request: HttpRequest, pk: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    form = FinalForm(request.GET or None)
    if form.is_valid() and is_confirmed(request):
        enter_finalists(season, by=actor(request), **form.cleaned_data)
        messages.success(request, gettext_lazy("The finalists are entered."))
        return redirect("admin:events_tournament_night", form.cleaned_data["tournament"].pk)
    chosen = qualifiers(season, **form.cleaned_data) if form.is_valid() else None
    context = {"season": season, "form": form, "chosen": chosen, "has_tournament": SCHEDULED.exists()}
    if chosen:
        lines = [(line.player_id, line.place) for line in (*chosen.finalists, *chosen.alternates)]
        context[PROMISED] = promise_of(*lines, form.cleaned_data["tournament"].buy_in)
    return admin_page(request, "desk/seasons/final.html", gettext_lazy("The season's final"), **context)


class PoolForm(forms.ModelForm):
    class Meta:
        model = SeasonPool
        fields = ["added_chips", "fee_share", "shares", "team_share", "team_shares"]


def prizes_page(request: HttpRequest, pk: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    if is_confirmed(request):
        pay_season_prizes(season, by=actor(request), previewed=request.POST.get("previewed") or "nothing")
        messages.success(request, _("The season's prizes are paid."))
        return redirect(request.path)
    rules = SeasonPool.objects.filter(season=season).first()
    form = PoolForm(request.POST if request.method == "POST" else None, instance=rules)
    if not season.team_best:
        del form.fields["team_share"], form.fields["team_shares"]
    merge_changes(form)
    if form.is_valid():
        with refusal_on(form):
            set_season_pool(season, by=actor(request), **form.cleaned_data)
            messages.success(request, _("The season's prizes are set."))
            return redirect(request.path)
    return admin_page(
        request,
        "desk/seasons/prizes.html",
        _("Season prizes"),
        season=season,
        sheet=season_prizes(season),
        disputes=open_disputes_of(season) if season.is_closed else [],
        form=form if has_role(request.user, Role.ORGANISER) and not season.is_closed else None,
        may_pay=has_role(request.user, Role.TREASURER),
    )


def close_page(request: HttpRequest, pk: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    if season.divisions.exists():
        return closing_page(request, season)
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
        template="desk/seasons/close.html",
        figures=ahead,
        ahead=ahead,
        disputes=open_disputes_of(season),
    )


class MoveToSeasonForm(forms.Form):
    def __init__(self, request: HttpRequest, tournament: Tournament) -> None:
        super().__init__(request.GET or None)
        # Somebody else may have made the same move since the preview.
        own = [] if is_confirmed(request) else [tournament.season]
        self.fields["season"] = SeasonField(must_choose=True, other_than=own)


def move_page(request: HttpRequest, tournament: Tournament) -> HttpResponse:
    form, move = MoveToSeasonForm(request, tournament), None
    if form.is_valid():
        season = form.cleaned_data["season"]
        if is_confirmed(request):
            previewed = request.POST.get("previewed") or "nothing"
            move_to_season(tournament, season, by=actor(request), previewed=previewed)
            return report_done(
                request, tournament, _("The tournament is moved, and the season tables are up to date.")
            )
        try:
            move = preview_season_move(tournament, season, by=actor(request))
        except Refused as refusal:
            form.add_error("season", refusal.message)
    title = _("Move to another season")
    return admin_page(request, "desk/seasons/move.html", title, tournament=tournament, form=form, move=move)
