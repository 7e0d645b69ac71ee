"""A series' rule as people say it."""

from django.utils.dates import WEEKDAYS
from django.utils.translation import gettext as _
from django.utils.translation import pgettext_lazy

from tournaments.events.models import Series
from tournaments.events.series.days import week_of_month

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


def rule_in_words(series: Series) -> str:
    first, repeat = series.first_day, Series.Repeat
    monthly = _("Every month, the %(nth)s %(weekday)s at %(time)s")
    sentences: dict[str, str] = {
        repeat.WEEKLY: _("Every week, %(weekday)s at %(time)s"),
        repeat.FORTNIGHTLY: _("Every two weeks, %(weekday)s at %(time)s"),
        repeat.MONTHLY_DATE: _("Every month, on day %(date)s at %(time)s"),
    }
    nth = ORDINALS[first.weekday()][-1 if series.repeat == repeat.MONTHLY_LAST else week_of_month(first)]
    weekday = str(WEEKDAYS[first.weekday()])
    # English keeps a weekday's capital inside a sentence, and Russian does not.
    weekday = weekday if weekday.isascii() else weekday.lower()
    values = {"nth": nth, "weekday": weekday, "date": first.day, "time": f"{series.time:%H:%M}"}
    return sentences.get(series.repeat, monthly) % values
