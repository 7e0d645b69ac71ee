"""Entering a season's leaders in its final, after a look at who they are."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _

from league.players.role_admin import actor, admin_page, is_confirmed
from league.previews import PROMISED, promise_of
from league.seasons.models import Season
from tournaments.events.models import Tournament
from tournaments.events.season_final import enter_finalists, qualifiers

SCHEDULED = Tournament.objects.filter(kind=Tournament.Kind.REAL, status=Tournament.Status.SCHEDULED)


class FinalForm(forms.Form):
    tournament = forms.ModelChoiceField(
        SCHEDULED.order_by("-starts_at"),
        label=_("tournament"),
        empty_label=None,
        help_text=_("Schedule it first, with no entries. Give it no season if it should earn no points."),
    )
    top = forms.IntegerField(label=_("Finalists"), initial=8, min_value=2, max_value=500)
    alternates = forms.IntegerField(
        label=_("Alternates"),
        initial=2,
        min_value=0,
        max_value=500,
        help_text=_("They wait in the table's order, and step in when a finalist withdraws."),
    )


def final_page(request: HttpRequest, pk: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    form = FinalForm(request.GET or None)
    if form.is_valid() and is_confirmed(request):
        enter_finalists(season, by=actor(request), **form.cleaned_data)
        messages.success(request, _("The finalists are entered."))
        return redirect("admin:events_tournament_night", form.cleaned_data["tournament"].pk)
    chosen = qualifiers(season, **form.cleaned_data) if form.is_valid() else None
    context = {"season": season, "form": form, "chosen": chosen, "has_tournament": SCHEDULED.exists()}
    if chosen:
        lines = [(line.player_id, line.place) for line in (*chosen.finalists, *chosen.alternates)]
        context[PROMISED] = promise_of(*lines, form.cleaned_data["tournament"].buy_in)
    return admin_page(request, "admin/seasons/final.html", _("The season's final"), **context)
