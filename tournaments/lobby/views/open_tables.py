"""Open tables: the list, opening one, and each table's own page, which is the link to share."""

from collections.abc import Callable
from typing import Any, cast

from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from games.catalogue import GAMES
from games.protocols import Game
from league.formatting import ChipsField, grouped
from league.ledger.accounts import club_balance
from league.live.site_url import site_url
from league.players.admin_base import actor
from league.players.double_submit import act_once
from league.players.models import Player
from league.refusals import Refused, refusal_on
from league.sheets.writing import sheet_response
from tournaments.disputes.querysets import rulings_about
from tournaments.events.house_rules import rule_field
from tournaments.events.open_tables import playing
from tournaments.events.open_tables.accounts import takings
from tournaments.events.open_tables.limits import Allowance, allowance_for, current_limits, stake_of
from tournaments.events.open_tables.querysets import table_rows
from tournaments.events.validation import BadSettings

PAGE_SIZE = 20
USUAL_STAKES_HELD = 50
"""The stack that a form suggests, in stakes."""


def chips_field(allowance: Allowance, wanted: int) -> ChipsField:
    values = {"least": allowance.least, "most": allowance.most, "balance": allowance.balance}
    note = _("From %(least)s to %(most)s, one for one. Your club chips: %(balance)s.")
    return ChipsField(
        label=_("Chips to take to the table"),
        initial=max(allowance.least, min(wanted, allowance.affordable)),
        help_text=note % {name: grouped(figure) for name, figure in values.items()},
    )


class OpeningForm(forms.Form):
    stake = ChipsField()
    chairs = forms.TypedChoiceField(label=gettext_lazy("Chairs"), coerce=int)
    preset = forms.ChoiceField(label=gettext_lazy("set of rules"))

    def __init__(self, game: Game, balance: int, *args: Any) -> None:
        super().__init__(*args)
        limits, rules = current_limits(), {rule.name: rule for rule in game.house_rules}
        stake_rule, fields = rules.pop(game.stake_rule), cast(dict[str, Any], self.fields)
        usual = min(int(stake_rule.default), limits.max_stake)
        fields["stake"].label, fields["stake"].initial = _(stake_rule.label), usual
        fields["stake"].help_text = _("The club allows a stake from 1 to %(most)s.") % {
            "most": grouped(limits.max_stake)
        }
        fields["chairs"].choices = [(count, count) for count in range(2, game.max_seats + 1)]
        fields["chairs"].initial = game.usual_table_size
        fields["preset"].choices = [(preset.name, _(preset.label)) for preset in game.presets]
        fields["preset"].initial = game.prize_preset or game.presets[0].name
        fields["chips"] = chips_field(allowance_for(limits, 1, 0, balance), usual * USUAL_STAKES_HELD)
        self.rule_names = list(rules)
        fields.update({name: rule_field(game, rule) for name, rule in rules.items()})
        for name in game.rules_for_level({}, usual).keys() & rules.keys():
            fields[name].widget.attrs["placeholder"] = _("In step with the stake")

    def rule_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.rule_names]

    def shows_rules(self) -> bool:
        return any(field.data for field in self.rule_fields())

    def choices(self) -> dict[str, Any]:
        typed = dict(self.cleaned_data)
        rules = {name: typed.pop(name) for name in self.rule_names}
        return typed | {"house_rules": {name: value for name, value in rules.items() if value is not None}}


def _player(request: HttpRequest) -> Player | None:
    return getattr(request.user, "player", None)


def list_context(_topic_id: int = 1) -> dict[str, Any]:
    return {"tables": [(table, stake_of(table.tournament)) for table in table_rows().filter(closed=False)]}


def players_context(tournament_id: int) -> dict[str, Any]:
    table = table_rows().get(tournament=tournament_id)
    rows = takings(table.tournament)
    return {"table": table, "rows": rows, "any_ruled": any(row.ruled for row in rows)}


@never_cache
@require_safe
def list_page(request: HttpRequest) -> HttpResponse:
    player, own = _player(request), table_rows().none()
    if player:
        own = table_rows().filter(closed=True, tournament__entries__player=player).reverse()
    context = {
        "games": [(game.name, _(game.label)) for game in GAMES.values()],
        "refusal": playing.why_not_open(player) if player else None,
        "page": Paginator(own, PAGE_SIZE).get_page(request.GET.get("page")),
    }
    return render(request, "lobby/open_tables/list.html", context)


