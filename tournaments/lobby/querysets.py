"""Which tournaments and results the public pages list."""

from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from django.db.models import BigIntegerField, Exists, OuterRef, Prefetch, Q, QuerySet
from django.db.models.functions import Coalesce
from django.urls import reverse

from league.players.models import Player
from league.seasons.divisions.lineup import Lineup
from league.seasons.models import Division, Night, Result, Season
from tournaments.events.models import Tournament
from tournaments.events.models.tournament import HELD_AT
from tournaments.events.querysets import FIELD_SIZE


class PlayedNight(NamedTuple):
    night: Night
    winners: list[Player]
    url: str
    division: Division | None


def listed_tournaments() -> QuerySet[Tournament]:
    """Every tournament but practice tables, soonest first, each with its `field_size`."""
    return Tournament.objects.listed().order_by(HELD_AT, "pk").annotate(field_size=FIELD_SIZE)


def calendar_tournaments(since: datetime) -> QuerySet[Tournament]:
    """The calendar's tournaments. A cancelled one is left out if a later one has replaced it."""
    later = Tournament.objects.filter(
        event_id=Coalesce(OuterRef("event_id"), OuterRef("pk"), output_field=BigIntegerField()),
        pk__gt=OuterRef("pk"),
    )
    return listed_tournaments().alias(held=HELD_AT).filter(held__gte=since).exclude(Exists(later))


def running_tournaments() -> QuerySet[Tournament]:
    return listed_tournaments().filter(status=Tournament.Status.RUNNING)


def upcoming_tournaments() -> QuerySet[Tournament]:
    return listed_tournaments().filter(status=Tournament.Status.SCHEDULED)


def nights_of(season: Season) -> QuerySet[Night]:
    """Those that count in it, and its final even if that earns no points."""
    finals = Tournament.objects.filter(season_final__season=season).values("night")
    return Night.objects.filter(Q(season=season) | Q(pk__in=finals))


def latest_nights(nights: QuerySet[Night], most: int | None = None) -> list[PlayedNight]:
    winners = Result.objects.filter(place=1).select_related("player").order_by("player__label_key")
    latest = nights.order_by("-held_at", "-pk").prefetch_related(Prefetch("results", winners))[:most]
    urls = night_urls(latest)
    one_of_each = {night.season_id: night for night in latest if night.division}
    lineups = {pk: Lineup(night.season) for pk, night in one_of_each.items()}
    return [
        PlayedNight(
            night,
            [result.player for result in night.results.all()],
            urls[night.pk],
            lineups[night.season_id].division(night.division) if night.division else None,
        )
        for night in latest
    ]


def night_urls(nights: Iterable[Night]) -> dict[int, str]:
    """By night id: its tournament's page, or its own if it was played without the site."""
    ids = [night.pk for night in nights]
    tournaments = dict(Tournament.objects.filter(night__in=ids).values_list("night", "pk"))
    return {pk: _night_url(pk, tournaments.get(pk)) for pk in ids}


@lru_cache(maxsize=2000)
def _night_url(night_id: int, tournament_id: int | None) -> str:
    if tournament_id is None:
        return reverse("lobby:past_night", args=[night_id])
    return reverse("lobby:tournament", args=[tournament_id])
