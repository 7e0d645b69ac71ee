"""Telling a member that they have gone up or down, or have been moved by hand."""

from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial

from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from league.audit.models import AuditEntry
from league.messaging.notices import NEWS_FOR, News, Words
from league.players.models import Player
from league.seasons.divisions.editing import PLACED_PLAYERS
from league.seasons.divisions.lineup import Lineup
from league.seasons.models import Division, Season
from tournaments.notices.seasons import about_season


def _placings(within: timedelta) -> QuerySet[AuditEntry]:
    acts = AuditEntry.objects.filter(subject_type=Season._meta.label_lower, act=PLACED_PLAYERS)
    return acts.filter(at__gte=timezone.now() - within).order_by("pk")


def recently_placed(within: timedelta, also: list[int]) -> QuerySet[Season]:
    has_closed = Q(closed_at__gte=timezone.now() - within, next_season__isnull=False)
    return Season.objects.filter(
        has_closed | Q(pk__in=_placings(within).values("subject_id")) | Q(pk__in=also)
    )


def division_notices(season: Season) -> Iterator[News]:
    lineup = Lineup(season)
    if season.closed_at and season.next_season_id:
        yield from _moves(season, lineup, season.closed_at)
    elif lineup and not season.is_closed:
        acts = _placings(NEWS_FOR).filter(subject_id=season.pk)
        moved_at = {int(pk): act.at for act in acts for pk in act.details["players"]}
        for player in Player.objects.filter(pk__in=moved_at).select_related("contact"):
            division = lineup.divisions[lineup.number_of(player.pk) or 0]
            write = partial(_placed, season, division)
            yield News(player, "division", str(division.number), write, moved_at[player.pk])


def _moves(season: Season, lineup: Lineup, at: datetime) -> Iterator[News]:
    for one in season.placements.exclude(next_division=None).select_related("player__contact"):
        if target := lineup.division(one.next_division):
            yield News(
                one.player, "move", str(target.number), partial(_moved, season, one.division, target), at
            )


def _placed(season: Season, division: Division, told: str) -> Words:
    return about_season(season, _("Your division is now “%(division)s”.") % {"division": division})


def _moved(season: Season, origin: int, target: Division, told: str) -> Words | None:
    """Whoever stays is told so only if an earlier closing had moved them."""
    if target.number < origin:
        news = _("You go up to “%(division)s”.")
    elif target.number > origin:
        news = _("You go down to “%(division)s”.")
    elif told:
        news = _("The moves have been corrected: you stay in “%(division)s”.")
    else:
        return None
    return about_season(season, news % {"division": target})
