from django import template

from league.players.models import Team

register = template.Library()


@register.simple_tag
def club_has_teams() -> bool:
    return Team.objects.exists()
