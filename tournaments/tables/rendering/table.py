"""A live table's HTML: the parts that all viewers share, and each player's own seat and buttons."""

from html import escape

from django.utils.safestring import mark_safe
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from games.view import HandView, SeatView
from league.live.feeds import Viewer
from tournaments.tables.presence import notices_at
from tournaments.tables.rendering.dock import Dock, milliseconds
from tournaments.tables.rendering.felt import Felt, render_cached
from tournaments.tables.visibility import ShownHand, TableSnapshot

MAX_STORY_LINES = 12


class TableRenderer:
    """Renders a snapshot in the active language. Between hands it shows the last hand as it ended."""

    def __init__(self, snapshot: TableSnapshot) -> None:
        self.snapshot, self.table = snapshot, snapshot.table
        self.shown = snapshot.hand or snapshot.last_hand
        self.seats_by_player = {seat.participant.player_id: seat for seat in snapshot.seats.values()}
        view = self.shown.seen_by(None).view if self.shown else self._empty_view()
        self._render_shared_parts(view)

        # A chair shows whoever sits in it now. An empty one still shows the player who was dealt in.
        self.names = self._names(self.shown)
        self.names.update(
            {at: snapshot.names[seat.participant.player_id] for at, seat in snapshot.seats.items()}
        )
        self.seats = tuple(map(self._current_seat, view.seats))
        away = [at for at, seat in snapshot.seats.items() if seat.participant.away and not self.table.closed]
        self.felt = Felt(view._replace(seats=self.seats), self.names, away)

    def render_for(self, viewer: Viewer) -> str:
        table, player_id = self.table, viewer.player_id
        seat = self.seats_by_player.get(player_id or 0)
        own = self.seats[seat.position] if seat else None
        holds = seat is not None and seat.participant.holder == viewer.device
        player_view = None
        if self.shown and player_id in self.shown.players:
            player_view = self.shown.seen_by(player_id, own_cards=holds)
        if player_view and player_view.seat is not None and self._has_same_player(player_view.seat):
            own = self._current_seat(player_view.view.seats[player_view.seat])
        if seat is None or table.closed or table.real_cards:
            dock = self.dock.render((), away=False)
        elif holds:
            offers = player_view.view.offers if player_view and table.paused_at is None else ()
            dock = self.dock.render(
                offers, away=seat.participant.away, timed_out=seat.participant.timeouts > 0
            )
        else:
            taken = seat.participant.former_holder == viewer.device
            dock = self.dock.render_for_other_device(held=bool(seat.participant.holder), taken=taken)
        return (
            f'<div class="game" data-turn="{table.turn_version}" data-hand="{table.hands_dealt}">'
            f'<div class="game-main">{self.strip}{self.felt.render_for(own)}{dock}</div>{self.aside}</div>'
        )

    def _render_shared_parts(self, view: HandView) -> None:
        """Render the dock, the strip above the felt, and the list of moves beside it."""
        table, shown, last, language = self.table, self.shown, self.snapshot.last_hand, get_language() or "en"
        names, last_names = self._names(shown), self._names(last)
        story = [line.render(_, names) for line in view.story[-MAX_STORY_LINES:]]
        ending = (view if last is shown else last.seen_by(None).view).result if last else ()
        result = mark_safe(" ".join(f"<span>{escape(line.render(_, last_names))}</span>" for line in ending))
        to_act = "" if view.to_act is None else names[view.to_act]
        self.dock = Dock(table, language, to_act=to_act, latest=story[-1] if story else "", result=result)
        self.strip = render_cached(
            "strip",
            language,
            number=table.hands_dealt,
            total=None if table.ending else table.hands_planned,
            last=table.on_last_hand,
            round_ends="" if table.paused_at or table.closed else milliseconds(table.ends_at),
            reason=_(GAMES[table.game].dealer_reasons[shown.dealer_reason]) if shown else "",
        )
        for notice in notices_at(table, self.snapshot.names):
            self.strip = f'{self.strip}<p class="game-notice">{escape(notice)}</p>'
        self.aside = ""
        if story:
            last_id = last.id if last else None
            head = render_cached(
                "aside_head", language, result=result if to_act else "", last_id=last_id, table_id=table.pk
            )
            lines = "".join(f"<li>{escape(line)}</li>" for line in reversed(story))
            self.aside = f'<div class="game-aside">{head}<ol class="game-story">{lines}</ol></div>'

    def _names(self, hand: ShownHand | None) -> dict[int, str]:
        players = hand.players if hand else ()
        return {at: self.snapshot.names[player] for at, player in enumerate(players) if player is not None}

    def _has_same_player(self, position: int) -> bool:
        """Nobody else has taken this chair since the shown hand was dealt."""
        seat = self.snapshot.seats.get(position)
        return seat is None or (
            self.shown is not None and self.shown.players[position] == seat.participant.player_id
        )

    def _current_seat(self, seen: SeatView) -> SeatView:
        seat = self.snapshot.seats.get(seen.seat)
        if seat is None:
            return seen
        if not self._has_same_player(seen.seat):
            return SeatView(seen.seat, seat.account.balance, dealt_in=False)
        # Between hands a ruling may have changed the stack.
        return seen if self.snapshot.hand else seen._replace(stack=seat.account.balance)

    def _empty_view(self) -> HandView:
        seats = tuple(SeatView(at, 0, dealt_in=False) for at in range(self.table.chairs))
        return HandView(self.table.game, None, -1, None, seats, 0, (), (), (), None)
