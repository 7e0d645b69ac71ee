"""What each player has earned for each team in a season. It is stored whenever the season's table is."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction

from league.seasons.models import Forfeit, Result, Season, TableLine, TeamScore


def store_team_scores(season: Season, lines: Iterable[TableLine]) -> None:
    """Each result goes to the team of its day. A limit on the results that count applies within each team."""
    season.team_scores.all().delete()
    if not season.team_best:
        return
    team_on = {
        (night, player): team
        for model in (Result, Forfeit)
        for night, player, team in model.objects.filter(night__season=season)
        .exclude(team=None)
        .values_list("night_id", "player_id", "team_id")
    }
    earned: defaultdict[tuple[int, int], list[Fraction]] = defaultdict(list)
    for line in lines:
        for night, _place, points, _counts in line.scores:
            if team := team_on.get((night, line.player_id)):
                earned[team, line.player_id].append(Fraction(points))
    scores = []
    for (team, player), results in earned.items():
        total = sum(sorted(results, reverse=True)[: season.best_results])
        scores.append(TeamScore(season=season, team_id=team, player_id=player, total=str(total)))
    TeamScore.objects.bulk_create(scores, batch_size=500)
