"""The live parts of the public pages, and of a signed-in player's own."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from django.db.models import Q
from django.template.loader import render_to_string
from django.utils import translation

from league.live.feeds import Feed, Frame, Viewer, register, template_feed, version_now
from league.live.next_page import FINDERS
from tournaments.events.chair_changes import changes_to_show
from tournaments.events.models import Entry, Tournament
from tournaments.lobby.arrival import find_tables
from tournaments.lobby.caching import cached_feed
from tournaments.lobby.moments import MOMENT_FEED
from tournaments.lobby.open_table_feeds import CHAIR_FEED
from tournaments.lobby.views import (
    disputes,
    eliminations,
    entries,
    home,
    open_tables,
    projector,
    results,
    seasons,
    table,
    tournament,
)
from tournaments.tables.models import Seat

CACHED_FEEDS = ("season", "standings", "seating")
Contexts = Mapping[int, dict[str, Any]]
"""By player id."""


def _open_seats(player_ids: Collection[int]) -> dict[int, Seat]:
    """Each player's newest."""
    seats = Seat.objects.filter(participant__player_id__in=player_ids, table__closed=False)
    of_table = ("table__number", "table__label", "table__real_cards")
    wanted = ("position", *of_table, "participant__player_id", "participant__former_holder")
    seats = seats.select_related("table", "participant").only(*wanted).order_by("table_id")
    return {seat.participant.player_id: seat for seat in seats}


def _coming_entries(player_ids: Collection[int]) -> dict[int, Entry]:
    """Each player's soonest."""
    entries = Entry.objects.filter(
        ~Q(tournament__kind__in=Tournament.UNLISTED),
        player_id__in=player_ids,
        disqualified=False,
        status__in=Entry.CURRENT,
        tournament__finished_at=None,
    )
    entries = entries.select_related("tournament").order_by("-tournament__starts_at", "-pk")
    return {entry.player_id: entry for entry in entries}


def seat_contexts(player_ids: Collection[int]) -> Contexts:
    seats, changes = _open_seats(player_ids), {}
    if with_real_cards := [pk for pk, seat in seats.items() if seat.table.real_cards]:
        changes = {
            one.entry.player_id: one for one in changes_to_show().filter(entry__player__in=with_real_cards)
        }
    return {pk: {"seat": seats.get(pk), "chair_change": changes.get(pk)} for pk in player_ids}


def next_step_contexts(player_ids: Collection[int]) -> Contexts:
    """Their seat, and their entry in the soonest tournament that is not over."""
    seats, entries = _open_seats(player_ids), _coming_entries(player_ids)
    return {pk: {"seat": seats.get(pk), "entry": entries.get(pk)} for pk in player_ids}


def personal_feed(name: str, template: str, contexts: Callable[[Collection[int]], Contexts]) -> Feed:
    """A feed on a player's topic, rendered for that player alone. A round's start changes hundreds."""

    def render_many(viewers: Mapping[int, Collection[Viewer]]) -> dict[int, dict[Viewer, Frame]]:
        version, frames = version_now(), {pk: dict[Viewer, Frame]() for pk in viewers}
        for player_id, values in contexts(list(viewers)).items():
            for viewer in viewers[player_id]:
                if viewer.player_id == player_id:
                    with translation.override(viewer.language):
                        html = render_to_string(template, values | {"device": viewer.device})
                        frames[player_id][viewer] = Frame(version, html)
        return frames

    def render(player_id: int, viewers: Collection[Viewer]) -> dict[Viewer, Frame]:
        return render_many({player_id: viewers})[player_id]

    return Feed(name, "player", render, personal=True, render_many=render_many)


# A tournament's topic changes with every hand at every table, so its feeds get longer intervals.
for name, topic_kind, context, min_interval in [
    ("calendar", "club", home.calendar_context, 0.5),
    ("latest_results", "season", home.results_context, 0.5),
    ("season_leaders", "season", home.leaders_context, 0.5),
    ("season", "season", seasons.season_context, 0.5),
    ("tournament_head", "tournament", tournament.head_context, 1.0),
    ("tournament_card", "tournament", tournament.card_context, 3.0),
    ("standings", "tournament", tournament.standings_context, 1.5),
    ("seating", "tournament", tournament.seating_context, 3.0),
    ("projector", "tournament", projector.projector_context, 2.0),
    ("table_news", "tournament", table.news_context, 2.0),
]:
    feed = template_feed(name, topic_kind, f"lobby/live/{name}.html", context, min_interval=min_interval)
    register(cached_feed(feed) if name in CACHED_FEEDS else feed)


for name, template, own_contexts in [
    ("your_table", "lobby/live/your_table.html", seat_contexts),
    ("next_step", "lobby/live/next_step.html", next_step_contexts),
    ("withdrawn", "lobby/live/withdrawn.html", table.withdrawn_contexts),
    (
        "my_disputes",
        "lobby/disputes/list.html",
        lambda ids: {pk: disputes.disputes_context(pk) for pk in ids},
    ),
    ("dispute_notice", "lobby/disputes/notice.html", disputes.notice_contexts),
]:
    register(personal_feed(name, template, own_contexts))

FINDERS["table"] = find_tables
register(MOMENT_FEED)
register(CHAIR_FEED)
register(
    template_feed("open_tables", "open_tables", "lobby/open_tables/tables.html", open_tables.list_context)
)
register(
    template_feed(
        "open_table_players",
        "tournament",
        "lobby/open_tables/players.html",
        open_tables.players_context,
        min_interval=1.5,
    )
)
register(eliminations.BOARD_FEED)
register(entries.OWN_ENTRY_FEED)
register(entries.TABLE_OFFERS_FEED)
register(results.RESULTS_FEED)
register(results.TABLE_RESULT_FEED)
