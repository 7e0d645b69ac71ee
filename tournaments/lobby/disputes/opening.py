"""The second of the two taps that open a dispute."""

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache

from league.players.role_admin import actor
from league.refusals import Refused
from tournaments.disputes.holding import hold_notice
from tournaments.disputes.involved import at_the_hand
from tournaments.disputes.models import MOST_LETTERS
from tournaments.disputes.opening import open_dispute, why_no_dispute
from tournaments.events.models import Tournament
from tournaments.tables.models import Hand


class ComplaintForm(forms.Form):
    complaint = forms.CharField(
        label=gettext_lazy("What went wrong?"),
        help_text=gettext_lazy("You can leave this empty and tell the referee in person."),
        required=False,
        max_length=MOST_LETTERS,
        widget=forms.Textarea({"rows": 3}),
    )


@never_cache
@login_required
def dispute_hand(request: HttpRequest, pk: int) -> HttpResponse:
    hand = get_object_or_404(Hand, pk=pk)
    tournament = get_object_or_404(Tournament, rounds__tables=hand.table_id)
    return _page(request, tournament, hand, reverse("lobby:hand", args=[pk]))


@never_cache
@login_required
def dispute_result(request: HttpRequest, pk: int) -> HttpResponse:
    return _page(request, get_object_or_404(Tournament, pk=pk), None, reverse("lobby:tournament", args=[pk]))


def _page(request: HttpRequest, tournament: Tournament, hand: Hand | None, back: str) -> HttpResponse:
    user = actor(request)
    entry = get_object_or_404(tournament.entries, player=user.player_id or 0)
    form = ComplaintForm(request.POST if request.method == "POST" else None)
    rounds = tournament.rounds.exclude(started_at=None)
    if hand is None and rounds.count() > 1:
        last_sat = rounds.filter(sittings__entry=entry, sittings__table__isnull=False).last()
        form.fields["round"] = forms.ModelChoiceField(
            rounds, label=_("round"), empty_label=None, initial=last_sat, required=False
        )
        form.order_fields(["round"])
    refusal = why_no_dispute(tournament, entry, hand)
    if refusal is None and form.is_valid():
        try:
            open_dispute(entry, by=user, hand=hand, **form.cleaned_data)
        except Refused as refused:
            refusal = refused
        else:
            messages.success(request, _("Your dispute is with the referee."))
            return redirect("lobby:my_disputes")
    context = {"tournament": tournament, "number": hand and hand.number, "form": form, "back": back}
    at_table = tournament.entries.filter(pk__in=at_the_hand(tournament, hand)) if hand else None
    context["hold"] = hold_notice(tournament, at_table)
    return render(request, "lobby/disputes/open.html", context | {"refusal": refusal})
