"""The desk's page of open tables: who is playing, the club's limits, and closing a table."""

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from league.concurrent_edits import merge_changes
from league.formatting import ChipsField
from league.players.admin_base import actor, admin_page, confirmation_page, is_confirmed
from league.players.roles import Role, has_role
from league.refusals import refusal_on
from tournaments.events.models import OpenTableLimits
from tournaments.events.open_tables import playing
from tournaments.events.open_tables.limits import LIMITS, change_limits, current_limits, stake_of
from tournaments.events.open_tables.querysets import open_tables, table_rows

PAGE_SIZE = 30
CHIP_LIMITS = ("max_stake", "min_chips", "max_chips")


class LimitsForm(forms.ModelForm):
    class Meta:
        model = OpenTableLimits
        fields = LIMITS
        field_classes = dict.fromkeys(CHIP_LIMITS, ChipsField)
        widgets = dict.fromkeys(CHIP_LIMITS, ChipsField.widget)


def tables_page(request: HttpRequest) -> HttpResponse:
    user, form = actor(request), None
    if request.method == "POST" and not has_role(user, Role.ORGANISER):
        raise PermissionDenied
    if has_role(user, Role.ORGANISER):
        form = LimitsForm(request.POST if request.method == "POST" else None, instance=current_limits())
        merge_changes(form)
        if form.is_valid():
            with refusal_on(form):
                change_limits(by=user, **form.cleaned_data)
                messages.success(request, _("The settings are saved."))
                return redirect("open_tables:list")
    return admin_page(
        request,
        "desk/open_tables/page.html",
        _("Open tables"),
        tables=[(table, stake_of(table.tournament)) for table in table_rows().filter(closed=False)],
        page=Paginator(table_rows().filter(closed=True).reverse(), PAGE_SIZE).get_page(
            request.GET.get("page")
        ),
        may_direct=has_role(user, Role.ORGANISER, Role.REFEREE),
        form=form,
    )


def close_page(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(open_tables(), pk=pk)
    if is_confirmed(request):
        playing.end_table(tournament, by=actor(request))
        return redirect("open_tables:list")
    return confirmation_page(
        request,
        title=f"{_('Close the table')} · {tournament}",
        consequences=[_("The hand in play is finished. Then everyone gets their stack back as club chips.")],
        button=_("Close the table"),
        back=reverse("open_tables:list"),
        danger=True,
    )


def stand_up_page(request: HttpRequest, pk: int, player_id: int) -> HttpResponse:
    tournament = get_object_or_404(open_tables(), pk=pk)
    player = get_object_or_404(tournament.entries, player__pk=player_id).player
    if is_confirmed(request):
        playing.stand_up(tournament, player, by=actor(request))
        messages.success(request, _("They leave the table after the hand in play."))
        return redirect("open_tables:list")
    return confirmation_page(
        request,
        title=f"{_('Stand them up')} · {player.full_label}",
        consequences=[
            _("They leave the table after the hand in play."),
            _("Their stack goes back to their club chips. They may sit down again."),
        ],
        button=_("Stand them up"),
        back=reverse("open_tables:list"),
    )
