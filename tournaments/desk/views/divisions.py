"""A season's divisions: setting them up, placing players, whose nights are whose, and closing with moves."""

import re

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _

from league.concurrent_edits import merge_changes
from league.players.admin_base import actor, admin_page, confirmation_page, is_confirmed
from league.players.models import Player
from league.refusals import Refused, refusal_on
from league.seasons.divisions.editing import place_players, preview_placing, suggest_placements
from league.seasons.divisions.lineup import Lineup
from league.seasons.divisions.next_season import fingerprint_of_moves, planned_moves
from league.seasons.models import Season
from tournaments.desk.forms.divisions import ClosingForm, DivisionsForm, NightsForm
from tournaments.disputes.holds import open_disputes_of
from tournaments.events.divisions import change_divisions, entries_of_outsiders, set_night_divisions
from tournaments.events.seasons import nights_ahead, why_not_close
from tournaments.payouts.season_closing import close_with_moves

NIGHTS_PER_PAGE = 50
MAX_SOURCES = 10


def _open_season(pk: int) -> Season:
    season = get_object_or_404(Season, pk=pk)
    if season.is_closed:
        raise Refused(_("This season is closed. Reopen it to change it."), "season_closed")
    return season


def divisions_page(request: HttpRequest, pk: int) -> HttpResponse:
    season = _open_season(pk)
    form, lineup = DivisionsForm(request.POST if request.method == "POST" else None, season), Lineup(season)
    merge_changes(form)
    if form.is_valid():
        with refusal_on(form):
            change_divisions(season, divisions := form.divisions(), by=actor(request))
            messages.success(request, _("The divisions are saved."))
            is_more = len(divisions) > lineup.lowest
            return redirect("seasons:division_players" if is_more else "seasons:divisions", pk)
    return admin_page(
        request, "desk/divisions/edit.html", _("Divisions"), season=season, form=form, lineup=lineup
    )


def players_page(request: HttpRequest, pk: int) -> HttpResponse:
    """Once the season has results, and for a whole table at once, the moves are previewed."""
    season = _open_season(pk)
    if not (lineup := Lineup(season)):
        return redirect("seasons:divisions", pk)
    if request.method == "POST":
        numbers = _asked_moves(request, season)
        is_plain = "source" not in request.POST and not season.nights.exists()
        if not (is_confirmed(request) or is_plain):
            return _preview(request, season, numbers)
        moved = place_players(season, numbers, by=actor(request))
        messages.success(request, _("Players moved: %(count)s.") % {"count": len(moved)})
        return redirect(request.path)
    players = Player.objects.active().order_by("name_key", "pk")
    placed = [(player, lineup.number_of(player.pk)) for player in players]
    return admin_page(
        request,
        "desk/divisions/players.html",
        _("Divisions"),
        season=season,
        lineup=lineup,
        groups=[(one, [p for p, own in placed if own == number]) for number, one in lineup.divisions.items()],
        sources=Season.objects.filter(lines__place=1).distinct()[:MAX_SOURCES],
        outsiders=entries_of_outsiders(season),
    )


def _numbers_in(text: str) -> list[int]:
    return [int(word) for word in re.findall(r"[0-9]{1,18}", text)]


def _asked_moves(request: HttpRequest, season: Season) -> dict[int, int]:
    """From the preview's hidden field, a season's table, or the ticks, which the page's script joins."""
    if "moves" in request.POST:
        numbers = _numbers_in(request.POST["moves"])
        return dict(zip(numbers[::2], numbers[1::2], strict=False))
    if "source" in request.POST:
        source = get_object_or_404(Season, pk__in=_numbers_in(request.POST["source"])[:1])
        return suggest_placements(season, source)
    ticked = _numbers_in(",".join(request.POST.getlist("players")))
    if not ticked:
        raise Refused(_("Tick at least one player."))
    return dict.fromkeys(ticked, next(iter(_numbers_in(request.POST.get("division", ""))), 0))


def _preview(request: HttpRequest, season: Season, numbers: dict[int, int]) -> HttpResponse:
    placings = preview_placing(season, numbers, by=actor(request))
    if not placings:
        messages.info(request, _("These players are in those divisions already."))
        return redirect(request.path)
    return confirmation_page(
        request,
        title=_("Move these players?"),
        consequences=[
            _("They keep their points from nights for all divisions, and any that they carried over."),
            _("Points from their old division's own nights stop counting. Moving them back restores those."),
            _("Nobody else's points change."),
            *([_("Their teams' totals follow their points.")] if season.team_best else []),
        ],
        button=_("Move the players"),
        back=request.path,
        template="desk/divisions/placing.html",
        placings=placings,
        moves=" ".join(f"{one.player.pk}:{one.target.number}" for one in placings),
    )


def nights_page(request: HttpRequest, pk: int) -> HttpResponse:
    season = _open_season(pk)
    if not (lineup := Lineup(season)):
        return redirect("seasons:divisions", pk)
    page = Paginator(season.nights.reverse(), NIGHTS_PER_PAGE).get_page(request.GET.get("page"))
    form = NightsForm(request.POST if request.method == "POST" else None, lineup, page)
    merge_changes(form)
    if form.is_valid():
        numbers = {form.nights[name].pk: form.cleaned_data[name] for name in form.changed_data}
        set_night_divisions(season, numbers, by=actor(request))
        messages.success(request, _("The nights are saved, and the tables follow them."))
        return redirect(request.get_full_path())
    context = {"season": season, "lineup": lineup, "form": form, "page": page}
    return admin_page(request, "desk/divisions/nights.html", _("Divisions"), **context)


def closing_page(request: HttpRequest, season: Season) -> HttpResponse:
    """For a season with divisions. While a night is being played, it only shows the moves."""
    if season.is_closed:
        raise Refused(_("This season is already closed."), "season_closed")
    if (reason := why_not_close(season)) and is_confirmed(request):
        raise Refused(reason)
    moves = planned_moves(season)
    fingerprint, previewed = fingerprint_of_moves(moves), request.POST.get("previewed")
    if is_confirmed(request) and previewed != fingerprint:
        # The old page's choices would pass for the organiser's own changes.
        raise Refused(_("The preview has changed. Look it over and confirm again."), "stale_preview")
    form = ClosingForm(request.POST if is_confirmed(request) else None, season, moves)
    if form.is_valid():
        with refusal_on(form):
            following = close_with_moves(season, by=actor(request), previewed=fingerprint, **form.arguments())
            messages.success(request, _("The season is closed."))
            if following and not following.is_closed:
                said = _("These are the divisions of “%(season)s”.")
                messages.success(request, said % {"season": following})
                return redirect("seasons:division_players", following.pk)
            return redirect("admin:seasons_season_changelist")
    return admin_page(
        request,
        "desk/divisions/close.html",
        _("Close “%(season)s”?") % {"season": season},
        season=season,
        form=form,
        why_not_yet=reason,
        disputes=open_disputes_of(season),
        fingerprint=fingerprint,
        ahead=nights_ahead(season),
        back=reverse("admin:seasons_season_change", args=[season.pk]),
    )
