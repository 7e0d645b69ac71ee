"""Moving a player to another table, and selling them a rebuy or an add-on."""

from django import forms
from django.contrib import messages
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _

from league.formatting import grouped
from league.players.admin_base import actor, is_confirmed
from league.refusals import Refused
from tournaments.desk.views.control_room import (
    confirm_action,
    report_done,
    tournament_url,
)
from tournaments.events.add_ons import add_on
from tournaments.events.entries import rebuy
from tournaments.events.models import Entry, Tournament
from tournaments.events.organiser_actions import correctable_move, move_player
from tournaments.events.pool import require_add_on_price, require_buy_in
from tournaments.events.purchases import Purchases
from tournaments.events.result_sheets import CountedChipsField
from tournaments.tables.models import Table
from tournaments.undo.undoing import latest_act


class MovePlayerForm(forms.Form):
    def __init__(self, request: HttpRequest, entry: Entry) -> None:
        super().__init__(request.POST if is_confirmed(request) else None)
        playing = entry.tournament.unclosed_tables.defer("record")
        others = (
            playing.exclude(seats__participant__entry=entry).annotate(taken=Count("seats")).order_by("number")
        )
        self.tables: dict[str, Table] = {
            str(table.pk): table for table in others if table.taken < table.chairs
        }
        label = _("Table %(number)s: %(taken)s of %(chairs)s chairs taken")
        choices = [(key, label % vars(table)) for key, table in self.tables.items()]
        if move := correctable_move(entry):
            stay = _("Stay at table %(number)s, and correct the %(chips)s brought there")
            self.tables[str(move.target_id)] = move.target
            choices.append(
                (str(move.target_id), stay % {"number": move.target.number, "chips": grouped(move.chips)})
            )
            # The organiser may only want to correct the amount, so the default is not another move.
            choices.insert(0, ("", _("Choose a table")))
        self.fields["table"] = forms.ChoiceField(label=_("Move to"), choices=choices)
        if entry.tournament.takes_table_results:
            self.fields["chips"] = CountedChipsField(label=_("Chips that they take along"))


def move_page(request: HttpRequest, tournament: Tournament, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(tournament.entries, pk=entry_id)
    name, form = {"name": entry.player.full_label}, MovePlayerForm(request, entry)
    if not form.tables:
        messages.error(request, _("No other table that is still playing has a free chair."))
        return redirect(tournament_url(tournament))
    if form.is_valid():
        table, chips = form.tables[form.cleaned_data["table"]], form.cleaned_data.get("chips")
        try:
            move_player(entry, table, by=actor(request), chips=chips)
        except Refused as refusal:
            if refusal.code != "bad_amount":
                raise
            form.add_error("chips", refusal.message)
        else:
            said = _("%(name)s moves when the hand in play is over.")
            if tournament.reports_eliminations:
                said = _("%(name)s goes to table %(number)s.")
            elif tournament.real_cards:
                said = _("%(name)s is at table %(number)s. Both tables' totals follow the chips.")
            return report_done(
                request, tournament, said % {**name, "number": table.number}, latest_act(entry, "move")
            )
    consequences = [_("They move between hands, with their chips. Their page follows them.")]
    if tournament.reports_eliminations:
        consequences = [_("The projector and their phone say where they go.")]
    elif tournament.real_cards:
        consequences = [
            _("Count their chips between hands. These leave one table's total and join the other's.")
        ]
    if note := tournament.format_rules.move_note:
        consequences.append(str(note))
    return confirm_action(
        request, tournament, _("Move %(name)s?") % name, consequences, _("Move the player"), form=form
    )


def rebuy_page(request: HttpRequest, tournament: Tournament, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(tournament.entries, pk=entry_id)
    name = {"name": entry.player.full_label}
    purchases = Purchases(tournament)
    if reason := purchases.why_no_rebuy(entry):
        raise Refused(reason)
    require_buy_in(tournament, entry)
    if is_confirmed(request):
        rebuy(entry, by=actor(request))
        return report_done(
            request,
            tournament,
            _("%(name)s is back in.") % name,
            latest_act(entry, "rebuy", "rebuy_in_chair"),
        )
    consequences = purchases.rebuy_notes(entry)
    return confirm_action(
        request, tournament, _("A rebuy for %(name)s?") % name, consequences, _("Take the rebuy")
    )


def add_on_page(request: HttpRequest, tournament: Tournament, entry_id: int) -> HttpResponse:
    entry = get_object_or_404(tournament.entries, pk=entry_id)
    name, purchases = {"name": entry.player.full_label}, Purchases(tournament)
    if reason := purchases.why_no_add_on(entry):
        raise Refused(reason)
    require_add_on_price(tournament, entry)
    if is_confirmed(request):
        add_on(entry, by=actor(request))
        return report_done(
            request, tournament, _("%(name)s has bought the add-on.") % name, latest_act(entry, "add_on")
        )
    title = _("An add-on for %(name)s?") % name
    return confirm_action(request, tournament, title, purchases.add_on_notes(), _("Sell the add-on"))
