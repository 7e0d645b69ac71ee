"""The felt with its seats, from an engine's view and the players' names."""

from collections.abc import Collection
from functools import lru_cache
from typing import NamedTuple

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from games.text import Names, Text
from games.view import SeatView, View
from tournaments.tables.drawing.cards import draw_cards


def draw_felt(view: View, names: Names) -> SafeString:
    """One view, with its viewer at the bottom. The page includes `tables/styles.html`."""
    return Felt(view, names).seen_from(None if view.viewer is None else view.seats[view.viewer])


class Felt:
    """Drawn once, in the active language, and then turned towards each viewer.

    The seats are those in `names`. The middle is the game's own template, `tables/GAME.html`.
    """

    def __init__(self, view: View, names: Names, away: Collection[int] = ()) -> None:
        self.view, self.names, self.away = view, names, away
        self.role = _(GAMES[view.game].dealer_label)
        self.seats = {seat.seat: self._seat(seat, own=False) for seat in view.seats if seat.seat in names}
        context = {"view": view, "details": view.details, "names": names}
        self.middle = render_to_string(f"tables/{view.game}.html", context) if view.story else ""

    def seen_from(self, own: SeatView | None) -> SafeString:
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
        face = Face(
            number=seat.seat,
            name=self.names[seat.seat],
            stack=seat.stack,
            cards=seat.cards,
            worth=_words(seat.worth),
            bet=seat.bet,
            status=_words(seat.status),
            net=seat.net,
            role=self.role if seat.seat == self.view.dealer else "",
            out=seat.out or (bool(self.view.story) and not seat.dealt_in),
            to_act=seat.seat == self.view.to_act,
            away=seat.seat in self.away,
            own=own,
        )
        return _draw_face(face, get_language())


class Face(NamedTuple):
    """All that one seat shows."""

    number: int
    name: str
    stack: int
    cards: tuple[str | None, ...]
    worth: str
    bet: int
    status: str
    net: int | None
    role: str
    out: bool
    to_act: bool
    away: bool
    own: bool


# A move changes two seats or so; the rest are found here as they were.
@lru_cache(maxsize=4096)
def _draw_face(face: Face, language: str) -> str:
    return render_to_string("tables/seat.html", {"seat": face, "cards": draw_cards(face.cards)})


def _words(text: Text | None) -> str:
    return text.render(_) if text else ""
