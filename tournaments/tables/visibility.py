"""Hiding cards: what each viewer may see. Pages, streams and the API show only what this module gives."""

import json
from collections.abc import Collection, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from games import protocols
from games.catalogue import GAMES
from games.record import read_record, replay_steps
from games.text import Text
from games.view import HandView, OwnView
from league.players.models import Player
from league.prepared import prepared
from league.refusals import Refused
from tournaments.tables.commitments import announced, shuffle_of
from tournaments.tables.locking import Seats, seats_at
from tournaments.tables.models import Hand, Table
from tournaments.tables.turns import replayed


class PlayerView(NamedTuple):
    seat: int | None
    """The viewer's seat in this hand; None for a spectator, as for anyone who sat down after the deal."""
    view: Any
    default: protocols.SeatMove | None
    """What a timeout would do. None unless it is this viewer's turn."""


def visible_to(
    state: protocols.HandState, players: Sequence[int | None], player_id: int | None, *, own_cards: bool
) -> PlayerView:
    """`players` is who was dealt in, by seat: a chair's later occupant never sees its earlier cards.

    Without `own_cards`, as on a device that does not hold the seat, a player is shown what a spectator is,
    and their legal moves, which depend on no hidden card.
    """
    seat = _seat_of(players, player_id)
    view = state.view(seat)
    if seat is not None and not own_cards:
        view = state.view(None)._replace(viewer=seat, offers=view.offers)
    return PlayerView(seat, view, state.default_move() if seat is not None and seat == state.to_act else None)


def _seat_of(players: Sequence[int | None], player_id: int | None) -> int | None:
    return players.index(player_id) if player_id is not None and player_id in players else None


@lru_cache(maxsize=1024)
def _stored_view(record: str) -> HandView:
    """A table's last hand is shown again after every move of the next."""
    return replayed(record).view(None)


class ShownHand:
    """A replayed hand that keeps its cards private. `seen_by` returns what one viewer may see."""

    def __init__(self, hand: Hand, record: object = None) -> None:
        self.id, self.number, self.dealer_reason = hand.pk, hand.number, hand.dealer_reason
        self.players: list[int | None] = hand.players
        self._stored = None if record else json.dumps(hand.record)
        self._state = replayed(self._stored or json.dumps(record))
        self.decks_used = self._state.decks_used

    def seen_by(self, player_id: int | None, *, own_cards: bool = False) -> PlayerView:
        return visible_to(self._state, self.players, player_id, own_cards=own_cards)

    def spectator_view(self) -> HandView:
        return _stored_view(self._stored) if self._stored else self._state.view(None)

    def own_view(self, player_id: int, *, own_cards: bool) -> OwnView | None:
        """What `seen_by` shows this viewer and not a spectator. It costs far less than the whole."""
        seat = _seat_of(self.players, player_id)
        return self._state.own_view(seat) if own_cards and seat is not None else None


class TableSnapshot(NamedTuple):
    """A table at one version, read once for all its viewers."""

    table: Table
    seats: Seats
    hand: ShownHand | None
    """The hand in play."""
    last_hand: ShownHand | None
    names: dict[int, str]
    """By player id, for all who sit here or were in either hand."""
    commitments: dict[str, Any]
    """What is public of the table's shuffles."""


@prepared
def _tables_with_hands(*table_ids: int) -> QuerySet[Table]:
    tables = Table.objects.select_related("hand", "last_hand").filter(pk__in=table_ids)
    return tables.defer("hand__record", "hand__shuffle", "last_hand__shuffle")


def read_snapshots(table_ids: Collection[int]) -> list[TableSnapshot]:
    """Of the tables that exist. Takes no lock: any change to the seats also makes a later version."""
    tables = _tables_with_hands(*table_ids)
    seats = seats_at(table_ids)
    return [_snapshot(table, seats[table.pk]) for table in tables]


def read_snapshot(table_id: int) -> TableSnapshot:
    for snapshot in read_snapshots([table_id]):
        return snapshot
    raise Table.DoesNotExist


def _snapshot(table: Table, seats: Seats) -> TableSnapshot:
    hand = ShownHand(table.hand, table.record) if table.hand else None
    last_hand = ShownHand(table.last_hand) if table.last_hand else None
    names = {seat.participant.player_id: seat.participant.player.label for seat in seats.values()}
    dealt_in = {pk for shown in (hand, last_hand) if shown for pk in shown.players if pk is not None}
    if gone := dealt_in - names.keys():
        names.update(Player.objects.filter(pk__in=gone).values_list("pk", "label"))
    # The snapshot goes to templates, so remove everything that holds a deck.
    hand_ids = table.hand_id, table.last_hand_id
    table.record = table.hand = table.last_hand = None
    table.hand_id, table.last_hand_id = hand_ids
    commitments, table.shuffle = announced(table), {}
    return TableSnapshot(table, seats, hand, last_hand, names, commitments)


def past_views(hand: Hand, player_id: int | None, *, own_cards: bool = False) -> list[HandView]:
    """A finished hand at the deal and after each move, just as this viewer saw it at the time."""
    return [
        visible_to(state, hand.players, player_id, own_cards=own_cards).view for state in _past_states(hand)
    ]


def proof_of(hand: Hand, player_id: int | None, *, own_cards: bool = False) -> dict[str, Any] | None:
    """The proof of a finished hand's deal, if it has one. It opens only the cards that this viewer saw."""
    state, kept = _past_states(hand)[-1], hand.shuffle
    if kept is None:
        return None
    game = GAMES[hand.record["game"]]
    seat = visible_to(state, hand.players, player_id, own_cards=own_cards).seat if own_cards else None
    shuffle = shuffle_of(kept, game, game.parse_rules(hand.record["rules"]), hand.table_id, hand.number)
    return shuffle.proof(kept["commitment"], kept["values"], hand.record["dealer"], game.seen(state, seat))


class OpenedHand(NamedTuple):
    views: list[HandView]
    """At each step every seat is as its own player saw it; at the last, all cards are open."""
    untold: list[Text]
    """What no player was told, such as the cards of a deal that a svara replaced."""
    record: dict[str, Any]
    """With the decks."""


def open_hand(hand: Hand) -> OpenedHand:
    """Show every card. Only for `disputes.permissions`, which checks the role and records the look."""
    *earlier, last = _past_states(hand)
    views = []
    for state in earlier:
        view = state.view(None)
        own = (state.view(seat.seat).seats[seat.seat] if seat.dealt_in else seat for seat in view.seats)
        views.append(view._replace(seats=tuple(own)))
    told, opened = last.view(None), last.referee_view()
    untold = [line for line in opened.story if line not in told.story]
    return OpenedHand([*views, opened._replace(story=told.story, cues=told.cues)], untold, hand.record)


def _past_states(hand: Hand) -> list[protocols.HandState]:
    if hand.ended_at is None:
        raise Refused(_("This hand has not been played to its end."), "hand_not_over")
    return list(replay_steps(read_record(hand.record)))
