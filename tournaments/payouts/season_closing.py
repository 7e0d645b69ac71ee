"""Closing a season that has divisions: its players go up and down, into a next season with the same rules."""

from collections.abc import Mapping
from datetime import date
from typing import Final, Literal

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.players.club import lock_club
from league.players.roles import Actor, Role, require_role
from league.previews import require_as_previewed
from league.refusals import Refused
from league.seasons.divisions.next_season import (
    fingerprint_of_moves,
    make_moves,
    open_next_season,
    planned_moves,
    possible_successors,
)
from league.seasons.lifecycle import lock_season
from league.seasons.models import Placement, Season
from league.seasons.update_table import finish_table_job
from tournaments.events.models import Tournament
from tournaments.events.seasons import close_season
from tournaments.payouts.models import SeasonPool

NEW_SEASON: Final = "new"
Successor = Season | Literal["new"] | None
"""An open season, a new one, or none at all."""


@transaction.atomic
def close_with_moves(
    season: Season,
    *,
    by: Actor,
    changes: Mapping[int, int] | None = None,
    into: Successor = NEW_SEASON,
    name: str = "",
    starts_on: date | None = None,
    previewed: str = "",
) -> Season | None:
    """Close any season, and return the next if it has divisions.

    `changes` is as for `planned_moves`, and `previewed` the fingerprint of the moves before the changes.
    A season that was reopened keeps the next season that it has, whatever `into` says.
    """
    require_role(by, Role.ORGANISER)
    lock_club()
    # Tournaments are locked before seasons.
    scheduled = season.tournaments.filter(status=Tournament.Status.SCHEDULED)
    list(scheduled.order_by("pk").select_for_update(no_key=True))
    season = lock_season(season)
    if season.is_closed or not (changes or season.divisions.exists()):
        close_season(season, by=by)
        return None
    finish_table_job(season)
    require_as_previewed(previewed, fingerprint_of_moves(planned_moves(season)))
    moves = planned_moves(season, changes)
    following = season.next_season
    if following is None and into == NEW_SEASON:
        following = open_next_season(season, name=name, starts_on=starts_on, by=by)
        if pool := SeasonPool.objects.filter(season=season).first():
            pool.pk, pool.season = None, following
            pool.save(force_insert=True)
    elif following is None and isinstance(into, Season):
        following = possible_successors(season).filter(pk=into.pk).first()
        if following is None:
            raise Refused(_("That season cannot follow this one. Choose another."), "bad_season")
    make_moves(season, moves, following, by=by)
    close_season(season, by=by)
    moved = {move.line.player_id: move.target.number for move in moves if move.zone}
    record(by, gettext_noop("Moved players up and down"), season, players=moved)
    by_hand = [move for move in moves if move.reason == Placement.Reason.BY_HAND]
    if changed := {move.line.player_id: move.target.number for move in by_hand}:
        record(by, gettext_noop("Changed who goes up or down"), season, players=changed)
    return following
