"""A player's own entry: where it stands, and entering, checking in, withdrawing and buying chips."""

from collections.abc import Callable, Collection
from contextlib import nullcontext
from functools import partial, wraps
from typing import Any, NamedTuple

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.loader import render_to_string
from django.template.response import TemplateResponse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from league.formatting import grouped
from league.ledger.accounts import club_balance_subquery
from league.live.feeds import Feed, Frame, Viewer, version_now
from league.players.admin_base import actor, is_confirmed
from league.players.models import Player
from league.previews import PROMISED, act_as_promised, promise_of
from league.refusals import Refused
from tournaments.events.add_ons import add_on
from tournaments.events.cut import missed_the_cut, seat_given_up
from tournaments.events.divisions import outsiders, why_outsiders_ask
from tournaments.events.entries import (
    check_in,
    enter,
    has_room,
    rebuy,
    why_entry_is_closed,
    why_no_return,
    withdraw,
)
from tournaments.events.guests import link_of
from tournaments.events.locking import lock_tournament, require_not_over
from tournaments.events.models import Entry, RoundEntry, TableResult, Tournament
from tournaments.events.pool import chips_lacking, require_add_on_price, require_buy_in
from tournaments.events.purchases import Purchases
from tournaments.lobby.querysets import listed_tournaments
from tournaments.payouts.deals import why_no_deal
from tournaments.payouts.forms import StacksForm

EntryAction = Callable[[HttpRequest, Tournament, Player], HttpResponse | None]


def own_entry_view(act: EntryAction) -> Callable[[HttpRequest, int], HttpResponse]:
    """Make a view of a player's action. If it returns no page or is refused, redirect to the tournament."""

    @wraps(act)
    def view(request: HttpRequest, pk: int) -> HttpResponse:
        tournament = get_object_or_404(listed_tournaments(), pk=pk)
        player = getattr(request.user, "player", None)
        if player is None or player.is_practice_only:
            return redirect("players:sign_in_help")
        back = redirect("lobby:tournament", pk)
        try:
            with transaction.atomic() if PROMISED in request.POST else nullcontext():
                if PROMISED in request.POST:
                    tournament = lock_tournament(pk)
                return act_as_promised(request, lambda asked: act(asked, tournament, player) or back)
        except Refused as refusal:
            messages.error(request, refusal.message)
        return back

    return view


def _entry(tournament: Tournament, player: Player) -> Entry:
    entry = tournament.entries.filter(player=player).first()
    if entry is None:
        raise Refused(_("You are not entered."), "not_entered")
    return entry


def _confirmation_page(request: HttpRequest, tournament: Tournament, **context: Any) -> HttpResponse:
    context |= {"tournament": tournament, PROMISED: promise_of(*context["consequences"])}
    return TemplateResponse(request, "lobby/entries/confirm.html", context)


@require_POST
@own_entry_view
def enter_view(request: HttpRequest, tournament: Tournament, player: Player) -> None:
    """The button sends the buy-in that stood beside it, which is compared under `enter`'s locks."""
    with transaction.atomic():
        enter(tournament, player, by=actor(request))
        tournament.refresh_from_db(fields=["buy_in"])
        if request.POST.get("buy_in") not in (None, str(tournament.buy_in)):
            message = _(
                "The buy-in has changed to %(amount)s, so nothing was done. Enter again if you agree."
            )
            raise Refused(message % {"amount": grouped(tournament.buy_in)}, "stale_preview")


@require_POST
@own_entry_view
def check_in_view(request: HttpRequest, tournament: Tournament, player: Player) -> None:
    check_in(_entry(tournament, player), by=actor(request))


