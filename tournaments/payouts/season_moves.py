"""Moving a finished tournament, with its points and its share of the fees, to another season."""

from fractions import Fraction
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.previews import fingerprint_of, require_as_previewed
from league.refusals import Refused
from league.seasons.models import Night, Season, TableLine
from league.seasons.update_table import lock_seasons, update_season_table
from tournaments.events.locking import lock_tournament, save_tournament
from tournaments.events.models import Tournament
from tournaments.payouts.season_prizes import season_prizes


class SeasonPlace(NamedTuple):
    place: int | None = None
    points: Fraction | None = None


class LineChange(NamedTuple):
    player: Player
    before: SeasonPlace
    after: SeasonPlace


class SeasonChange(NamedTuple):
    season: Season
    pool_before: int
    pool_after: int
    lines: list[LineChange]


class SeasonMove(NamedTuple):
    seasons: list[SeasonChange]
    """The one that it leaves, and then the one that it joins."""

    @property
    def fingerprint(self) -> str:
        return fingerprint_of(
            [
                (season.pk, *pools, [(player.pk, *standings) for player, *standings in lines])
                for season, *pools, lines in self.seasons
            ]
        )


@transaction.atomic
def preview_season_move(tournament: Tournament, season: Season | None, *, by: Actor) -> SeasonMove:
    """Make the move and roll it back, so that the preview's figures are the real ones."""
    move = move_to_season(tournament, season, by=by)
    transaction.set_rollback(True)
    return move


@transaction.atomic
def move_to_season(
    tournament: Tournament, season: Season | None, *, by: Actor, previewed: str = ""
) -> SeasonMove:
    """Its places, prizes and ratings stay. `previewed` is the `fingerprint` that was agreed to."""
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    night = Night.objects.filter(tournament=tournament, is_rehearsal=False).first()
    if night is None:
        raise Refused(_("Only a finished tournament can be moved to another season."), "not_finished")
    if season == tournament.season:
        return SeasonMove([])
    ids = [tournament.season_id, season.pk if season else None]
    touched = sorted(lock_seasons(ids), key=lambda one: ids.index(one.pk))
    for one in touched:
        # A night that ended after its season closed is not in the kept table, so it may leave.
        if one.is_closed and (one == season or _is_in_table(night, one)):
            message = _("“%(season)s” is closed. Reopen it to change its tournaments.")
            raise Refused(message % {"season": one}, "season_closed")
    before = [(season_prizes(one).pool, _table(one)) for one in touched]
    night.season = tournament.season = season
    tournament.season_chosen = True
    night.save(update_fields=["season"])
    save_tournament(tournament)
    for one in touched:
        update_season_table(one)
    move = SeasonMove([_change(one, *figures) for one, figures in zip(touched, before, strict=True)])
    require_as_previewed(previewed, move.fingerprint)
    if season:
        record(by, gettext_noop("Moved a tournament to another season"), tournament, season=season.pk)
    else:
        record(by, gettext_noop("Took a tournament out of its season"), tournament, season=ids[0])
    return move


def _is_in_table(night: Night, season: Season) -> bool:
    lines = TableLine.objects.filter(season=season, player__results__night=night)
    return any(score[0] == night.pk for scores in lines.values_list("scores", flat=True) for score in scores)


def _table(season: Season) -> dict[Player, SeasonPlace]:
    lines = season.lines.select_related("player").defer("scores").order_by("pk")
    return {line.player: SeasonPlace(line.place, line.points) for line in lines}


def _change(season: Season, pool: int, before: dict[Player, SeasonPlace]) -> SeasonChange:
    after = _table(season)
    lines = [
        LineChange(one, before.get(one, SeasonPlace()), after.get(one, SeasonPlace()))
        for one in after | before
    ]
    changed = [line for line in lines if line.before != line.after]
    return SeasonChange(season, pool, season_prizes(season).pool, changed)
