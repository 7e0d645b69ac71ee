"""On which days a series falls, when each night starts, and that rule in words."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import UTC, date, datetime, timedelta, tzinfo
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tournaments.events.models import Series

YEARS = range(2000, 2200)
Repeat = Series.Repeat
# In Russian the ordinal agrees with the weekday's gender.
AS_MONDAY = (
    pgettext_lazy("Monday", "first"),
    pgettext_lazy("Monday", "second"),
    pgettext_lazy("Monday", "third"),
    pgettext_lazy("Monday", "fourth"),
    pgettext_lazy("Monday", "last"),
)
AS_FRIDAY = (
    pgettext_lazy("Friday", "first"),
    pgettext_lazy("Friday", "second"),
    pgettext_lazy("Friday", "third"),
    pgettext_lazy("Friday", "fourth"),
    pgettext_lazy("Friday", "last"),
)
AS_SUNDAY = (
    pgettext_lazy("Sunday", "first"),
    pgettext_lazy("Sunday", "second"),
    pgettext_lazy("Sunday", "third"),
    pgettext_lazy("Sunday", "fourth"),
    pgettext_lazy("Sunday", "last"),
)
ORDINALS = (AS_MONDAY, AS_MONDAY, AS_FRIDAY, AS_MONDAY, AS_FRIDAY, AS_FRIDAY, AS_SUNDAY)


def from_wall_clock(naive: datetime, zone: tzinfo) -> datetime:
    """Local time to UTC. At a clock change a repeated time is the first, and a skipped one moves forward."""
    # zoneinfo reads both kinds with the offset from before the change, which is just that rule.
    return naive.replace(tzinfo=zone, fold=0).astimezone(UTC)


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


def describe_recurrence(series: Series) -> str:
    first = series.first_day
    monthly = _("Every month, the %(nth)s %(weekday)s at %(time)s")
    sentences: dict[str, str] = {
        Repeat.WEEKLY: _("Every week, %(weekday)s at %(time)s"),
        Repeat.FORTNIGHTLY: _("Every two weeks, %(weekday)s at %(time)s"),
        Repeat.MONTHLY_DATE: _("Every month, on day %(date)s at %(time)s"),
    }
    nth = ORDINALS[first.weekday()][-1 if series.repeat == Repeat.MONTHLY_LAST else week_of_month(first)]
    weekday = str(WEEKDAYS[first.weekday()])
    # English keeps a weekday's capital inside a sentence, and Russian does not.
    weekday = weekday if weekday.isascii() else weekday.lower()
    values = {"nth": nth, "weekday": weekday, "date": first.day, "time": f"{series.time:%H:%M}"}
    return sentences.get(series.repeat, monthly) % values
