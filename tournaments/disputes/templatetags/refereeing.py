from django import template

from league.players.models import User
from league.players.roles import Role, has_role
from tournaments.events.models import Tournament

register = template.Library()


@register.inclusion_tag("disputes/control_room_links.html")
def refereeing_links(user: User, tournament: Tournament) -> dict[str, object]:
    roles = {"referee": has_role(user, Role.REFEREE), "organiser": has_role(user, Role.ORGANISER)}
    return {"tournament": tournament, **roles}
