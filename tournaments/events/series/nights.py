"""Making a series' nights ahead, and skipping or moving one. A series is locked before its tournaments."""

import logging
from datetime import date, datetime, timedelta
from itertools import takewhile

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.players.club import club_zone, current_club, lock_club
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from tournaments.events.auto_names import dated_name
from tournaments.events.locking import lock_tournament
from tournaments.events.models import Series, SeriesNight, Tournament
from tournaments.events.organiser_actions import cancel
from tournaments.events.scheduling import reschedule, schedule
from tournaments.events.seasons import OPEN_SEASON, SeasonChoice, open_seasons
from tournaments.events.series.recurrence import coming_days, falls_on, start_on

logger = logging.getLogger(__name__)


def lock_series(series: Series) -> Series:
    # A night may have to open a season, which takes the club's lock, and that one comes first.
    lock_club()
    return Series.objects.select_for_update(no_key=True).get(pk=series.pk)


def night_name(series: Series, starts_at: datetime) -> str:
    with translation.override(current_club().language):
        return dated_name(series.name, starts_at)


def series_season(series: Series) -> SeasonChoice:
    """Its settings hold a season's id, None, or nothing for whichever is open."""
    if "season" in series.settings and series.settings["season"] is None:
        return None
    return open_seasons().filter(pk=series.settings.get("season")).first() or OPEN_SEASON


def extend_all() -> None:
    """Schedule every night within its series' `weeks_ahead`. It is safe to run twice or concurrently."""
    for series in Series.objects.filter(ended=False):
        if not _days_to_make(series):
            continue
        try:
            with transaction.atomic():
                extend(lock_series(series))
        except Refused as refusal:
            logger.warning("The series “%s” cannot be scheduled: %s", series, refusal.message)


def extend(series: Series) -> None:
    """Schedule the series' missing nights. The caller holds its lock."""
    for day in _days_to_make(series):
        _make(series, day, start_on(series, day, club_zone()))


def _days_to_make(series: Series) -> list[date]:
    zone = club_zone()
    horizon = timezone.localdate(timezone=zone) + timedelta(weeks=series.weeks_ahead)
    days = set(takewhile(lambda day: day <= horizon, coming_days(series, zone)))
    return sorted(days - set(series.nights.filter(day__in=days).values_list("day", flat=True)))


def _make(series: Series, day: date, starts_at: datetime) -> Tournament:
    settings = series.settings | {"season": series_season(series), "name": night_name(series, starts_at)}
    if skipped := Tournament.objects.filter(series_night__series=series, series_night__day=day).first():
        settings |= {"event_id": skipped.event_id or skipped.pk, "revision": skipped.revision + 1}
    with timezone.override(club_zone()):
        tournament = schedule(by=None, **settings, starts_at=starts_at)
    SeriesNight.objects.update_or_create(series=series, day=day, defaults={"tournament": tournament})
    return tournament


def _scheduled_on(series: Series, day: date) -> Tournament | None:
    """The day's tournament, locked; None if it is skipped or not made yet."""
    night = series.nights.filter(day=day).first()
    if night is None or night.tournament_id is None or night.is_skipped:
        if not falls_on(series, day) or start_on(series, day, club_zone()) <= timezone.now():
            raise Refused(_("This series has no night ahead on that day."), "no_such_night")
        return None
    tournament = lock_tournament(night.tournament_id)
    if not tournament.is_scheduled:
        raise Refused(_("That night has already started."), "started")
    return tournament


@transaction.atomic
def skip_night(series: Series, day: date, *, by: Actor) -> None:
    """Leave one night out. If it is in the calendar already, it is cancelled and its entries refunded."""
    require_role(by, Role.ORGANISER)
    series = lock_series(series)
    if tournament := _scheduled_on(series, day):
        cancel(tournament, by=by)
    series.nights.get_or_create(day=day)
    record(by, gettext_noop("Skipped a night"), series, day=day.isoformat())


@transaction.atomic
def restore_night(series: Series, day: date, *, by: Actor) -> None:
    """Hold a skipped night after all. Its players enter anew."""
    require_role(by, Role.ORGANISER)
    series = lock_series(series)
    if _scheduled_on(series, day) is None:
        series.nights.filter(day=day, tournament=None).delete()
        if series.nights.filter(day=day).exists():
            _make(series, day, start_on(series, day, club_zone()))
        extend(series)
        record(by, gettext_noop("Restored a night"), series, day=day.isoformat())


@transaction.atomic
def move_night(series: Series, day: date, starts_at: datetime, *, by: Actor) -> Tournament:
    """Hold one night at another time. Its entries stay."""
    require_role(by, Role.ORGANISER)
    series = lock_series(series)
    if starts_at <= timezone.now():
        raise Refused(_("Choose a time that is still ahead."), "in_the_past")
    tournament = _scheduled_on(series, day)
    record(by, gettext_noop("Moved a night"), series, day=day.isoformat())
    if tournament is None:
        return _make(series, day, starts_at)
    return reschedule(tournament, by=by, starts_at=starts_at)
