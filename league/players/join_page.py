"""The page on which a visitor asks to join."""

from django import forms
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from league.players.club import current_club
from league.players.joining import ask_to_join
from league.players.members import DETAILS
from league.players.models import JoinRequest
from league.players.pacing import pace
from league.refusals import Refused

REQUESTS_AN_HOUR = 10


class JoinForm(forms.ModelForm):
    class Meta:
        model = JoinRequest
        fields = [*DETAILS, "note"]
        help_texts = {
            "phone": _("Leave an e-mail or a phone, so that the organiser can answer. Only staff see them.")
        }
        widgets = {
            "name": forms.TextInput({"autocomplete": "name"}),
            "phone": forms.TextInput({"type": "tel", "autocomplete": "tel"}),
            "note": forms.Textarea({"rows": 3}),
        }


@login_not_required
def ask_to_join_page(request: HttpRequest) -> HttpResponse:
    if not current_club().open_to_requests:
        raise Http404
    form = JoinForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            pace(request, "join", most=REQUESTS_AN_HOUR, seconds=3600)
            ask_to_join(**form.cleaned_data)
        except Refused as refusal:
            form.add_error(None, refusal.message)
        else:
            return redirect(f"{request.path}?sent")
    return render(request, "players/join.html", {"form": form, "sent": "sent" in request.GET})
