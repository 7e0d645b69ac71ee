"""What the API registers with the club's code: see league/hooks.py."""

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from league import hooks
from league.desk.sections import Section, add_sections
from league.hooks import Link
from league.players.models import Player, User
from tournaments.api.models import Token


@hooks.rename_api_tokens.register
def rename_api_tokens(player: Player, name: str) -> None:
    Token.objects.filter(user__player=player).update(name=name[:60])


def api_links(user: User) -> list[Link]:
    return [Link(_("API tokens"), reverse("staff_tokens")), Link(_("API reference"), reverse("api:docs"))]


add_sections(Section(100, _("The club"), links=api_links))