@own_entry_view
def withdraw_page(request: HttpRequest, tournament: Tournament, player: Player) -> HttpResponse | None:
    require_not_over(tournament)
    entry = _entry(tournament, player)
    if entry.status not in Entry.CURRENT:
        return None
    if is_confirmed(request):
        withdraw(entry, by=actor(request))
        return None
    if entry.status == Entry.Status.WAITING:
        consequences = [_("You lose your place on the waiting list.")]
    elif entry.participant_id is None:
        consequences = [_("Your place goes to whoever is waiting for one.")]
        consequences += [_("Your buy-in is refunded in full.")] if tournament.buy_in else []
    else:
        consequences = tournament.format_rules.withdrawal_notes(own=True) + seat_given_up(tournament)
        consequences += [_("Your buy-in is not refunded.")] if tournament.buy_in else []
    title = _("Leave this tournament?")
    button = _("Withdraw my entry") if entry.participant_id is None else _("Leave the tournament")
    return _confirmation_page(
        request, tournament, title=title, consequences=consequences, button=button, danger=True
    )


@own_entry_view
def rebuy_page(request: HttpRequest, tournament: Tournament, player: Player) -> HttpResponse | None:
    entry = _entry(tournament, player)
    purchases = Purchases(tournament)
    if reason := purchases.why_no_rebuy(entry):
        raise Refused(reason)
    require_buy_in(tournament, entry)
    if is_confirmed(request):
        rebuy(entry, by=actor(request))
        return _after_buying(request, tournament, entry)
    notes = purchases.rebuy_notes(entry)
    return _confirmation_page(
        request, tournament, title=_("Buy back in?"), consequences=notes, button=_("Buy back in")
    )


@own_entry_view
def add_on_page(request: HttpRequest, tournament: Tournament, player: Player) -> HttpResponse | None:
    entry, purchases = _entry(tournament, player), Purchases(tournament)
    if reason := purchases.why_no_add_on(entry):
        raise Refused(reason)
    require_add_on_price(tournament, entry)
    if is_confirmed(request):
        add_on(entry, by=actor(request))
        return _after_buying(request, tournament, entry)
    notes = purchases.add_on_notes()
    return _confirmation_page(
        request, tournament, title=_("Buy the add-on?"), consequences=notes, button=_("Buy the add-on")
    )


@require_safe
@own_entry_view
def deal_page(request: HttpRequest, tournament: Tournament, player: Player) -> HttpResponse:
    if reason := why_no_deal(tournament):
        raise Refused(reason)
    stacks = StacksForm(tournament, request.GET)
    context = {"tournament": tournament, "stacks": stacks, "preview": stacks.preview()}
    return TemplateResponse(request, "lobby/tournaments/deal.html", context)


def _after_buying(request: HttpRequest, tournament: Tournament, entry: Entry) -> HttpResponse | None:
    """The next hand will not wait, so go back to the table. If they sit down elsewhere, that page follows."""
    if tournament.real_cards:
        messages.success(request, _("It is paid. Collect your chips at the desk."))
        return None
    table_id = entry.round_entries.filter(table__closed=False).values_list("table", flat=True).first()
    return redirect("lobby:table", table_id) if table_id else None


class OwnSeat(NamedTuple):
    """At a table with real cards, or a bye, which has no table."""

    table_id: int | None
    table_number: int | None
    position: int
    result: str = ""
    """Empty until one is entered; then counted, sent (by this player) or to_confirm."""


class OwnEntry(NamedTuple):
    signed_in: bool
    status: str = ""
    checked_in: bool = False
    has_sat: bool = False
    missed_the_cut: bool = False
    place_in_queue: int = 0
    may_rebuy: bool = False
    may_add_on: bool = False
    awaits_chips: bool = False
    may_deal: bool = False
    may_return: bool = True
    chair: OwnSeat | None = None
    is_scorer: bool = False
    is_outsider: bool = False
    """It is another division's night."""
    is_guest: bool = False
    is_invited: bool = True
    """False for a guest whose sign-in is for another event."""
    lacks: int = 0
    """The club chips that they would need, on top of their own, to enter."""


def _own_seats(tournament: Tournament, player_ids: Collection[int]) -> dict[int, OwnSeat]:
    if not tournament.is_running:
        return {}
    in_round = {"round__tournament": tournament, "round__ended_at": None}
    round_entries = RoundEntry.objects.filter(**in_round, entry__player__in=player_ids)
    if not tournament.real_cards:
        byes = round_entries.filter(table=None).values_list("entry__player_id", flat=True)
        return dict.fromkeys(byes, OwnSeat(None, None, 0))
    results = TableResult.objects.filter(**in_round).exclude(status=TableResult.Status.REPLACED)
    by_table = {result.table_id: result for result in results.select_related("entered_by")}
    chairs = {}
    for player_id, table_id, number, position in round_entries.values_list(
        "entry__player_id", "table_id", "table__number", "position"
    ):
        state = ""
        if result := by_table.get(table_id):
            is_own = result.entered_by is not None and result.entered_by.player_id == player_id
            state = "counted" if result.counts else "sent" if is_own else "to_confirm"
        chairs[player_id] = OwnSeat(table_id, number, position, state)
    return chairs


