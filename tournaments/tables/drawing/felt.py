"""The felt with its seats, from an engine's view and the players' names."""

from collections.abc import Collection

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from games.text import Names
from games.view import SeatView, View
from tournaments.tables.drawing.seat import draw_seat


def draw_felt(view: View, names: Names) -> SafeString:
    """One view, with its viewer at the bottom. The page includes `tables/styles.html`."""
    return Felt(view, names).seen_from(None if view.viewer is None else view.seats[view.viewer])


class Felt:
    """Drawn once, in the active language, and then turned towards each viewer.

    The seats are those in `names`. The middle is the game's own template, `tables/GAME.html`.
    """

    def __init__(self, view: View, names: Names, away: Collection[int] = ()) -> None:
        self.view, self.names, self.away = view, names, away
        self.language = get_language() or "en"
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
        view = self.view
        states = (
            " is-own" * own
            + " is-to-act" * (seat.seat == view.to_act)
            + " is-out" * (seat.out or (bool(view.story) and not seat.dealt_in))
            + " is-winner" * ((seat.net or 0) > 0)
        )
        role, away = self.role if seat.seat == view.dealer else "", seat.seat in self.away
        return draw_seat(seat, self.names[seat.seat], self.language, states=states, role=role, away=away)
