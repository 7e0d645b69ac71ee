"""The moves that closing a season makes, and the season that they lead to."""

import re
from collections.abc import Mapping, Sequence
from copy import copy
from datetime import date

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from league.players.roles import Actor
from league.previews import fingerprint_of
from league.refusals import Refused
from league.seasons.divisions.editing import require_division, set_divisions, store_placements
from league.seasons.divisions.lineup import Lineup
from league.seasons.divisions.zones import DivisionMove, division_tables
from league.seasons.lifecycle import EDITABLE_FIELDS, lock_season, save_season
from league.seasons.models import Placement, Season
from league.seasons.update_table import update_season_table

Reason = Placement.Reason


def planned_moves(season: Season, changes: Mapping[int, int] | None = None) -> list[DivisionMove]:
    """One for each line of the table. `changes` gives players, by id, another division than the table does.

    What the organiser changed at an earlier closing holds, until it is changed again.
    """
    lineup = Lineup(season)
    moves = [move for table in division_tables(season) for move in table.moves]
    changes = changes or {}
    if changes.keys() - {move.line.player_id for move in moves if not move.line.player.retired}:
        raise Refused(_("Only the club's players who are in the season's table can be moved."), "bad_players")
    for number in changes.values():
        require_division(lineup, number)
    earlier = season.placements.filter(reason=Reason.BY_HAND, player__retired=False)
    chosen = dict(earlier.values_list("player", "next_division")) | dict(changes)
    for position, move in enumerate(moves):
        target = lineup.division(chosen.get(move.line.player_id))
        if target and target != move.target:
            moves[position] = move._replace(target=target, reason=Reason.BY_HAND)
    return moves


def fingerprint_of_moves(moves: Sequence[DivisionMove]) -> str:
    return fingerprint_of([(one.line.player_id, one.origin.number, one.target.number) for one in moves])


def possible_successors(season: Season) -> QuerySet[Season]:
    """Open seasons that the organiser may have prepared as the next one."""
    others = Season.objects.filter(closed_at=None, previous_season=None, next_season=None)
    return others.filter(starts_on__gte=season.starts_on).exclude(pk=season.pk)


def next_name(season: Season) -> str:
    """“Season 7” is followed by “Season 8”, “2026/27” by “2027/28”, and “Winter” by “Winter 2”."""
    name, taken = season.name, set(Season.objects.values_list("name", flat=True))
    while name in taken:
        counted = re.sub(
            r"[0-9]+(?=(?:[/–-][0-9]+)?[^0-9]*$)",
            lambda found: str(int(found[0]) + 1).zfill(len(found[0])),
            name,
        )
        name = counted if counted != name else f"{name[:90]} 2"
    return name


def open_next_season(season: Season, *, name: str = "", starts_on: date | None = None, by: Actor) -> Season:
    """With the same rules."""
    following = Season(**{field: getattr(season, field) for field in EDITABLE_FIELDS})
    following.name = name or next_name(season)
    following.starts_on = starts_on or max(timezone.localdate(), season.starts_on)
    if following.starts_on < season.starts_on:
        raise Refused(_("The next season cannot begin before this one."), "too_early")
    return save_season(following, by=by)


def make_moves(season: Season, moves: Sequence[DivisionMove], following: Season | None, *, by: Actor) -> None:
    """Under the season's lock: keep the moves with it, and place the players in the season that follows.

    When a season closes again, only the moves that came out differently are made. So whoever has been
    moved by hand in the next season since stays there.
    """
    made = dict(season.placements.values_list("player", "next_division")) if season.next_season_id else {}
    season.placements.update(next_division=None, reason="")
    Placement.objects.bulk_create(
        [
            Placement(
                season=season,
                player_id=move.line.player_id,
                division=move.origin.number,
                next_division=move.target.number,
                reason=move.reason,
            )
            for move in moves
        ],
        batch_size=500,
        update_conflicts=True,
        unique_fields=["season", "player"],
        update_fields=["division", "next_division", "reason"],
    )
    if following is None or (following := lock_season(following)).is_closed:
        return
    if season.next_season_id is None:
        if not following.divisions.exists():
            set_divisions(following, [copy(one) for one in season.divisions.all()], by=by)
        season.next_season = following
        season.save(update_fields=["next_season"])
    lowest, placed = season.divisions.count(), Lineup(following).placed
    numbers = {}
    for line, origin, target, _reason in moves:
        # The lowest division would otherwise list, for good, everyone who has ever been in it.
        is_idle = (
            origin.number == target.number == lowest and not line.played and line.player_id not in placed
        )
        if not (line.player.retired or is_idle) and made.get(line.player_id) != target.number:
            numbers[line.player_id] = target.number
    store_placements(following, numbers)
    update_season_table(following)
