"""Tournaments: those that are held up, in play or coming next."""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Count, Q
from django.urls import reverse
from django.utils import formats, timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from league.players.models import User
from league.players.roles import Role, has_role
from tournaments.desk.overview import notices
from tournaments.desk.topic import Link, Topic, Waiting
from tournaments.desk.views.control_room import managed, night_url
from tournaments.events.models import Entry, Tournament

MAX_COMING = 3
SOON = timedelta(days=7)
"""But for the next one, nights further off wait for nobody, and would bury what does."""


def links(user: User) -> Iterator[Link]:
    if has_role(user, Role.ORGANISER):
        yield Link(_("Schedule a tournament"), reverse("admin:events_tournament_add"))


def waiting(user: User) -> Iterator[Waiting]:
    if not has_role(user, Role.ORGANISER):
        return
    ahead = managed().filter(finished_at=None).order_by("starts_at")
    on_time = Q(status=Tournament.Status.SCHEDULED, holdup="")
    for tournament in ahead.exclude(on_time):
        yield _under_way(tournament)
    entered = Count("entries", filter=Q(entries__status=Entry.Status.ENTERED))
    for index, coming in enumerate(ahead.filter(on_time).annotate(entered=entered)[:MAX_COMING]):
        if index == 0 or coming.starts_at < timezone.now() + SOON:
            yield _coming(coming, coming.entered)


def _under_way(tournament: Tournament) -> Waiting:
    said = notices(tournament)
    if tournament.paused_at:
        said.append(_("Play is paused, and every clock has stopped."))
    link = Link(_("Open the tournament"), night_url(tournament))
    return Waiting(tournament.name, " ".join(said) or _("In play"), link, urgent=bool(said))


def _coming(tournament: Tournament, entered: int) -> Waiting:
    when = formats.date_format(timezone.localtime(tournament.starts_at), "D, j E, H:i")
    field = ngettext("%(count)s player", "%(count)s players", entered) % {"count": entered}
    link = Link(_("Open the tournament"), night_url(tournament))
    if entered < 2:
        link = Link(_("Enter players"), night_url(tournament, "enter"))
    return Waiting(tournament.name, f"{when} · {field}", link)


TOPIC = Topic(
    gettext_lazy("Club nights"), models=("events.tournament", "events"), links=links, waiting=waiting
)
