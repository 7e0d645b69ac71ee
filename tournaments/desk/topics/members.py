from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from league.players.models import JoinRequest, User
from league.players.roles import Role, has_role
from tournaments.desk.topic import Link, Topic, Waiting

NAMES_SHOWN = 5


def links(user: User) -> Iterator[Link]:
    if has_role(user, Role.ORGANISER):
        yield Link(_("Requests to join"), reverse("membership:requests"))


def waiting(user: User) -> Iterator[Waiting]:
    for link in links(user):
        if names := list(JoinRequest.objects.values_list("name", flat=True)):
            shown = ", ".join(names[:NAMES_SHOWN]) + ("…" if len(names) > NAMES_SHOWN else "")
            yield Waiting(f"{link.label}: {len(names)}", shown, Link(_("Answer"), link.url))


TOPIC = Topic(_("People"), models=("players.player", "players"), links=links, waiting=waiting)
