"""Reading a season's table."""

from bisect import insort
from collections.abc import Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from django.db.models import Case, Count, F, OuterRef, Prefetch, Q, QuerySet, Subquery, When

from league.players.models import Player
from league.seasons.models import Division, Night, Season, TableLine

FINAL_PLACE = Case(When(season__closed_at__isnull=False, then="place"))
"""A line's place once its season has closed. Until then, any night may change it."""
DIVISION_NAME = Subquery(
    Division.objects.filter(season=OuterRef("season"), number=OuterRef("division")).values("name")
)
"""Of a line, or None."""


class NightScore(NamedTuple):
    night: Night
    place: int | None
    """None if disqualified, which is listed only where chips decide."""
    points: Fraction
    counts: bool = True
    """False when it is not among the player's best results."""


def table_lines(season: Season) -> QuerySet[TableLine]:
    """By division, best first and unplaced last. Add `.defer(None)` to read their long `scores` too."""
    lines = season.lines.select_related("player").defer("scores")
    return lines.order_by("division", F("place").asc(nulls_last=True), "pk")


def own_line(season: Season, player: Player) -> TableLine | None:
    """An unsaved copy of a player's line, without what other players' nights change."""
    own = season.lines.filter(player=player).values(
        "total", "opening", "played", "wins", "scores", "division", final=FINAL_PLACE
    )
    for fields in own:
        values: dict[str, Any] = dict(fields)
        return TableLine(season=season, player=player, place=values.pop("final"), **values)
    return None


def scores_of(lines: Sequence[TableLine]) -> list[list[NightScore]]:
    """For each line, the results that make it up, oldest first."""
    nights = Night.objects.in_bulk({score[0] for line in lines for score in line.scores})
    return [
        [NightScore(nights[pk], place, Fraction(points), counts) for pk, place, points, counts in line.scores]
        for line in lines
    ]


def running_totals(season: Season, line: TableLine, nights: Sequence[Night]) -> list[float]:
    """For a chart: a line's total before the first of the nights and after each."""
    earned = {pk: float(Fraction(points)) for pk, _place, points, _counts in line.scores}
    so_far: list[float] = []
    totals = [float(line.opening_points)]
    for night in nights:
        if night.pk in earned:
            insort(so_far, earned[night.pk])
        totals.append(totals[0] + sum(so_far[-(season.best_results or len(so_far)) :]))
    return totals


def archive() -> QuerySet[Season]:
    """Every season, latest first, with its `night_count` and its `podium`, the lines of places 1 to 3.

    With divisions, the podium is each one's first place.
    """
    podium = TableLine.objects.filter(Q(place=1) | Q(place__lte=3, division=None)).select_related("player")
    podium = podium.annotate(division_name=DIVISION_NAME).defer("scores").order_by("pk")
    seasons = Season.objects.annotate(night_count=Count("nights")).order_by("-starts_on", "-id")
    return seasons.prefetch_related(Prefetch("lines", podium, to_attr="podium"))
