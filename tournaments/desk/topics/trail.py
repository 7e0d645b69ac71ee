from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from league.players.models import User
from league.players.roles import Role, has_role
from tournaments.desk.topic import Link, Topic


def links(user: User) -> Iterator[Link]:
    if has_role(user, *Role):
        yield Link(_("Audit trail"), reverse("trail:list"))


TOPIC = Topic(_("The club"), links=links)
