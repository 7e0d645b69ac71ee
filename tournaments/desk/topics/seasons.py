"""Seasons, and the prizes of a closed one that wait for the treasurer."""

from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from league.players.models import User
from league.players.roles import Role, has_role
from league.seasons.models import Season
from tournaments.desk.topic import Link, Topic, Waiting
from tournaments.payouts.season_prizes import season_prizes

MOST_LOOKED_AT = 3


def waiting(user: User) -> Iterator[Waiting]:
    if not has_role(user, Role.TREASURER):
        return
    closed = Season.objects.filter(closed_at__isnull=False, pool__isnull=False).order_by("-closed_at")
    for season in closed[:MOST_LOOKED_AT]:
        if season_prizes(season).is_due:
            link = Link(_("Season prizes"), reverse("seasons:prizes", args=[season.pk]))
            yield Waiting(season.name, str(_("The season is closed, and its prizes wait to be paid.")), link)


TOPIC = Topic(
    _("Seasons"), models=("seasons.season", "seasons.night", "seasons.openingpoints"), waiting=waiting
)
