"""A season's awards. They are stored beside its table, so that a page reads only their holders."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import date
from typing import NamedTuple

from django.db.models import Count, Exists, F, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import ngettext_lazy

from league.live.changes import changed
from league.players.club import club_zone
from league.players.models import Player
from league.seasons.models import Award, AwardKind, Feat, Figures, Night, Result, Season

LEAST_NIGHTS = 3
"""Before that, nearly everyone has missed none."""
COUNTED_AS = {
    AwardKind.TRIKONS: _("Trikons shown in Seka, over the season. One that was never shown does not count."),
    AwardKind.BANK: _("The most hands in a row as the banker in Bank."),
    AwardKind.COMEBACK: _("The most places climbed from halfway through a tournament to its end."),
    AwardKind.ATTENDANCE: _("A place on every night of the season that was open to them."),
}
UNITS = {
    AwardKind.TRIKONS: ngettext_lazy("%(count)s trikon", "%(count)s trikons", "count"),
    AwardKind.BANK: ngettext_lazy("%(count)s hand", "%(count)s hands", "count"),
    AwardKind.COMEBACK: ngettext_lazy("up %(count)s place", "up %(count)s places", "count"),
    AwardKind.ATTENDANCE: ngettext_lazy("%(count)s night", "%(count)s nights", "count"),
}


class Holder(NamedTuple):
    player: Player
    night: Night | None


class HeldAward(NamedTuple):
    """An award with those who share it. Its words are in whichever language is active when they are read."""

    season: Season
    kind: AwardKind
    value: int
    holders: list[Holder]

    @property
    def title(self) -> str:
        return str(self.kind.label)

    @property
    def figure(self) -> str:
        return str(UNITS[self.kind] % {"count": self.value})

    @property
    def counted_as(self) -> str:
        return str(COUNTED_AS[self.kind])


def awards_of_season(season: Season) -> list[HeldAward]:
    return _held(Award.objects.filter(season=season))


def awards_of_player(player: Player, *, only_final: bool = False) -> list[HeldAward]:
    """Latest season first. With `only_final` it reads nothing that others' nights change."""
    awards = player.awards.all()
    return _held(awards.exclude(season__closed_at=None) if only_final else awards)


def _held(awards: QuerySet[Award]) -> list[HeldAward]:
    rows = list(awards.select_related("season", "player").order_by("player__label_key", "player_id"))
    nights = Night.objects.in_bulk({row.night_id for row in rows if row.night_id})
    holders = defaultdict(list)
    for row in rows:
        holder = Holder(row.player, nights.get(row.night_id))
        holders[row.season, AwardKind(row.kind), row.value].append(holder)
    held = [HeldAward(*award, sharing) for award, sharing in holders.items()]
    held.sort(key=lambda one: (AwardKind.values.index(one.kind), -one.value))
    return sorted(held, key=lambda one: (one.season.starts_on, one.season.pk), reverse=True)


def update_awards(seasons: Iterable[Season]) -> None:
    """Under the seasons' locks. A closed season keeps the awards that it has."""
    for season in seasons:
        if not season.is_closed:
            write_awards(season)


def write_awards(season: Season) -> None:
    """Under the season's lock. Only those in its table can hold one."""
    nights = season.nights.filter(is_rehearsal=False)
    division_of = dict(season.lines.values_list("player_id", "division"))
    players = set(division_of)
    awards = [
        *_most_trikons(nights, players),
        *_best_feats(nights, players, AwardKind.BANK),
        *_best_feats(nights, players, AwardKind.COMEBACK),
        *_never_missed(nights, division_of),
    ]
    stored = season.awards.values_list("kind", "player_id", "value", "night_id")
    if Counter(stored) == Counter((one.kind, one.player_id, one.value, one.night_id) for one in awards):
        return
    for award in awards:
        award.season = season
    season.awards.all().delete()
    Award.objects.bulk_create(awards, batch_size=500)
    changed(f"season:{season.pk}")


def _most_trikons(nights: QuerySet[Night], players: set[int]) -> Iterator[Award]:
    placed = Result.objects.filter(night=OuterRef("night"), player=OuterRef("player"))
    shown = Figures.objects.filter(Exists(placed), night__in=nights, counts__trikons__gt=0)
    totals: Counter[int] = Counter()
    for pk, counts in shown.values_list("player_id", "counts"):
        if pk in players:
            totals[pk] += counts["trikons"]
    most = max(totals.values(), default=0)
    return (Award(kind=AwardKind.TRIKONS, player_id=pk, value=most) for pk in totals if totals[pk] == most)


def _best_feats(nights: QuerySet[Night], players: set[int], kind: AwardKind) -> Iterator[Award]:
    """Whoever did it twice has it for the first time."""
    feats = Feat.objects.filter(night__in=nights, kind=kind).order_by("-value", "night__held_at", "night_id")
    best, waiting = 0, set(players)
    for pk, value, night_id in feats.values_list("player_id", "value", "night_id"):
        if value < best:
            return
        if pk in waiting:
            best = value
            waiting.remove(pk)
            yield Award(kind=kind, player_id=pk, value=value, night_id=night_id)


def _never_missed(nights: QuerySet[Night], division_of: dict[int, int | None]) -> Iterator[Award]:
    """Tournaments of one day are one night, since nobody can sit in two at once."""
    nights, zone = nights.filter(is_final=False), club_zone()
    day_of = {pk: timezone.localdate(at, zone) for pk, at in nights.values_list("pk", "held_at")}
    belongs_to = dict(nights.filter(season__divisions__number=F("division")).values_list("pk", "division"))
    expected = {
        division: {day for pk, day in day_of.items() if belongs_to.get(pk, division) == division}
        for division in set(division_of.values())
    }
    least = max(LEAST_NIGHTS, min(map(len, expected.values()), default=0))
    results = Result.objects.filter(night__in=nights)
    regulars = results.values("player").annotate(played=Count("pk")).filter(played__gte=least)
    came: defaultdict[int, set[date]] = defaultdict(set)
    for pk, night_id in results.filter(player__in=regulars.values("player")).values_list("player", "night"):
        came[pk].add(day_of[night_id])
    for pk in division_of.keys() & came.keys():
        days = expected[division_of[pk]]
        if len(days) >= LEAST_NIGHTS and days <= came[pk]:
            yield Award(kind=AwardKind.ATTENDANCE, player_id=pk, value=len(days))
