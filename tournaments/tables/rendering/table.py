"""A live table: what all its viewers share, and the small part that is each player's own."""

from html import escape

from django.utils.safestring import mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from games.view import HandView, SeatView
from league.live.feeds import Viewer
from tournaments.tables.presence import notices_at
from tournaments.tables.rendering.dock import Dock, milliseconds
from tournaments.tables.rendering.felt import Felt
from tournaments.tables.rendering.parts import part
from tournaments.tables.visibility import ShownHand, TableSnapshot

LINES_OF_STORY = 12


class TableRenderer:
    """A scene in the active language. Between hands it shows the last hand as it ended."""

    def __init__(self, scene: TableSnapshot) -> None:
        self.scene, self.table = scene, scene.table
        self.shown = scene.hand or scene.last_hand
        self.participants = {seat.participant.player_id: seat for seat in scene.seats.values()}
        view = self.shown.seen_by(None).view if self.shown else self._bare_view()
        self._describe(view)

        # Whoever sits in a chair now is drawn in it; an empty one keeps the player who was dealt in.
        self.names = self._names(self.shown)
        self.names.update({at: scene.names[seat.participant.player_id] for at, seat in scene.seats.items()})
        self.seats = tuple(map(self._as_it_is_now, view.seats))
        away = [at for at, seat in scene.seats.items() if seat.participant.away and not self.table.closed]
        self.felt = Felt(view._replace(seats=self.seats), self.names, away)

    def seen_by(self, viewer: Viewer) -> str:
        table, player_id = self.table, viewer.player_id
        round_entry = self.participants.get(player_id or 0)
        own = self.seats[round_entry.position] if round_entry else None
        holds = round_entry is not None and round_entry.participant.holder == viewer.device
        sight = None
        if self.shown and player_id in self.shown.players:
            sight = self.shown.seen_by(player_id, own_cards=holds)
        if sight and sight.seat is not None and self._still_theirs(sight.seat):
            own = self._as_it_is_now(sight.view.seats[sight.seat])
        if round_entry is None or table.closed or table.real_cards:
            dock = self.dock.draw((), away=False)
        elif holds:
            offers = sight.view.offers if sight and table.paused_at is None else ()
            dock = self.dock.draw(
                offers, away=round_entry.participant.away, timed_out=round_entry.participant.timeouts > 0
            )
        else:
            taken = round_entry.participant.former_holder == viewer.device
            dock = self.dock.draw_without_seat(held=bool(round_entry.participant.holder), taken=taken)
        return (
            f'<div class="game" data-turn="{table.turn_version}" data-hand="{table.hands_dealt}">'
            f'<div class="game-main">{self.strip}{self.felt.seen_from(own)}{dock}</div>{self.aside}</div>'
        )

    def _describe(self, view: HandView) -> None:
        """Draw what is round the felt."""
        table, shown, last, language = self.table, self.shown, self.scene.last_hand, get_language() or "en"
        names, last_names = self._names(shown), self._names(last)
        story = [line.render(_, names) for line in view.story[-LINES_OF_STORY:]]
        ending = (view if last is shown else last.seen_by(None).view).result if last else ()
        result = mark_safe(" ".join(f"<span>{escape(line.render(_, last_names))}</span>" for line in ending))
        to_act = "" if view.to_act is None else names[view.to_act]
        self.dock = Dock(table, language, to_act=to_act, latest=story[-1] if story else "", result=result)
        self.strip = part(
            "strip",
            language,
            number=table.hands_dealt,
            total=None if table.ending else table.hands_planned,
            last=table.on_last_hand,
            round_ends="" if table.paused_at or table.closed else milliseconds(table.ends_at),
            reason=_(GAMES[table.game].dealer_reasons[shown.dealer_reason]) if shown else "",
        )
        for notice in notices_at(table, self.scene.names):
            self.strip = f'{self.strip}<p class="game-notice">{escape(notice)}</p>'
        self.aside = ""
        if story:
            last_id = last.id if last else None
            head = part(
                "aside_head", language, result=result if to_act else "", last_id=last_id, table_id=table.pk
            )
            lines = "".join(f"<li>{escape(line)}</li>" for line in reversed(story))
            self.aside = f'<div class="game-aside">{head}<ol class="game-story">{lines}</ol></div>'

    def _names(self, hand: ShownHand | None) -> dict[int, str]:
        players = hand.players if hand else ()
        return {at: self.scene.names[player] for at, player in enumerate(players) if player is not None}

    def _still_theirs(self, position: int) -> bool:
        """Nobody else has taken this chair since the shown hand was dealt."""
        seat = self.scene.seats.get(position)
        return seat is None or (
            self.shown is not None and self.shown.players[position] == seat.participant.player_id
        )

    def _as_it_is_now(self, seen: SeatView) -> SeatView:
        seat = self.scene.seats.get(seen.seat)
        if seat is None:
            return seen
        if not self._still_theirs(seen.seat):
            return SeatView(seen.seat, seat.account.balance, dealt_in=False)
        # Between hands a ruling may have changed the stack.
        return seen if self.scene.hand else seen._replace(stack=seat.account.balance)

    def _bare_view(self) -> HandView:
        seats = tuple(SeatView(at, 0, dealt_in=False) for at in range(self.table.chairs))
        return HandView(self.table.game, None, -1, None, seats, 0, (), (), (), None)
