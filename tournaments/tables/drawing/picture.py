"""A live table: what all its viewers share, and the small part that is each player's own."""

from datetime import datetime

from django.template.loader import render_to_string
from django.utils.html import format_html_join
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from games.view import SeatView, View
from tournaments.tables.drawing.amounts import picker_for
from tournaments.tables.drawing.felt import Felt
from tournaments.tables.seeing import Scene, ShownHand, Sight

LINES_OF_STORY = 12


class Picture:
    """A scene in the active language. Between hands it shows the last hand as it ended."""

    def __init__(self, scene: Scene) -> None:
        self.scene, self.table = scene, scene.table
        self.shown = scene.hand or scene.last_hand
        self.sitters = {seat.sitter.player_id: seat for seat in scene.seats.values()}
        view = self.shown.seen_by(None).view if self.shown else self._bare_view()
        self.context = self._describe(view)

        # Whoever sits in a chair now is drawn in it; an empty one keeps the player who was dealt in.
        self.names = self._names(self.shown)
        self.names.update({at: scene.names[seat.sitter.player_id] for at, seat in scene.seats.items()})
        self.seats = tuple(map(self._as_it_is_now, view.seats))
        away = [at for at, seat in scene.seats.items() if seat.sitter.away and not self.table.closed]
        self.felt = Felt(view._replace(seats=self.seats), self.names, away)
        self.strip = render_to_string("tables/strip.html", self.context)
        self.aside = render_to_string("tables/aside.html", self.context)
        self._waiting_docks: dict[bool, str] = {}

    def seen_by(self, player_id: int | None) -> str:
        table, sitting = self.table, self.sitters.get(player_id or 0)
        own = self.seats[sitting.position] if sitting else None
        sight = self.shown.seen_by(player_id) if self.shown and player_id in self.shown.players else None
        if sight and sight.seat is not None and self._still_theirs(sight.seat):
            own = self._as_it_is_now(sight.view.seats[sight.seat])
        away = sitting is not None and sitting.sitter.away and not table.closed
        if sight and sight.legal and table.paused_at is None:
            dock = self._turn_dock(sight, away)
        else:
            dock = self._waiting_dock(away)
        return (
            f'<div class="game" data-turn="{table.turn_version}" data-hand="{table.hands_dealt}">'
            f'<div class="game-main">{self.strip}{self.felt.seen_from(own)}{dock}</div>{self.aside}</div>'
        )

    def _turn_dock(self, sight: Sight, away: bool) -> str:
        offers = sight.view.offers
        own = {"offers": offers, "picker": picker_for(offers), "away": away}
        return render_to_string("tables/dock.html", self.context | own)

    def _waiting_dock(self, away: bool) -> str:
        if away not in self._waiting_docks:
            self._waiting_docks[away] = render_to_string("tables/dock.html", self.context | {"away": away})
        return self._waiting_docks[away]

    def _describe(self, view: View) -> dict[str, object]:
        scene, table, shown = self.scene, self.table, self.shown
        names = self._names(shown)
        story = [line.render(_, names) for line in view.story[-LINES_OF_STORY:]]
        last = scene.last_hand
        result = (view if last is shown else last.seen_by(None).view).result if last else ()
        game, last_names = GAMES[table.game], self._names(last)
        return {
            "table": table,
            "reason": _(game.dealer_reasons[shown.dealer_reason]) if shown else "",
            "to_act": "" if view.to_act is None else names[view.to_act],
            "latest": story[-1] if story else "",
            "story": format_html_join("", "<li>{}</li>", ([line] for line in reversed(story))),
            "last_id": last.id if last else None,
            "last_number": last.number if last else None,
            "result": format_html_join(
                " ", "<span>{}</span>", ([line.render(_, last_names)] for line in result)
            ),
            "turn_ends": _milliseconds(table.turn_ends_at),
            "deadline": _milliseconds(table.deadline),
            "round_ends": _milliseconds(table.ends_at),
        }

    def _names(self, hand: ShownHand | None) -> dict[int, str]:
        players = hand.players if hand else ()
        return {at: self.scene.names[player] for at, player in enumerate(players) if player is not None}

    def _still_theirs(self, position: int) -> bool:
        """Nobody else has taken this chair since the shown hand was dealt."""
        seat = self.scene.seats.get(position)
        return seat is None or (
            self.shown is not None and self.shown.players[position] == seat.sitter.player_id
        )

    def _as_it_is_now(self, seen: SeatView) -> SeatView:
        seat = self.scene.seats.get(seen.seat)
        if seat is None:
            return seen
        if not self._still_theirs(seen.seat):
            return SeatView(seen.seat, seat.account.balance, dealt_in=False)
        # Between hands a ruling may have changed the stack.
        return seen if self.scene.hand else seen._replace(stack=seat.account.balance)

    def _bare_view(self) -> View:
        seats = tuple(SeatView(at, 0, dealt_in=False) for at in range(self.table.chairs))
        return View(self.table.game, None, -1, None, seats, 0, (), (), (), None)


def _milliseconds(moment: datetime | None) -> str:
    return str(round(moment.timestamp() * 1000)) if moment else ""
