"""Taking waiting phones to their tables, on the streams that they have open. See docs/live.md."""

from collections.abc import Collection
from functools import cache

from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import translation
from django.utils.html import escape
from django.utils.translation import gettext as _

from league.live.next_page import NextPage, Waiter
from league.players.club import current_club
from league.players.middleware import demo_context
from tournaments.events.models import Round, Tournament
from tournaments.tables.models import Seat
from tournaments.tables.presence import claim_free_seats


def find_tables(waiters: Collection[Waiter]) -> dict[Waiter, NextPage]:
    """Does what opening a table's page does, for a whole room in a few queries."""
    seats = Seat.objects.filter(
        participant__player_id__in={waiter.token.player_id for waiter in waiters},
        table__closed=False,
        table__real_cards=False,
    )
    columns = ("participant__player_id", "participant_id", "table_id", "table__number", "table__round_id")
    newest = {player_id: rest for player_id, *rest in seats.order_by("table_id").values_list(*columns)}
    if not newest:
        return {}
    rounds = Round.objects.select_related("tournament").defer("seating", "byes")
    pages = TablePages(rounds.in_bulk({round_id for *_seat, round_id in newest.values()}))
    found = {}
    devices: dict[int, tuple[str, bool]] = {}
    for waiter in waiters:
        if seat := newest.get(waiter.token.player_id):
            participant_id, table_id, number, round_id = seat
            if _has_shell_of(waiter, pages.rounds[round_id].tournament):
                found[waiter] = participant_id, pages.page(table_id, number, round_id, waiter.token.language)
                devices.setdefault(participant_id, (waiter.token.device, waiter.outside))
    held = claim_free_seats(devices)
    return {waiter: page for waiter, (participant_id, page) in found.items() if participant_id in held}


def _has_shell_of(waiter: Waiter, tournament: Tournament) -> bool:
    """Whether the page that was fetched ahead has the live parts that this tournament's tables have now."""
    topics = {token.feed: token.topic_id for token in waiter.others}
    sells_chips = bool(tournament.format_rules.sells_chips)
    return topics.get("moment") == tournament.pk and ("table_offers" in topics) == sells_chips


class TablePages:
    """What a shell lacks or may have out of date, rendered once for all who share it."""

    def __init__(self, rounds: dict[int, Round]) -> None:
        self.rounds, self.club_name = rounds, current_club().name
        self.page, self._help = cache(self._render_page), cache(self._render_help)

    def _render_page(self, table_id: int, number: int, round_id: int, language: str) -> NextPage:
        round = self.rounds[round_id]
        context = {"round": round, "tournament": round.tournament, "number": number}
        with translation.override(language):
            title = [_("Table %(number)s") % {"number": number}, round.tournament.name, self.club_name]
            heading = render_to_string("lobby/parts/table_title.html", context | demo_context())
            html = {"table-title": heading} | self._help(round_id, language)
        return NextPage(table_id, reverse("lobby:table", args=[table_id]), " · ".join(title), html)

    def _render_help(self, round_id: int, _language: str) -> dict[str, str]:
        tournament = self.rounds[round_id].tournament
        rules = render_to_string("lobby/parts/table_rules.html", {"tournament": tournament})
        return {"help-title": escape(tournament.get_game_display()), "help-rules": rules}
