"""A season's table."""

from collections import defaultdict
from fractions import Fraction
from typing import NamedTuple

from league.players.models import Player
from league.seasons.models import Night, Result, Season
from league.seasons.schemes import points_for


class Score(NamedTuple):
    night: Night
    place: int
    points: Fraction
    counts: bool = True
    """False when it is not among the player's best results."""


class Line(NamedTuple):
    place: int | None
    """None until the player has played the season's least number of tournaments."""
    player: Player
    points: Fraction
    scores: list[Score]

    @property
    def played(self) -> int:
        return len(self.scores)

    @property
    def wins(self) -> int:
        return sum(score.place == 1 for score in self.scores)


def season_table(season: Season) -> list[Line]:
    """Best first, and then those without a place. Equal totals share a place: 1, 2, 2, 4."""
    if season.is_closed:
        return _as_closed(season)
    scores: dict[Player, list[Score]] = defaultdict(list)
    results = Result.objects.filter(night__season=season).select_related("night", "player")
    for result in results.order_by("night__held_at", "night_id"):
        scores[result.player].append(Score(result.night, result.place, points_for(season, result)))
    lines = [_add_up(player, own, season.best_results) for player, own in scores.items()]
    lines.sort(key=lambda line: (line.played < season.least_played, -line.points, line.player.label))

    first_with: dict[Fraction, int] = {}
    return [
        line._replace(place=first_with.setdefault(line.points, position))
        if line.played >= season.least_played
        else line
        for position, line in enumerate(lines, 1)
    ]


def _add_up(player: Player, scores: list[Score], best_results: int | None) -> Line:
    best = sorted(scores, key=lambda score: -score.points)[:best_results]
    counted = {score.night.pk for score in best}
    total = sum((score.points for score in best), Fraction())
    return Line(None, player, total, [score._replace(counts=score.night.pk in counted) for score in scores])


def _as_closed(season: Season) -> list[Line]:
    lines = list(season.closing_lines.select_related("player").order_by("pk"))
    nights = Night.objects.in_bulk({score[0] for line in lines for score in line.scores})
    return [
        Line(
            line.place,
            line.player,
            Fraction(line.points),
            [Score(nights[pk], place, Fraction(points), counts) for pk, place, points, counts in line.scores],
        )
        for line in lines
    ]
