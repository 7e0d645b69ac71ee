"""Reading a season's table."""

from bisect import insort
from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import NamedTuple

from django.db.models import Count, F, Prefetch, QuerySet

from league.players.models import Player
from league.seasons.models import Night, Season, TableLine


class NightScore(NamedTuple):
    night: Night
    place: int | None
    """None if disqualified, which is listed only where chips decide."""
    points: Fraction
    counts: bool = True
    """False when it is not among the player's best results."""


class SeasonLine(NamedTuple):
    """A line of the table with the scores that make it up. The fields are as in `TableLine`."""

    place: int | None
    player: Player
    points: Fraction
    scores: list[NightScore]
    opening: Fraction
    played: int
    wins: int
    movement: int | None


def table_lines(season: Season) -> QuerySet[TableLine]:
    """The table's lines, best first and unplaced last, without their `scores`."""
    lines = season.lines.select_related("player").defer("scores")
    return lines.order_by(F("place").asc(nulls_last=True), "pk")


def season_table(season: Season, most: int | None = None) -> list[SeasonLine]:
    """The first `most` lines, or all, each with its scores."""
    return with_scores(table_lines(season).defer(None)[:most])


def line_of(season: Season, player: Player) -> SeasonLine | None:
    return next(iter(with_scores(table_lines(season).defer(None).filter(player=player))), None)


def with_scores(lines: Iterable[TableLine]) -> list[SeasonLine]:
    lines = list(lines)
    nights = Night.objects.in_bulk({score[0] for line in lines for score in line.scores})
    return [
        SeasonLine(
            line.place,
            line.player,
            line.points,
            [
                NightScore(nights[pk], place, Fraction(points), counts)
                for pk, place, points, counts in line.scores
            ],
            Fraction(line.opening),
            line.played,
            line.wins,
            line.movement,
        )
        for line in lines
    ]


def running_totals(season: Season, line: SeasonLine, nights: Sequence[Night]) -> list[float]:
    """For a chart: a line's total before the first of the nights and after each."""
    earned = {score.night.pk: float(score.points) for score in line.scores}
    so_far: list[float] = []
    totals = [float(line.opening)]
    for night in nights:
        if night.pk in earned:
            insort(so_far, earned[night.pk])
        totals.append(totals[0] + sum(so_far[-(season.best_results or len(so_far)) :]))
    return totals


def archive() -> QuerySet[Season]:
    """Every season, latest first, with its `night_count` and its `podium`, the lines of places 1 to 3."""
    podium = TableLine.objects.filter(place__lte=3).select_related("player").defer("scores").order_by("pk")
    seasons = Season.objects.annotate(night_count=Count("nights")).order_by("-starts_on", "-id")
    return seasons.prefetch_related(Prefetch("lines", podium, to_attr="podium"))
