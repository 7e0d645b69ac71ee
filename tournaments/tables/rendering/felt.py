"""The felt with its seats and cards, from an engine's view and the players' names."""

import re
from collections.abc import Collection, Hashable, Iterable
from functools import cache, lru_cache
from html import escape

from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, pgettext
from django.utils.translation import gettext as _

from games.cards import JOKER, RANK_SIGNS, cards_as_text
from games.catalogue import GAMES
from games.text import Names, say
from games.view import HandView, SeatView

NAMESAKE = re.compile(r"(.+) (\([^()]+\)|#\d+)")


@lru_cache(maxsize=4096)
def render_cached(name: str, language: str, **values: Hashable) -> str:
    """Render `tables/NAME.html`, which may depend only on these values and the active language.

    A table is rendered at every move, and Django's templates cost more than the move itself. So what
    changes with each move is joined in Python, from small templates that are cached here.
    """
    return render_to_string(f"tables/{name}.html", values)


def render_cards(cards: Iterable[str | None], language: str = "") -> SafeString:
    """A fan of cards; None lies face down."""
    language = language or get_language() or "en"
    return mark_safe(f'<span class="fan">{"".join(_card(card, language) for card in cards)}</span>')


@cache
def _card(card: str | None, language: str) -> str:
    if card is None:
        return format_html(
            '<span class="playing-card back" role="img" aria-label="{}"></span>', _("Face down")
        )
    name = say("%(card)s", card=cards_as_text([card])).render(_)
    corner = "★" if card == JOKER else say("%(rank)s", rank=RANK_SIGNS[card[0]]).render(_)
    return format_html(
        '<span class="playing-card" data-card="{}" role="img" aria-label="{}"><b>{}</b></span>',
        card,
        name,
        corner,
    )


def render_seat(seat: SeatView, name: str, language: str, *, classes: str, role: str, away: bool) -> str:
    """`classes` are extra CSS classes, each after a space, such as " is-own"."""
    name, worth, tags = escape(name), "", ""
    if seat.worth:
        words = seat.worth.render(_)
        worth = f'<span class="seat-worth{" is-named" if len(words) > 2 else ""}">{escape(words)}</span>'
    if role:
        tags += f'<span class="seat-role">{escape(role)}</span>'
    if seat.bet:
        tags += render_cached("seat_bet", language, bet=seat.bet)
    if away:
        word = pgettext("seat", "away")
        tags += f'<span class="seat-away">{escape(word)}</span>'
    elif seat.status:
        tags += f"<span>{escape(seat.status.render(_))}</span>"
    chips = render_cached("seat_chips", language, stack=seat.stack, net=seat.net)
    return (
        f'<div class="seat{classes}" data-seat="{seat.seat}" role="group" aria-label="{name}">'
        f'<div class="seat-cards">{render_cards(seat.cards, language)}{worth}</div>'
        f'<div class="seat-plate">{_name_plate(name)}{chips}</div>'
        f'<div class="seat-tags">{tags}</div></div>'
    )


def _name_plate(name: str) -> str:
    """A namesake's suffix gets its own element, so that a narrow plate cuts the name and not the suffix."""
    if parts := NAMESAKE.fullmatch(name):
        return f'<span class="seat-name is-namesake"><span>{parts[1]}</span> <span>{parts[2]}</span></span>'
    return f'<span class="seat-name">{name}</span>'


def render_felt(view: HandView, names: Names) -> SafeString:
    """One view, with its viewer at the bottom. The page includes `tables/styles.html`."""
    return Felt(view, names).render_for(None if view.viewer is None else view.seats[view.viewer])


class Felt:
    """Renders the seats once, in the active language. `render_for` puts one viewer's seat at the bottom.

    The seats are those in `names`. The middle is the game's own template, `tables/GAME.html`.
    """

    def __init__(self, view: HandView, names: Names, away: Collection[int] = ()) -> None:
        self.view, self.names, self.away = view, names, away
        self.language = get_language() or "en"
        self.role = _(GAMES[view.game].dealer_label)
        self.seats = {seat.seat: self._seat(seat, own=False) for seat in view.seats if seat.seat in names}
        context = {"view": view, "details": view.details, "names": names}
        self.middle = render_to_string(f"tables/{view.game}.html", context) if view.story else ""

    def render_for(self, own: SeatView | None) -> SafeString:
        """`own` is the viewer's seat as they alone see it."""
        seats = list(self.seats.values())
        if own is not None and own.seat in self.seats:
            place = list(self.seats).index(own.seat)
            seats = [self._seat(own, own=True), *seats[place + 1 :], *seats[:place]]
        return mark_safe(
            f'<div class="felt-frame"><div class="felt" data-seats="{len(seats)}">'
            f'{"".join(seats)}<div class="felt-middle">{self.middle}</div></div></div>'
        )

    def _seat(self, seat: SeatView, *, own: bool) -> str:
        view = self.view
        classes = (
            " is-own" * own
            + " is-to-act" * (seat.seat == view.to_act)
            + " is-out" * (seat.out or (bool(view.story) and not seat.dealt_in))
            + " is-winner" * ((seat.net or 0) > 0)
        )
        role, away = self.role if seat.seat == view.dealer else "", seat.seat in self.away
        return render_seat(seat, self.names[seat.seat], self.language, classes=classes, role=role, away=away)
