"""Where one player stands in one tournament, and what they may do about it."""

from collections.abc import Collection
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils import translation

from league.live.feeds import Feed, Frame, Viewer, version_now
from league.players.models import Player
from tournaments.events.entries import why_entry_is_closed, why_no_rebuy, why_no_return
from tournaments.events.models import Entry, Sitting, TableResult, Tournament


class Chair(NamedTuple):
    """At a table with real cards. A bye has no table."""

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
    place_in_queue: int = 0
    may_rebuy: bool = False
    may_return: bool = True
    chair: Chair | None = None
    is_scorer: bool = False


def _chairs(tournament: Tournament, player_ids: Collection[int]) -> dict[int, Chair]:
    if not (tournament.real_cards and tournament.is_running):
        return {}
    in_round = {"round__tournament": tournament, "round__ended_at": None}
    results = TableResult.objects.filter(**in_round).exclude(status=TableResult.Status.REPLACED)
    by_table = {result.table_id: result for result in results.select_related("entered_by")}
    sittings = Sitting.objects.filter(**in_round, entry__player__in=player_ids)
    chairs = {}
    for player_id, table_id, number, position in sittings.values_list(
        "entry__player_id", "table_id", "table__number", "position"
    ):
        state = ""
        if result := by_table.get(table_id):
            is_own = result.entered_by is not None and result.entered_by.player_id == player_id
            state = "counted" if result.counts else "sent" if is_own else "to_confirm"
        chairs[player_id] = Chair(table_id, number, position, state)
    return chairs


def own_entries(tournament: Tournament, player_ids: Collection[int]) -> dict[int, OwnEntry]:
    """A practice guest is left out, and so is asked to sign in as any visitor is."""
    waiting = tournament.entries.filter(status=Entry.Status.WAITING).in_order()
    queue = {pk: place for place, pk in enumerate(waiting.values_list("pk", flat=True), 1)}
    scorers = set(tournament.scorers.values_list("player_id", flat=True)) if tournament.real_cards else set()
    chairs = _chairs(tournament, player_ids)
    members = Player.objects.filter(pk__in=player_ids, is_guest=False).values_list("pk", flat=True)
    found = {pk: OwnEntry(signed_in=True, is_scorer=pk in scorers) for pk in members}
    for entry in tournament.entries.filter(player__in=found):
        found[entry.player_id] = found[entry.player_id]._replace(
            status="disqualified" if entry.disqualified else entry.status,
            checked_in=entry.checked_in,
            has_sat=entry.sitter_id is not None,
            place_in_queue=queue.get(entry.pk, 0),
            may_rebuy=not why_no_rebuy(tournament, entry),
            may_return=not why_no_return(tournament, entry),
            chair=chairs.get(entry.player_id),
        )
    return found


def draw(tournament_id: int, viewers: Collection[Viewer]) -> dict[Viewer, Frame]:
    """Most of a room stands alike, so each state is drawn once for each language."""
    version, tournament = version_now(), Tournament.objects.get(pk=tournament_id)
    states = own_entries(tournament, {viewer.player_id for viewer in viewers if viewer.player_id})
    keys = {v: (states.get(v.player_id or 0, OwnEntry(signed_in=False)), v.language) for v in viewers}
    taken = tournament.entries.filter(status__in=Entry.IN_THE_FIELD)
    is_full = tournament.max_entries is not None and taken.count() >= tournament.max_entries
    frames = {}
    for own, language in set(keys.values()):
        with translation.override(language):
            context = {"tournament": tournament, "own": own, "is_full": is_full}
            context["why_closed"] = why_entry_is_closed(tournament)
            frames[own, language] = Frame(version, render_to_string("lobby/getting_in/own.html", context))
    return {viewer: frames[key] for viewer, key in keys.items()}


FEED = Feed("own_entry", "tournament", draw, personal=True, min_interval=1.5)
