"""Team tables: ranking teams by the sum of their best players, for a night or a season."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from league.places import places
from league.players.models import Player, Team
from league.seasons.models import Night, Season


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

    @property
    def others(self) -> list[TeamMember]:
        return [member for member in self.members if not member.counts]


def rank_teams(scores: Iterable[tuple[Team, Player, Fraction]], best: int) -> list[TeamStanding]:
    """Best first. Equal totals share a place: 1, 2, 2, 4. Equal players stay in the order given."""
    teams: defaultdict[Team, list[TeamMember]] = defaultdict(list)
    for team, player, points in sorted(scores, key=lambda score: -score[2]):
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
    taken = places([row.total for row in rows])
    return [row._replace(place=place) for row, place in zip(rows, taken, strict=True)]


def rank_teams_by_place(finishes: Sequence[tuple[Team | None, Player, int]], best: int) -> list[TeamStanding]:
    """For one night, from everyone's place. A player gets a point, and one for each player below them.

    Places are what every format has, and what a final table settles. A tie counts half.
    """
    sharing = Counter(place for _team, _player, place in finishes)
    scores = (
        (team, player, len(finishes) + 1 - place - Fraction(sharing[place] - 1, 2))
        for team, player, place in finishes
        if team
    )
    return rank_teams(scores, best)


def past_night_team_standings(night: Night) -> list[TeamStanding]:
    """A night that was typed in or imported has a team table if its season has."""
    if not (night.season and night.season.team_best):
        return []
    results = night.results.select_related("team", "player").order_by("place", "pk")
    return rank_teams_by_place([(one.team, one.player, one.place) for one in results], night.season.team_best)


def season_team_standings(season: Season) -> list[TeamStanding]:
    """Empty unless the season has a team table."""
    if not season.team_best:
        return []
    scores = season.team_scores.select_related("team", "player").order_by("pk")
    return rank_teams(((one.team, one.player, one.points) for one in scores), season.team_best)
