"""Finding the nights and seasons that may have news. Practice, rehearsals and imported nights never do."""

from collections.abc import Iterable
from datetime import timedelta
from itertools import chain

from django.db.models import Q
from django.utils import timezone, translation

from league.messaging.models import Message, Services
from league.messaging.notices import News, reconcile
from league.messaging.outbox import current_services
from league.players.club import cached_club, current_club
from league.seasons.models import Season
from tournaments.disputes.models import Ruling
from tournaments.events.models import Tournament
from tournaments.notices.divisions import division_notices, recently_placed
from tournaments.notices.group import group_notices
from tournaments.notices.open_tables import open_table_notices
from tournaments.notices.private import private_notices
from tournaments.notices.seasons import season_notices
from tournaments.payouts.models import SeasonPayment, Settlement

RECENT = timedelta(minutes=10)


def queue_news(within: timedelta = RECENT) -> None:
    """For the nights to come or in play, and those that ended or were changed `within` this time."""
    services = current_services()
    if not services.channels:
        return
    waiting = Message.objects.filter(status=Message.Status.WAITING).exclude(scope="")
    scopes = set(waiting.values_list("scope", flat=True))
    with (
        cached_club(),
        translation.override(current_club().language),
        timezone.override(current_club().time_zone),
    ):
        for season in _closed(within, _ids("season", scopes)):
            reconcile(f"season:{season.pk}", season_notices(season, services), services)
            scopes.discard(f"season:{season.pk}")
        for season in recently_placed(within, _ids("divisions", scopes)):
            reconcile(f"divisions:{season.pk}", division_notices(season), services)
            scopes.discard(f"divisions:{season.pk}")
        for tournament in _watched(within, _ids("tournament", scopes)):
            reconcile(tournament.topic, _notices(tournament, services), services)
            scopes.discard(tournament.topic)
    for deleted in scopes:
        reconcile(deleted, [], services)


def _notices(tournament: Tournament, services: Services) -> Iterable[News]:
    if tournament.is_open_table:
        return open_table_notices(tournament, services)
    return chain(group_notices(tournament, services), private_notices(tournament))


def _ids(kind: str, scopes: set[str]) -> list[int]:
    return [int(scope.partition(":")[2]) for scope in scopes if scope.startswith(f"{kind}:")]


def _closed(within: timedelta, also: list[int]) -> Iterable[Season]:
    since = timezone.now() - within
    paid = SeasonPayment.objects.filter(posting__at__gte=since).values("season")
    return Season.objects.filter(Q(closed_at__gte=since) | Q(pk__in=paid) | Q(pk__in=also))


def _watched(within: timedelta, also: list[int]) -> Iterable[Tournament]:
    since = timezone.now() - within
    return Tournament.objects.filter(
        Q(status__in=(Tournament.Status.SCHEDULED, Tournament.Status.RUNNING))
        | Q(finished_at__gte=since)
        | Q(revised_at__gte=since)
        | Q(pk__in=Ruling.objects.filter(at__gte=since).values("tournament"))
        | Q(pk__in=Settlement.objects.filter(posting__at__gte=since).values("tournament"))
        | Q(pk__in=also),
        kind__in=(Tournament.Kind.REAL, Tournament.Kind.OPEN_TABLE),
    ).order_by("starts_at")
