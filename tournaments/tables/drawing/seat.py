"""One seat at the felt."""

import re
from html import escape

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.view import SeatView
from tournaments.tables.drawing.cards import draw_cards
from tournaments.tables.drawing.parts import part

NAMESAKE = re.compile(r"(.+) (\([^()]+\)|#\d+)")


def draw_seat(seat: SeatView, name: str, language: str, *, states: str, role: str, away: bool) -> str:
    """`states` are its classes, such as `is-own`."""
    name, worth, tags = escape(name), "", ""
    if seat.worth:
        words = seat.worth.render(_)
        worth = f'<span class="seat-worth{" is-named" if len(words) > 2 else ""}">{escape(words)}</span>'
    if role:
        tags += f'<span class="seat-role">{escape(role)}</span>'
    if seat.bet:
        tags += part("seat_bet", language, bet=seat.bet)
    if away:
        word = pgettext("seat", "away")
        tags += f'<span class="seat-away">{escape(word)}</span>'
    elif seat.status:
        tags += f"<span>{escape(seat.status.render(_))}</span>"
    chips = part("seat_chips", language, stack=seat.stack, net=seat.net)
    return (
        f'<div class="seat{states}" data-seat="{seat.seat}" role="group" aria-label="{name}">'
        f'<div class="seat-cards">{draw_cards(seat.cards, language)}{worth}</div>'
        f'<div class="seat-plate">{_name_plate(name)}{chips}</div>'
        f'<div class="seat-tags">{tags}</div></div>'
    )


def _name_plate(name: str) -> str:
    """What tells namesakes apart comes last, so on a narrow plate it is the rest that is cut short."""
    if parts := NAMESAKE.fullmatch(name):
        return f'<span class="seat-name is-namesake"><span>{parts[1]}</span> <span>{parts[2]}</span></span>'
    return f'<span class="seat-name">{name}</span>'
