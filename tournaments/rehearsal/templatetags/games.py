from typing import Any

from django import template

from tournaments.events.models.tournament import game_choices

register = template.Library()


@register.simple_tag
def all_games() -> list[tuple[str, Any]]:
    """Each game's name and label."""
    return game_choices()