def own_entries(tournament: Tournament, player_ids: Collection[int]) -> dict[int, OwnEntry]:
    """A visitor who only practises is left out, and so is asked to sign in as any visitor is."""
    waiting = tournament.entries.filter(status=Entry.Status.WAITING).in_order()
    queue = {pk: place for place, pk in enumerate(waiting.values_list("pk", flat=True), 1)}
    scorers = set(tournament.scorers.values_list("player_id", flat=True)) if tournament.real_cards else set()
    chairs = _own_seats(tournament, player_ids)
    members = Player.objects.filter(pk__in=player_ids, is_practice_only=False)
    found = {
        pk: OwnEntry(signed_in=True, is_scorer=pk in scorers, lacks=chips_lacking(tournament, balance))
        if not is_guest
        else OwnEntry(signed_in=True, is_guest=True, is_invited=False)
        for pk, balance, is_guest in members.values_list("pk", club_balance_subquery(), "is_event_guest")
    }
    for pk in outsiders(tournament, found):
        found[pk] = found[pk]._replace(is_outsider=True)
    purchases, may_deal = Purchases(tournament), tournament.has_pool and not why_no_deal(tournament)
    cut = missed_the_cut(tournament)
    for entry in tournament.entries.filter(player__in=found):
        found[entry.player_id] = found[entry.player_id]._replace(
            status="disqualified" if entry.disqualified else entry.status,
            checked_in=entry.checked_in,
            is_invited=entry.status != Entry.Status.CANCELLED
            or found[entry.player_id].is_invited
            or link_of(tournament) is not None,
            has_sat=entry.participant_id is not None,
            missed_the_cut=entry.pk in cut,
            place_in_queue=queue.get(entry.pk, 0),
            may_rebuy=not purchases.why_no_rebuy(entry),
            may_add_on=not purchases.why_no_add_on(entry),
            awaits_chips=tournament.format_rules.sells_chips and entry.pk in purchases.waiting,
            may_deal=may_deal and entry.is_active,
            may_return=not why_no_return(tournament, entry),
            chair=chairs.get(entry.player_id),
            lacks=0 if entry.participant_id or entry.is_active else found[entry.player_id].lacks,
        )
    return found


def render_own_entries(
    tournament_id: int, viewers: Collection[Viewer], template: str = "lobby/entries/own_entry.html"
) -> dict[Viewer, Frame]:
    """Most players are in the same state, so each state is rendered once for each language."""
    version, tournament = version_now(), Tournament.objects.get(pk=tournament_id)
    states = own_entries(tournament, {viewer.player_id for viewer in viewers if viewer.player_id})
    keys = {v: (states.get(v.player_id or 0, OwnEntry(signed_in=False)), v.language) for v in viewers}
    is_full, frames = not has_room(tournament), {}
    for own, language in set(keys.values()):
        with translation.override(language):
            context = {"tournament": tournament, "own": own, "is_full": is_full}
            context["why_closed"] = why_entry_is_closed(tournament)
            if own.is_outsider and not (context["why_closed"] or own.has_sat or own.status == "no_show"):
                context["why_closed"] = why_outsiders_ask(tournament)
            frames[own, language] = Frame(version, render_to_string(template, context))
    return {viewer: frames[key] for viewer, key in keys.items()}


OWN_ENTRY_FEED = Feed("own_entry", "tournament", render_own_entries, personal=True, min_interval=1.5)
TABLE_OFFERS_FEED = Feed(
    "table_offers",
    "tournament",
    partial(render_own_entries, template="lobby/live/table_offers.html"),
    personal=True,
    min_interval=1.5,
)
