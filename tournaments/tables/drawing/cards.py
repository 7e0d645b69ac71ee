"""Playing cards, for cards.css."""

from collections.abc import Iterable
from functools import cache

from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.cards import JOKER, RANK_SIGNS, written
from games.text import say


def draw_cards(cards: Iterable[str | None], language: str = "") -> SafeString:
    """A fan of cards; None lies face down."""
    language = language or get_language() or "en"
    return mark_safe(f'<span class="fan">{"".join(_card(card, language) for card in cards)}</span>')


@cache
def _card(card: str | None, language: str) -> str:
    if card is None:
        return format_html(
            '<span class="playing-card back" role="img" aria-label="{}"></span>', _("Face down")
        )
    name = say("%(card)s", card=written([card])).render(_)
    corner = "★" if card == JOKER else say("%(rank)s", rank=RANK_SIGNS[card[0]]).render(_)
    return format_html(
        '<span class="playing-card" data-card="{}" role="img" aria-label="{}"><b>{}</b></span>',
        card,
        name,
        corner,
    )
