"""One player's record: results, ratings, head-to-head and figures. Rehearsals are no part of it."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from datetime import datetime
from fractions import Fraction
from typing import TYPE_CHECKING, Any, NamedTuple

from django.db.models import Count, F, Q, QuerySet
from django.utils.translation import gettext_lazy as _

from games.catalogue import GAMES
from league.players.models import Player
from league.seasons.models import MatchRank, Night, Result, Season, TableLine, shown_rating
from league.seasons.table import DIVISION_NAME, FINAL_PLACE

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Rivalry(NamedTuple):
    """The record against one opponent, over the matches that both played in."""

    opponent: Player
    met: int
    ahead: int
    level: int
    behind: int


class PlayerStat(NamedTuple):
    key: str
    label: "StrOrPromise"
    value: int


def results_of(player: Player) -> QuerySet[Result]:
    """Latest first."""
    results = player.results.filter(night__is_rehearsal=False).select_related("night")
    return results.order_by("-night__held_at", "-night_id")


def totals_of(player: Player) -> dict[str, int]:
    return results_of(player).aggregate(
        played=Count("pk"), wins=Count("pk", filter=Q(place=1)), podiums=Count("pk", filter=Q(place__lte=3))
    )


def seasons_of(player: Player) -> QuerySet[TableLine]:
    lines = player.table_lines.exclude(
        season__in=Night.objects.filter(is_rehearsal=True, season__isnull=False).values("season")
    )
    lines = lines.select_related("season").defer("scores").annotate(division_name=DIVISION_NAME)
    return lines.order_by("-season__starts_on", "-season_id")


class SeasonLine(NamedTuple):
    season: Season
    place: int | None
    points: Fraction
    division_name: str | None


def final_places_of(player: Player) -> list[SeasonLine]:
    """As `seasons_of`, with no place in an open season. It reads nothing that others' nights change."""
    rows = list(seasons_of(player).values_list("season", FINAL_PLACE, "total", DIVISION_NAME))
    seasons = Season.objects.in_bulk([row[0] for row in rows])
    return [SeasonLine(seasons[pk], place, Fraction(total), name) for pk, place, total, name in rows]


def rating_history(player: Player) -> dict[str, list[tuple[datetime, int]]]:
    """By game: the rating as shown after each night, oldest first."""
    history = defaultdict(list)
    steps = player.rating_steps.order_by("night__game", "matches")
    for game, held_at, mu in steps.values_list("night__game", "night__held_at", "mu"):
        history[game].append((held_at, shown_rating(mu)))
    return dict(history)


def head_to_head(player: Player) -> QuerySet[Any, Any]:
    """A row for each opponent, the most met first. Slice or paginate it, and pass that to `rivalries`."""
    shared = MatchRank.objects.filter(night__match_ranks__player=player, night__match_ranks__match=F("match"))
    own = F("night__match_ranks__rank")
    rows = shared.filter(~Q(player=player)).values("player_id")
    counted = rows.annotate(
        met=Count("pk"), ahead=Count("pk", filter=Q(rank__gt=own)), behind=Count("pk", filter=Q(rank__lt=own))
    )
    return counted.order_by("-met", "player_id")


def rivalries(meetings: Iterable[Mapping[str, int]]) -> list[Rivalry]:
    rows = list(meetings)
    players = Player.objects.in_bulk([row["player_id"] for row in rows])
    return [
        Rivalry(
            players[r["player_id"]], r["met"], r["ahead"], r["met"] - r["ahead"] - r["behind"], r["behind"]
        )
        for r in rows
    ]


def stats_of(player: Player) -> dict[str, list[PlayerStat]]:
    """By game, over the hands that the site dealt."""
    sums: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for game, counts in player.figures.values_list("night__game", "counts"):
        sums[game].update(counts)
    return {
        name: [PlayerStat(key, _(label), sums[name][key]) for key, label in game.counter_labels.items()]
        for name, game in GAMES.items()
        if name in sums
    }
