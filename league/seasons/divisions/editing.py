"""Setting up an open season's divisions, and placing players in them."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.places import places
from league.players.club import lock_club
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused, require_valid
from league.seasons.divisions.lineup import Lineup
from league.seasons.lifecycle import lock_open_season
from league.seasons.models import MAX_DIVISIONS, Division, Placement, Season, TableLine
from league.seasons.table import table_lines
from league.seasons.update_table import finish_table_job, update_season_table
from league.spelling import tidy

DIVISION_FIELDS = ("name", "going_up", "going_down", "prize_share")
PLACED_PLAYERS = gettext_noop("Placed players in divisions")


@transaction.atomic
def set_divisions(season: Season, divisions: Sequence[Division], *, by: Actor) -> None:
    """Replace the season's divisions with these unsaved ones, highest first. With none it is one table."""
    require_role(by, Role.ORGANISER)
    lock_club()
    season = lock_open_season(season)
    _check(divisions)
    before = Lineup(season)
    if night := season.nights.filter(division__gt=len(divisions), division__lte=before.lowest).first():
        message = _("“%(name)s” belongs to a division that would go. Give that night to another one first.")
        raise Refused(message % {"name": night}, "division_has_nights")
    if before and len(divisions) > before.lowest:
        # Otherwise the new lowest division would take them for newcomers.
        played = set(season.lines.values_list("player", flat=True))
        store_placements(season, dict.fromkeys(played - before.placed.keys(), before.lowest))
    season.divisions.filter(number__gt=len(divisions)).delete()
    for number, division in enumerate(divisions, 1):
        division.going_up *= number > 1
        division.going_down *= number < len(divisions)
        values = {name: getattr(division, name) for name in DIVISION_FIELDS}
        season.divisions.update_or_create(number=number, defaults=values)
    update_season_table(season)
    record(by, gettext_noop("Set a season's divisions"), season, divisions=[one.name for one in divisions])


def _check(divisions: Sequence[Division]) -> None:
    if not divisions:
        return
    if not 2 <= len(divisions) <= MAX_DIVISIONS:
        message = _("A season has from 2 to %(most)s divisions, or none.")
        raise Refused(message % {"most": MAX_DIVISIONS}, "bad_divisions")
    for division in divisions:
        division.name = tidy(division.name)
        if not division.name:
            message = _("Name every division. Only the lowest can be removed, so move the other names up.")
            raise Refused(message, "invalid")
        require_valid(division, DIVISION_FIELDS)
    if len({division.name.casefold() for division in divisions}) < len(divisions):
        raise Refused(_("Give each division a name of its own."), "bad_divisions")
    shares = [division.prize_share for division in divisions if division.prize_share is not None]
    if shares and sum(shares) != 100:
        message = _("The shares of prizes must add up to 100. Leave them all empty for equal shares.")
        raise Refused(message, "bad_shares")


def require_division(lineup: Lineup, number: int) -> None:
    if not lineup.division(number):
        raise Refused(_("The season has no such division."), "no_such_division")


@transaction.atomic
def place_players(season: Season, numbers: Mapping[int, int], *, by: Actor) -> dict[int, int]:
    """Put players, given by id, in the divisions with these numbers. Returns those who changed division."""
    require_role(by, Role.ORGANISER)
    lock_club()
    season = lock_open_season(season)
    lineup = Lineup(season)
    for number in numbers.values():
        require_division(lineup, number)
    if numbers.keys() - set(Player.objects.members().values_list("pk", flat=True)):
        raise Refused(_("List only members of the club, and each of them once."), "bad_players")
    moved = {pk: number for pk, number in numbers.items() if lineup.number_of(pk) != number}
    if moved:
        store_placements(season, moved)
        # Back in the lowest, someone who was placed by a slip and never played leaves the table.
        season.placements.filter(player__in=moved, division=lineup.lowest, next_division=None).delete()
        update_season_table(season)
        record(by, PLACED_PLAYERS, season, players=moved)
    return moved


class Placing(NamedTuple):
    """What a move by hand does to one player's line. They may have none."""

    player: Player
    origin: Division
    target: Division
    before: TableLine | None
    after: TableLine | None


@transaction.atomic
def preview_placing(season: Season, numbers: Mapping[int, int], *, by: Actor) -> list[Placing]:
    """Make the moves and roll them back, so that the preview's figures are the real ones."""
    lock_club()
    season = lock_open_season(season)
    finish_table_job(season)
    lineup = Lineup(season)
    origins = {pk: lineup.number_of(pk) or 0 for pk in numbers}
    before = {line.player_id: line for line in table_lines(season)}
    moved = place_players(season, numbers, by=by)
    finish_table_job(season)
    after = {line.player_id: line for line in table_lines(season)}
    players = list(Player.objects.filter(pk__in=moved).order_by("name_key", "pk"))
    transaction.set_rollback(True)
    named = lineup.divisions
    return [
        Placing(one, named[origins[one.pk]], named[moved[one.pk]], before.get(one.pk), after.get(one.pk))
        for one in players
    ]


def store_placements(season: Season, numbers: Mapping[int, int]) -> None:
    """Under the season's lock. The caller updates its table."""
    Placement.objects.bulk_create(
        [Placement(season=season, player_id=pk, division=number) for pk, number in numbers.items()],
        batch_size=500,
        update_conflicts=True,
        unique_fields=["season", "player"],
        update_fields=["division"],
    )


def suggest_placements(season: Season, source: Season) -> dict[int, int]:
    """Cut the table of `source` into equal parts for the season's divisions. Equals stay together."""
    lines = list(table_lines(source).filter(place__isnull=False, player__retired=False))
    size = ceil(len(lines) / max(season.divisions.count(), 1))
    overall = places([(-(line.division or 0), -(line.place or 0)) for line in lines])
    return {line.player_id: (place - 1) // size + 1 for line, place in zip(lines, overall, strict=True)}
