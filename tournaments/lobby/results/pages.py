from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from league.players.role_admin import actor
from league.players.roles import Role, has_role
from league.refusals import Refused
from tournaments.events.models import Round, TableMove, TableResult
from tournaments.events.real_cards import OtherResult, confirm_result, require_a_say, submit_result
from tournaments.events.result_sheets import Sheet, sheets_of, table_totals
from tournaments.events.scorers import is_scorer
from tournaments.lobby.listing import listed
from tournaments.lobby.results.form import ResultForm


def results_page(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(listed(), pk=pk, real_cards=True)
    runs_it = has_role(request.user, Role.ORGANISER, Role.REFEREE)
    return render(request, "lobby/results/round.html", {"tournament": tournament, "runs_it": runs_it})


def _sheet(round: Round, table_id: int) -> Sheet:
    if not round.is_open:
        raise Refused(_("This round is closed. Only a referee's ruling can change it now."))
    sheets = sheets_of(round, table_id=table_id)
    if not sheets:
        raise Refused(_("Nobody is left at this table, so it needs no result."))
    return sheets[0]


@never_cache
@login_required
def table_result_page(request: HttpRequest, pk: int) -> HttpResponse:
    round = get_object_or_404(Round, tables=pk, tournament__real_cards=True)
    tournament, user = round.tournament, actor(request)
    try:
        sheet = _sheet(round, pk)
        scores = require_a_say(tournament, [line.sitting for line in sheet.lines], user)
    except Refused as refusal:
        messages.error(request, refusal.message)
        return redirect("lobby:tournament", tournament.pk)
    form = ResultForm(request.POST or None, sheet, is_staff=user.is_staff)
    replaces = sheet.result and sheet.result.pk
    if form.is_valid():
        replaces, reason = form.cleaned_data["replaces"], form.cleaned_data.get("reason", "")
        try:
            result = submit_result(sheet.table, form.chips(), by=user, replaces=replaces, reason=reason)
        except Refused as refusal:
            form.add_error(None, refusal.message)
            if isinstance(refusal, OtherResult):
                replaces = refusal.result.pk
        else:
            return _onward(request, result)
    elif form.is_bound:
        replaces = form.cleaned_data.get("replaces")
    context = {
        "tournament": tournament,
        "round": round,
        "sheet": sheet,
        "form": form,
        "replaces": replaces,
        "total": table_totals(round)[pk],
        "moves": TableMove.objects.filter(Q(source=pk) | Q(target=pk))
        .select_related("sitting__entry__player")
        .order_by("pk"),
        "scores": scores,
    }
    return render(request, "lobby/results/table.html", context)


@require_POST
@login_required
def confirm_now(request: HttpRequest, pk: int) -> HttpResponse:
    result = get_object_or_404(TableResult, pk=pk)
    try:
        return _onward(request, confirm_result(result, by=actor(request)))
    except Refused as refusal:
        messages.error(request, refusal.message)
        return redirect("lobby:table_result", result.table_id)


def _onward(request: HttpRequest, result: TableResult) -> HttpResponse:
    """A scorer goes on to the next table, and a player back to the standings."""
    tournament = result.round.tournament
    if result.counts:
        messages.success(
            request, _("The result of table %(number)s counts.") % {"number": result.table.number}
        )
    return redirect(
        "lobby:results" if is_scorer(tournament, request.user) else "lobby:tournament", tournament.pk
    )
