from django import template
from django.utils.translation import gettext

from games.text import Names, Text
from tournaments.tables.rendering.felt import render_cards

register = template.Library()
register.filter("cards", render_cards)


@register.filter
def words(text: Text, names: Names | None = None) -> str:
    """An engine's sentence in the reader's language, with names by seat if they are given."""
    return text.render(gettext, names)


@register.filter
def name_in(seat: int, names: Names) -> str:
    return names.get(seat, "")
