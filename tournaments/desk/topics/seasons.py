"""Seasons, and the prizes of a closed one that wait for the treasurer."""

from collections.abc import Iterator
from itertools import islice

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from league.players.models import User
from league.players.roles import Role, has_role
from league.seasons.models import Season
from tournaments.desk.topic import Link, Topic, Waiting
from tournaments.desk.views.control_room import night_url
from tournaments.events.models import Tournament
from tournaments.events.seasons import several_are_open
from tournaments.payouts.season_prizes import season_prizes

MAX_LOOKED_AT = 3


def _undecided_nights() -> Iterator[Waiting]:
    """Nights that were scheduled before a second season opened. A series is asked about once."""
    if not several_are_open():
        return
    ahead = Tournament.objects.filter(status=Tournament.Status.SCHEDULED, season_chosen=False)
    asked = set()
    for night in ahead.select_related("season", "series_night__series").order_by("starts_at"):
        url = night_url(night, "change")
        series = night.series_night.series if hasattr(night, "series_night") else None
        if series and not series.ended and "season" not in series.settings:
            url = reverse("admin:events_series_settings", args=[series.pk])
        if url not in asked:
            asked.add(url)
            detail = _("More than one season is open. Unless you choose, it counts in “%(season)s”.")
            yield Waiting(
                night.name, detail % {"season": night.expected_season}, Link(_("Choose the season"), url)
            )


def waiting(user: User) -> Iterator[Waiting]:
    if has_role(user, Role.ORGANISER):
        yield from islice(_undecided_nights(), MAX_LOOKED_AT)
    if not has_role(user, Role.TREASURER):
        return
    closed = Season.objects.filter(closed_at__isnull=False, pool__isnull=False).order_by("-closed_at")
    for season in closed[:MAX_LOOKED_AT]:
        if season_prizes(season).is_due:
            link = Link(_("Season prizes"), reverse("seasons:prizes", args=[season.pk]))
            yield Waiting(season.name, str(_("The season is closed, and its prizes wait to be paid.")), link)


TOPIC = Topic(
    _("Seasons"), models=("seasons.season", "seasons.night", "seasons.openingpoints"), waiting=waiting
)
