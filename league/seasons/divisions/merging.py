"""What a merge of two records does to their divisions."""

from league.players.models import Player
from league.seasons.models import Placement


def merge_placements(keep: Player, drop: Player) -> None:
    """Leave one placement in each season: the higher, since a second record starts in the lowest by mistake.

    In a closed season, the one that has a line in the kept table stays.
    """
    both = Placement.objects.filter(player__in=[keep, drop])
    seasons: set[int] = set()
    for placement in sorted(both.select_related("season"), key=_precedence):
        if placement.season_id in seasons:
            placement.delete()
        seasons.add(placement.season_id)


def _precedence(placement: Placement) -> tuple[bool, int]:
    season = placement.season
    return season.is_closed and not season.lines.filter(
        player=placement.player_id
    ).exists(), placement.division
