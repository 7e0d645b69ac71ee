"""Updating a season's table. It is stored, so that a page reads only the lines that it shows."""

from bisect import insort
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from django.db import transaction
from more_itertools import last

from league.audit.snapshot import snapshot
from league.live import jobs
from league.live.changes import changed
from league.live.models import Job
from league.places import places
from league.seasons.awards import write_awards
from league.seasons.divisions.lineup import Lineup
from league.seasons.models import PLAYED_AS_A_MEMBER, Forfeit, Night, Result, Season, TableLine
from league.seasons.schemes import CHIPS, points_for
from league.seasons.team_scores import store_team_scores

LATEST_SHOWN = 5
MAX_RESULTS_AT_ONCE = 2000


class NightPoints(NamedTuple):
    night_id: int
    place: int | None
    """None for a forfeit."""
    points: Fraction


@dataclass
class PlayerPoints:
    """All that one player has in a season, oldest first."""

    earned: list[NightPoints] = field(default_factory=list)
    opening: Fraction = Fraction()
    played_before: int = 0

    @property
    def played(self) -> int:
        return self.played_before + sum(one.place is not None for one in self.earned)

    def best(self, season: Season) -> list[NightPoints]:
        """Of two equal results, the earlier counts."""
        if season.best_results is None or len(self.earned) <= season.best_results:
            return self.earned
        return sorted(self.earned, key=lambda one: one.points, reverse=True)[: season.best_results]

    def total(self, season: Season) -> Fraction:
        return sum((one.points for one in self.best(season)), self.opening)

    def without(self, night_id: int | None) -> "PlayerPoints":
        return PlayerPoints(
            [e for e in self.earned if e.night_id != night_id], self.opening, self.played_before
        )

    def is_ranked(self, season: Season) -> bool:
        # Opening points were earned in at least one tournament, even where nobody said how many.
        return max(self.played, bool(self.opening)) >= season.least_played


def lock_seasons(ids: Iterable[int | None]) -> list[Season]:
    seasons = Season.objects.filter(pk__in={pk for pk in ids if pk is not None})
    return list(seasons.order_by("pk").select_for_update(no_key=True))


def update_season_table(season: Season) -> None:
    """Under the season's lock, write its table again, or leave a long one to a job.

    A closed season keeps the table that it has.
    """
    if season.is_closed:
        return
    jobs.drop_job(Job.Kind.SEASON_TABLE, season.pk)
    if Result.objects.filter(night__season=season)[MAX_RESULTS_AT_ONCE:].exists():
        jobs.add_job(Job.Kind.SEASON_TABLE, season.pk)
    else:
        _store(season, _build_lines(season))


def finish_table_job(season: Season) -> None:
    """Under the season's lock, before it closes: update the table now if that was left to a job."""
    if jobs.drop_job(Job.Kind.SEASON_TABLE, season.pk):
        _store(season, _build_lines(season))


def run_table_job(job: Job) -> Iterator[None]:
    with snapshot():
        season = Season.objects.get(pk=job.key)
        lines = _build_lines(season)
    with transaction.atomic():
        lock_seasons([season.pk])
        if jobs.finish(job):
            _store(season, lines)
    yield


def _build_lines(season: Season) -> list[TableLine]:
    lineup, nights = Lineup(season), {night.pk: night for night in season.nights.all()}
    players, lines = _points_by_player(season, lineup, nights), []
    numbers: list[int | None] = [*lineup.divisions]
    for number in numbers or [None]:
        own = {pk: player for pk, player in players.items() if lineup.number_of(pk) == number}
        played = [pk for pk, night in nights.items() if lineup.feeds(number, night.division)]
        for line in _rank(season, own, last(played, None)):
            line.division = number
            lines.append(line)
    return lines


def _rank(season: Season, players: Mapping[int, PlayerPoints], last_night: int | None) -> list[TableLine]:
    """The lines of one division, or of a season that has none."""
    totals = {pk: player.total(season) for pk, player in players.items()}
    now = _places({pk: total for pk, total in totals.items() if players[pk].is_ranked(season)})
    earlier = {pk: player.without(last_night) for pk, player in players.items()}
    before = _places({pk: player.total(season) for pk, player in earlier.items() if player.is_ranked(season)})
    lines = []
    for pk in sorted(players, key=lambda pk: (pk not in now, -totals[pk], pk)):
        line = _build_line(season, players[pk])
        line.player_id, line.place, line.total = pk, now.get(pk), str(totals[pk])
        line.movement = before[pk] - now[pk] if pk in before and pk in now else None
        lines.append(line)
    return lines


def _store(season: Season, lines: list[TableLine]) -> None:
    season.lines.all().delete()
    TableLine.objects.bulk_create(lines, batch_size=500)
    write_awards(season)
    store_team_scores(season, lines)
    changed(f"season:{season.pk}")


def _points_by_player(season: Season, lineup: Lineup, nights: Mapping[int, Night]) -> dict[int, PlayerPoints]:
    """By player id. Whoever was placed in a division is listed even before they play."""

    @cache
    def points(night_id: int, place: int, shared_by: int, chips_won: int) -> Fraction:
        return points_for(season, nights[night_id], place, shared_by, chips_won)

    players: defaultdict[int, PlayerPoints] = defaultdict(PlayerPoints)
    players.update({pk: PlayerPoints() for pk in lineup.placed})
    results = Result.objects.filter(PLAYED_AS_A_MEMBER, night__season=season).order_by(
        "night__held_at", "night_id"
    )
    columns = ("player_id", "night_id", "place", "shared_by", "chips_won")
    for player_id, night_id, place, shared_by, chips_won in results.values_list(*columns):
        earned = points(night_id, place, shared_by, chips_won if season.scheme == CHIPS else 0)
        players[player_id].earned.append(NightPoints(night_id, place, earned))
    if season.scheme == CHIPS:
        order = {pk: number for number, pk in enumerate(nights)}
        for forfeit in Forfeit.objects.filter(PLAYED_AS_A_MEMBER, night__season=season):
            lost = points_for(season, nights[forfeit.night_id], None, chips_won=forfeit.chips_won)
            earlier = players[forfeit.player_id].earned
            insort(earlier, NightPoints(forfeit.night_id, None, lost), key=lambda one: order[one.night_id])
    for opening in season.opening_points.all():
        players[opening.player_id].opening += Fraction(opening.points)
        players[opening.player_id].played_before += opening.played
    for pk, player in players.items() if lineup else ():
        player.earned = [one for one in player.earned if lineup.counts_for(pk, nights[one.night_id].division)]
    return players


def _places(totals: Mapping[int, Fraction]) -> dict[int, int]:
    return dict(zip(totals, places(list(totals.values())), strict=True))


def _build_line(season: Season, player: PlayerPoints) -> TableLine:
    counted = {one.night_id for one in player.best(season)}
    return TableLine(
        season=season,
        opening=str(player.opening),
        played=player.played,
        wins=sum(one.place == 1 for one in player.earned),
        scores=[[pk, place, str(points), pk in counted] for pk, place, points in player.earned],
        latest=[[one.place, one.night_id in counted] for one in player.earned[-LATEST_SHOWN:]],
    )
