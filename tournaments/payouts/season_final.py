"""A season's final: its leaders are entered, and the next in the table wait as alternates."""

from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.live.changes import changed
from league.players.club import lock_club
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from league.seasons.models import Season, TableLine
from league.seasons.table import DIVISION_NAME, table_lines
from league.seasons.update_table import lock_seasons
from tournaments.events.entries import enter_all
from tournaments.events.locking import lock_tournament
from tournaments.events.models import Tournament
from tournaments.events.scheduling import reschedule
from tournaments.payouts.models import SeasonFinal
from tournaments.planning.lot import Lot


class Qualifiers(NamedTuple):
    finalists: list[TableLine]
    alternates: list[TableLine]
    tie_at_cut: bool


def qualifiers(season: Season, tournament: Tournament, top: int, alternates: int) -> Qualifiers:
    """Retired members are passed over. Of those who share a place, more wins come first, and then the lot.

    A higher division comes before a lower one. A final that belongs to a division takes only its players.
    """
    placed = table_lines(season).filter(place__isnull=False, player__retired=False)
    if tournament.division and season.divisions.filter(number=tournament.division).exists():
        placed = placed.filter(division=tournament.division)
    placed = placed.annotate(division_name=DIVISION_NAME)
    lines: list[TableLine] = Lot(tournament.seed).shuffled(placed.order_by("player_id"))
    lines.sort(key=lambda line: (line.division or 0, line.place, -line.wins))
    tie = 0 < top < len(lines) and len({(one.division, one.place) for one in lines[top - 1 : top + 1]}) == 1
    return Qualifiers(lines[:top], lines[top : top + alternates], tie)


@transaction.atomic
def enter_finalists(
    season: Season, tournament: Tournament, *, top: int, alternates: int = 0, by: Actor
) -> Qualifiers:
    """Close the tournament to everyone else. A finalist who withdraws is replaced by the first alternate."""
    require_role(by, Role.ORGANISER)
    lock_club()
    tournament = lock_tournament(tournament.pk)
    lock_seasons([season.pk])
    if not tournament.is_scheduled or tournament.kind != Tournament.Kind.REAL:
        raise Refused(_("Choose a tournament that has not started."), "started")
    if tournament.entries.current().exists():
        raise Refused(_("This tournament has entries. Withdraw them, or schedule a new one."), "has_entries")
    chosen = qualifiers(season, tournament, max(top, 0), max(alternates, 0))
    if len(chosen.finalists) < 2:
        raise Refused(_("A final needs at least two players with a place in the table."), "too_few")
    tournament = reschedule(tournament, by=by, max_entries=len(chosen.finalists), self_entry=False)
    enter_all(tournament, (line.player for line in (*chosen.finalists, *chosen.alternates)), by=by)
    SeasonFinal.objects.update_or_create(tournament=tournament, defaults={"season": season})
    changed(f"season:{season.pk}")
    record(by, gettext_noop("Entered a season's finalists"), tournament, season=season.pk, top=top)
    return chosen
