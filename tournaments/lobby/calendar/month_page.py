import calendar
from collections import defaultdict
from datetime import date, datetime, time, timedelta

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils import timezone

from tournaments.events.local_time import YEARS, from_wall_clock
from tournaments.events.models.tournament import HELD_AT
from tournaments.lobby.calendar.ical import feed_url
from tournaments.lobby.listing import coming_up, in_the_calendar


def month_page(request: HttpRequest, year: int | None = None, month: int = 1) -> HttpResponse:
    today = timezone.localdate()
    if year is not None and not (year in YEARS and 1 <= month <= 12):
        raise Http404
    first = today.replace(day=1) if year is None else date(year, month, 1)
    following = (first + timedelta(days=31)).replace(day=1)
    zone = timezone.get_current_timezone()
    start, end = (from_wall_clock(datetime.combine(day, time()), zone) for day in (first, following))
    by_day = defaultdict(list)
    for tournament in in_the_calendar(start).alias(held=HELD_AT).filter(held__lt=end):
        by_day[timezone.localdate(tournament.held_at)].append(tournament)
    days = [(day, by_day.get(day)) for day in calendar.Calendar().itermonthdates(first.year, first.month)]
    context = {
        "first": first,
        "today": today,
        "days": days,
        "is_empty": not by_day,
        "later": coming_up().filter(starts_at__gte=end)[:3],
        "previous": first - timedelta(days=1),
        "following": following,
        "feed_url": feed_url(request),
    }
    return render(request, "lobby/calendar/month.html", context)
