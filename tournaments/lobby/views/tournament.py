"""A tournament's public pages: standings, seating and rules."""

from collections.abc import Callable, Iterator
from typing import Any

from django.core.paginator import Paginator
from django.db.models import Prefetch, prefetch_related_objects
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from league.formatting import whole_number
from tournaments.events.house_rules import describe_house_rules
from tournaments.events.models import Entry, Tournament
from tournaments.events.open_tables.querysets import open_tables
from tournaments.events.progress import progress_context
from tournaments.events.round_seating import seating_by_round, still_seated
from tournaments.events.standings import standings
from tournaments.events.structures import level_rows
from tournaments.lobby.caching import cached_html
from tournaments.lobby.querysets import listed_tournaments
from tournaments.payouts.team_prizes import night_team_table
from tournaments.tables.models import Seat, Table

CARD_LEADERS = 3
PLAYERS_PER_PAGE, TABLES_PER_PAGE = 100, 50
MAX_TABLES_UNPAGED = 120
"""With more in all its rounds, a tournament's seating shows one round at a time."""
CLOCK_SETTINGS = ("turn_seconds", "reserve_seconds")
SHOWN_ELSEWHERE = ("absence_score", "levels", "level_minutes", "level_lengths", "breaks")
ENTRY_SETTINGS = (
    "late_entry",
    "max_entries",
    "buy_in",
    "fee",
    "added_chips",
    "shares",
    "team_best",
    "team_share",
    "team_shares",
)


def head_context(tournament_id: int) -> dict[str, Any]:
    return progress_context(listed_tournaments().select_related("season").get(pk=tournament_id))


def card_context(tournament_id: int) -> dict[str, Any]:
    context = head_context(tournament_id)
    rows = standings(context["tournament"])
    # Until the first hand ends, everyone shares first place and nobody leads.
    # Nobody leads while the stacks are not known.
    has_leaders = any(row.place != 1 for row in rows) and not context["tournament"].reports_eliminations
    leaders = rows[:CARD_LEADERS] if has_leaders else []
    return {**context, "leaders": leaders}


def standings_context(tournament_id: int, page_number: int = 1) -> dict[str, Any]:
    """Page 0 holds everyone, for printing."""
    tournament = listed_tournaments().get(pk=tournament_id)
    rounds = list(tournament.rounds.exclude(started_at=None))
    seats = Prefetch("seats", Seat.objects.select_related("participant__player").order_by("position"))
    in_play = rounds and rounds[-1].is_open
    rows = standings(tournament)
    unseated = tournament.entries.filter(participant=None).select_related("player").in_order()
    entered = [] if tournament.is_over else list(unseated.active())
    waiting = [] if tournament.is_over else list(unseated.filter(status=Entry.Status.WAITING))
    tables = rounds[-1].tables.all() if in_play and page_number else Table.objects.none()
    tables = tables.defer("record").order_by("number").prefetch_related(seats)
    # The lists share one paginator, and the longest decides how many pages there are.
    longest = max(len(rows), len(entered), len(waiting), 1)
    size = PLAYERS_PER_PAGE if page_number else longest
    page = Paginator(range(longest), size).get_page(page_number or 1)
    shown = slice((page.number - 1) * size, page.number * size)
    on_the_page = [*(row.entry for row in rows[shown]), *entered[shown], *waiting[shown]]
    prefetch_related_objects([entry for entry in on_the_page if entry.team_id], "team")
    return {
        "tournament": tournament,
        "page": page,
        "rows": rows[shown],
        "team_table": night_team_table(tournament, rows) if page.number == 1 else [],
        "figures": tournament.format_rules.figures(rows),
        "rounds": [round for round in tournament.format_rules.scored_rounds() if not round.is_after_cut],
        "has_semi_final": any(round.is_semi_final for round in rounds),
        "has_final": any(round.is_final for round in rounds),
        "tables": tables[(page.number - 1) * TABLES_PER_PAGE : page.number * TABLES_PER_PAGE],
        "entered": entered[shown],
        "waiting": waiting[shown],
    }


def seating_context(tournament_id: int, page_number: int = 1, round_number: int = 0) -> dict[str, Any]:
    tournament = listed_tournaments().get(pk=tournament_id)
    # Where a round has scores, those who have left its tables are still listed with theirs.
    scored = set(tournament.format_rules.scored_rounds())
    rounds = [s if s.round in scored else still_seated(tournament, s) for s in seating_by_round(tournament)]
    if sum(len(seated.tables) for seated in rounds) <= MAX_TABLES_UNPAGED:
        return {"tournament": tournament, "rounds": rounds, "opened": tournament.round_number or 1}
    by_number = {seated.round.number: seated for seated in rounds}
    seated = by_number.get(round_number) or by_number.get(tournament.round_number) or rounds[0]
    page = Paginator(seated.tables, TABLES_PER_PAGE).get_page(page_number)
    return {
        "tournament": tournament,
        "rounds": [seated._replace(tables=list(page))],
        "opened": seated.round.number,
        "all_rounds": [one.round for one in rounds],
        "page": page,
        "query": f"round={seated.round.number}&",
    }


def standings_page(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = listed_tournaments().filter(pk=pk).first()
    if tournament is None:
        # Hands, disputes and statements all lead here.
        return redirect("lobby:open_table", get_object_or_404(open_tables(), pk=pk).pk)
    page = 0 if request.GET.get("page") == "all" else _int_parameter(request, "page") or 1
    part = "" if page == 1 else _later_page("standings", standings_context, pk, page)
    return render(request, "lobby/tournaments/detail.html", {"tournament": tournament, "later_page": part})


def seating_page(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(listed_tournaments(), pk=pk)
    page, round = _int_parameter(request, "page") or 1, _int_parameter(request, "round")
    is_first = page == 1 and round in (0, tournament.round_number)
    part = "" if is_first else _later_page("seating", seating_context, pk, page, round)
    return render(request, "lobby/tournaments/seating.html", {"tournament": tournament, "later_page": part})


def _int_parameter(request: HttpRequest, name: str) -> int:
    return whole_number(request.GET.get(name), max_digits=5)


def _later_page(feed: str, context: Callable[..., dict[str, Any]], *which: int) -> str:
    """Render a later page of a feed as static HTML. Only the first page is live."""
    return cached_html((feed, which), lambda: render_to_string(f"lobby/live/{feed}.html", context(*which)))


def _settings_shown(tournament: Tournament) -> Iterator[tuple[object, object]]:
    """The settings that a player needs to know, but for those that are off or empty."""
    names = ["format", "real_cards", "table_size", "starting_chips"]
    names += [name for name in tournament.format_rules.settings if name not in SHOWN_ELSEWHERE]
    names += () if tournament.real_cards else CLOCK_SETTINGS
    fields = {field.name: field for field in Tournament._meta.fields}
    for name in (*names, *ENTRY_SETTINGS):
        field, value = fields[name], getattr(tournament, name)
        if name == "tie_breaks":
            value = [Tournament.TieBreak(one).label for one in value]
        if isinstance(value, list):
            value = ", ".join(map(str, value))
        elif field.choices:
            value = str(dict(field.flatchoices)[value])
        if value:
            yield field.verbose_name, _("Yes") if value is True else value


def rules_page(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(listed_tournaments(), pk=pk)
    context = {
        "tournament": tournament,
        "rules": describe_house_rules(tournament),
        "facts": _settings_shown(tournament),
        "level_rows": level_rows(tournament) if tournament.format_rules.uses("levels") else [],
    }
    return render(request, "lobby/tournaments/rules.html", context)
