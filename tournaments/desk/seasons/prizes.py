"""A season's prizes: the organiser sets them, and the treasurer pays them."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from league.concurrent_edits import merge_changes
from league.players.role_admin import actor, admin_page, is_confirmed
from league.players.roles import Role, has_role
from league.refusals import Refused
from league.seasons.models import Season
from tournaments.payouts.season_models import SeasonPool
from tournaments.payouts.season_prizes import pay_season_prizes, season_prizes, set_season_pool


class PoolForm(forms.ModelForm):
    class Meta:
        model = SeasonPool
        fields = ["fee_share", "shares"]


def prizes_page(request: HttpRequest, pk: int) -> HttpResponse:
    season = get_object_or_404(Season, pk=pk)
    if is_confirmed(request):
        pay_season_prizes(season, by=actor(request), previewed=request.POST.get("previewed") or "nothing")
        messages.success(request, _("The season's prizes are paid."))
        return redirect(request.path)
    rules = SeasonPool.objects.filter(season=season).first()
    form = PoolForm(request.POST if request.method == "POST" else None, instance=rules)
    merge_changes(form)
    if form.is_valid():
        try:
            set_season_pool(season, by=actor(request), **form.cleaned_data)
            messages.success(request, _("The season's prizes are set."))
            return redirect(request.path)
        except Refused as refusal:
            form.add_error(None, refusal.message)
    return admin_page(
        request,
        "admin/seasons/prizes.html",
        _("Season prizes"),
        season=season,
        sheet=season_prizes(season),
        form=form if has_role(request.user, Role.ORGANISER) and not season.is_closed else None,
        may_pay=has_role(request.user, Role.TREASURER),
    )
