from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from league.players.models import User
from tournaments.desk.topic import Link, Topic


def links(user: User) -> list[Link]:
    return [Link(_("API tokens"), reverse("staff_tokens")), Link(_("API reference"), reverse("api:docs"))]


TOPIC = Topic(_("The club"), links=links)