@never_cache
def opening_page(request: HttpRequest, name: str) -> HttpResponse:
    if name not in GAMES:
        raise Http404
    if (player := _player(request)) is None:
        return redirect("players:sign_in_help")
    return act_once(request, lambda: _open(request, GAMES[name], player))


def _open(request: HttpRequest, game: Game, player: Player) -> HttpResponse:
    if refusal := playing.why_not_open(player):
        messages.error(request, refusal.message)
        return redirect("lobby:open_tables")
    form = OpeningForm(game, club_balance(player.pk), request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            opened = playing.open_table(player, by=actor(request), game=game.name, **form.choices())
        except BadSettings as bad:
            for name, problem in bad.problems.items():
                form.add_error({"stake": "stake", "table_size": "chairs"}.get(name), problem)
        except Refused as refused:
            form.add_error(
                "chips" if refused.code in ("bad_amount", "not_enough_chips") else None, refused.message
            )
        else:
            return redirect("lobby:table", opened.tables.get().pk)
    presets = [(_(preset.label), _(preset.help)) for preset in game.presets]
    context = {"form": form, "game": _(game.label), "presets": presets}
    return render(request, "lobby/open_tables/new.html", context)


@never_cache
def table_page(request: HttpRequest, pk: int) -> HttpResponse:
    if _player(request) is None:
        return _table_page(request, pk)
    return act_once(request, lambda: _table_page(request, pk))


def _table_page(request: HttpRequest, pk: int) -> HttpResponse:
    """Its form sits the viewer down or, if it was shown to them in a chair, adds to their stack."""
    table, player = get_object_or_404(table_rows(), tournament__pk=pk), _player(request)
    tournament = table.tournament
    context: dict[str, Any] = {"table": table, "tournament": tournament, "stake": stake_of(tournament)}
    context["link"] = site_url(request) + request.path
    if player is not None:
        seat = next((one for one in table.seats.all() if one.participant.player_id == player.pk), None)
        stack = seat.account.balance if seat else 0
        allowance = allowance_for(current_limits(), context["stake"], stack, club_balance(player.pk))
        form = forms.Form(request.POST if request.method == "POST" else None)
        usual = context["stake"] * USUAL_STAKES_HELD
        form.fields["chips"] = chips_field(allowance, usual - stack if stack < usual // 2 else usual // 2)
        if form.is_valid():
            buy = playing.buy_chips if "more" in request.POST else playing.sit_down
            with refusal_on(form):
                buy(tournament, player, form.cleaned_data["chips"], by=actor(request))
                return redirect("lobby:table", table.pk)
        refusal = playing.why_closed(table) if seat else playing.why_not_sit(tournament, table, player)
        entry = tournament.entries.filter(player=player).first()
        context |= {"form": form, "seat": seat, "entry": entry, "refusal": refusal or allowance.refusal()}
        if entry:
            context["rulings"] = rulings_about(player.pk).filter(tournament=tournament)
            context["debt"] = allowance.refusal() if allowance.balance < 0 else None
    return render(request, "lobby/open_tables/table.html", context)


def _chair_view(act: Callable[..., None]) -> Callable[[HttpRequest, int], HttpResponse]:
    """Whoever still has a chair afterwards goes back to it."""

    @require_POST
    def view(request: HttpRequest, pk: int) -> HttpResponse:
        table = get_object_or_404(table_rows(), tournament__pk=pk)
        if (player := _player(request)) is None:
            return redirect("players:sign_in_help")
        try:
            act(table.tournament, player, by=actor(request))
        except Refused as refusal:
            messages.error(request, refusal.message)
            return redirect("lobby:open_table", pk)
        if table.seats.filter(participant__player=player).exists():
            return redirect("lobby:table", table.pk)
        return redirect("lobby:open_table", pk)

    return view


stand_up_view, stay_view = _chair_view(playing.stand_up), _chair_view(playing.stay)


@require_safe
def players_file(request: HttpRequest, pk: int, extension: str) -> HttpResponse:
    tournament = get_object_or_404(table_rows(), tournament__pk=pk).tournament
    headings = [_("Player"), _("Bought"), _("Redeemed"), _("Stack"), _("Rulings"), _("Won or lost")]
    rows = [
        (row.entry.player.label, row.bought, row.redeemed, row.stack, row.ruled, row.result)
        for row in takings(tournament)
    ]
    return sheet_response(tournament.name, extension, headings, rows)
