"""The calendar: a month's page, and the iCalendar feed."""

import calendar
from collections import defaultdict
from datetime import date, datetime, time, timedelta

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.views.decorators.http import require_safe
from icalendar import Calendar, Event, Timezone, vUri

from league.live.site_url import site_url
from league.players.club import current_club
from league.players.middleware import PUBLISHING
from league.players.models import Player, User
from league.players.restored_secrets import calendar_key, calendar_key_owner, event_id, first_event_id_key
from league.spelling import tidy
from tournaments.events.divisions import division_of
from tournaments.events.models import Tournament
from tournaments.events.models.tournament import HELD_AT
from tournaments.events.series.recurrence import YEARS, from_wall_clock
from tournaments.lobby.caching import cached_view
from tournaments.lobby.querysets import calendar_tournaments, upcoming_tournaments

LOOK_BACK = timedelta(days=90)
EVENT_LENGTH = timedelta(hours=3)


def _link(request: HttpRequest, address: str) -> str:
    """A whole URL. The static copy gives its own, which is empty if it is not known where it will be."""
    link_to = request.META.get(PUBLISHING)
    return str(link_to(address)) if link_to else site_url(request) + address


def feed_url(request: HttpRequest) -> str:
    """A calendar app cannot sign in, so in a members-only club the address names the member."""
    url = _link(request, reverse("lobby:calendar_feed"))
    if not current_club().members_only:
        return url
    return f"{url}?{urlencode({'key': calendar_key(request.user.pk or 0)})}"


def _is_member_key(key: str) -> bool:
    if (user_id := calendar_key_owner(key)) is None:
        return False
    belongs = Q(is_staff=True) | Q(player__in=Player.objects.active())
    return User.objects.filter(belongs, pk=user_id, is_active=True).exists()


@login_not_required
@require_safe
@cached_view("key")
def calendar_feed(request: HttpRequest) -> HttpResponse:
    club = current_club()
    if club.members_only and not _is_member_key(request.GET.get("key", "")):
        raise PermissionDenied
    calendar = Calendar()
    calendar.add("prodid", "-//Trikon//Club calendar//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", tidy(club.name))
    if club.about:
        calendar.add("x-wr-caldesc", tidy(club.about))
    if club.colour:
        calendar.add("x-apple-calendar-color", club.colour)
    if club.logo_digest and (logo := _link(request, reverse("lobby:logo", args=[club.logo_digest]))):
        calendar.add("image", vUri(logo), {"VALUE": "URI"})
    id_key = first_event_id_key()
    for tournament in calendar_tournaments(timezone.now() - LOOK_BACK).filter(kind=Tournament.Kind.REAL):
        url = _link(request, reverse("lobby:tournament", args=[tournament.pk]))
        calendar.add_component(_event(tournament, url, id_key))
    if not calendar.subcomponents:
        # RFC 5545 allows no calendar without a component.
        calendar.add_component(Timezone.from_tzid("UTC"))
    response = HttpResponse(calendar.to_ical(), content_type="text/calendar; charset=utf-8")
    response["Content-Disposition"] = 'inline; filename="calendar.ics"'
    return response


def _event(tournament: Tournament, url: str, id_key: str) -> Event:
    event = Event()
    starts_at = tournament.held_at
    # It leaves out the site's address, which changes with the laptop's.
    event.add("uid", f"{event_id(id_key, tournament.event_id or tournament.pk)}@trikon")
    # In a calendar with no METHOD, DTSTAMP is when the event was last revised.
    event.add("dtstamp", tournament.revised_at)
    event.add("last-modified", tournament.revised_at)
    event.add("sequence", tournament.revision)
    event.add("dtstart", starts_at)
    event.add("dtend", starts_at + EVENT_LENGTH)
    division = division_of(tournament)
    event.add("summary", tidy(f"{tournament.name} · {division}" if division else tournament.name))
    play = f"{tournament.get_game_display()} · {tournament.get_format_display()}"
    event.add("description", "\n".join([play, *map(tidy, tournament.description.splitlines()), url]).rstrip())
    if tournament.venue:
        event.add("location", tidy(tournament.venue))
    if url:
        event.add("url", url)
    event.add("status", "CANCELLED" if tournament.status == Tournament.Status.CANCELLED else "CONFIRMED")
    return event


def month_page(request: HttpRequest, year: int | None = None, month: int = 1) -> HttpResponse:
    today = timezone.localdate()
    if year is not None and not (year in YEARS and 1 <= month <= 12):
        raise Http404
    first = today.replace(day=1) if year is None else date(year, month, 1)
    following = (first + timedelta(days=31)).replace(day=1)
    zone = timezone.get_current_timezone()
    start, end = (from_wall_clock(datetime.combine(day, time()), zone) for day in (first, following))
    by_day = defaultdict(list)
    for tournament in calendar_tournaments(start).alias(held=HELD_AT).filter(held__lt=end):
        by_day[timezone.localdate(tournament.held_at)].append(tournament)
    days = [(day, by_day.get(day)) for day in calendar.Calendar().itermonthdates(first.year, first.month)]
    context = {
        "first": first,
        "today": today,
        "days": days,
        "is_empty": not by_day,
        "later": upcoming_tournaments().filter(starts_at__gte=end)[:3],
        "previous": first - timedelta(days=1),
        "following": following,
        "feed_url": feed_url(request),
    }
    return render(request, "lobby/calendar/month.html", context)
