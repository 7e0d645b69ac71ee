"""On which days a series falls, and when each night starts."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone

from league.players.club import current_club
from tournaments.events.local_time import YEARS, from_wall_clock
from tournaments.events.models import Series

Repeat = Series.Repeat


def club_zone() -> ZoneInfo:
    return ZoneInfo(current_club().time_zone)


def week_of_month(day: date) -> int:
    """0 for the first such weekday of its month, 1 for the second, and so on."""
    return (day.day - 1) // 7


def falls_on(series: Series, day: date) -> bool:
    first, month_length = series.first_day, monthrange(day.year, day.month)[1]
    if series.ended or day < first or day > (series.last_day or day):
        return False
    if series.repeat == Repeat.MONTHLY_DATE:
        return day.day == min(first.day, month_length)
    if series.repeat == Repeat.MONTHLY_WEEKDAY:
        return day.weekday() == first.weekday() and week_of_month(day) == week_of_month(first)
    if series.repeat == Repeat.MONTHLY_LAST:
        return day.weekday() == first.weekday() and day.day + 7 > month_length
    return (day - first).days % (14 if series.repeat == Repeat.FORTNIGHTLY else 7) == 0


def start_on(series: Series, day: date, zone: ZoneInfo) -> datetime:
    return from_wall_clock(datetime.combine(day, series.time), zone)


def coming_days(series: Series, zone: ZoneInfo) -> Iterator[date]:
    """Each day by the rule whose start is still ahead, in order."""
    now = timezone.now()
    day = max(series.first_day, now.astimezone(zone).date())
    while not series.ended and day <= (series.last_day or day) and day.year in YEARS:
        if falls_on(series, day) and start_on(series, day, zone) > now:
            yield day
        day += timedelta(days=1)
