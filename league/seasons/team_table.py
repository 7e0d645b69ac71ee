"""Team tables: ranking teams by the sum of their best players, for a night or a season."""

from collections import defaultdict
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from league.players.models import Player, Team
from league.seasons.models import Season


class TeamMember(NamedTuple):
    player: Player
    points: Fraction
    counts: bool = False
    """Whether they are among the team's best. All who tie for the last of those places are."""


class TeamStanding(NamedTuple):
    team: Team
    place: int
    total: Fraction
    members: list[TeamMember]
    """Best first."""
    missing: int
    """How many players it is short of."""
    missing_points: Fraction
    """What each of those counts for."""

    @property
    def counted(self) -> list[TeamMember]:
        return [member for member in self.members if member.counts]


def rank_teams(scores: Iterable[tuple[Team, Player, Fraction]], best: int) -> list[TeamStanding]:
    """Best first. Equal totals share a place: 1, 2, 2, 4."""
    teams: defaultdict[Team, list[TeamMember]] = defaultdict(list)
    for team, player, points in sorted(scores, key=lambda score: (-score[2], score[1].pk)):
        teams[team].append(TeamMember(player, points))
    # Where points can be negative, a team must not gain by being short of players.
    absent = min([Fraction(), *(members[-1].points for members in teams.values())])
    rows = []
    for team, members in teams.items():
        top, missing = members[:best], max(0, best - len(members))
        total = sum((member.points for member in top), missing * absent)
        marked = [member._replace(counts=member.points >= top[-1].points) for member in members]
        rows.append(TeamStanding(team, 0, total, marked, missing, absent))
    rows.sort(key=lambda row: (-row.total, row.team.pk))
    first_with: dict[Fraction, int] = {}
    return [row._replace(place=first_with.setdefault(row.total, at)) for at, row in enumerate(rows, 1)]


def season_team_standings(season: Season) -> list[TeamStanding]:
    """Empty unless the season has a team table."""
    if not season.team_best:
        return []
    scores = season.team_scores.select_related("team", "player")
    return rank_teams(((one.team, one.player, one.points) for one in scores), season.team_best)
