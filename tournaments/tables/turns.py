"""Applying moves to a hand, and starting the next turn or ending the hand. The table must be locked."""

import json
from datetime import datetime, timedelta
from functools import lru_cache

from games import protocols
from games.catalogue import GAMES
from games.record import read_record, replay
from league.ledger.models import Reason
from league.ledger.posting import Leg, post
from league.prepared import insert_rows, update_row
from tournaments.tables.commitments import commit_to_next_hand
from tournaments.tables.locking import CHANGING_FIELDS, TURN_FIELDS, Seats, store
from tournaments.tables.models import Hand, Move, Table

BOT_DELAY_SHARE = 0.35
"""A bot waits this share of the table's `gap_seconds` before it moves."""


def hand_in_play(table: Table) -> protocols.HandState:
    return replayed(json.dumps(table.record))


@lru_cache(maxsize=2048)
def replayed(record: str) -> protocols.HandState:
    """From JSON. A hand is read for its frames and again for its next move, and the last hand beside it."""
    return replay(read_record(json.loads(record)))


class Turns:
    """The moves of one transaction. Call `play` for each, and then `finish`."""

    def __init__(self, table: Table, seats: Seats, state: protocols.HandState, now: datetime) -> None:
        assert table.hand_id is not None and table.record is not None
        self.table, self.seats, self.state, self.now = table, seats, state, now
        self.hand_id: int = table.hand_id
        self.record: dict = table.record
        self.made: list[Move] = []

    def play(self, move: protocols.SeatMove, how: Move.How, key: str | None = None) -> Move:
        self.state = self.state.play(move)
        self.record["moves"].append(str(move))
        row = Move(
            hand_id=self.hand_id,
            number=len(self.record["moves"]),
            seat=move.seat,
            participant_id=self.seats[move.seat].participant_id,
            name=move.name,
            amount=move.amount,
            how=how,
            key=key,
            version=self.table.version + 1,
            at=self.now,
        )
        self.made.append(row)
        return row

    def finish(self, *, tell_tournament: bool = False) -> None:
        """Play for away seats, store the moves, and start the next turn's clock or end the hand."""
        table = self.table
        while (seat := self.state.to_act) is not None and self.seats[seat].participant.away:
            self.play(self.state.default_move(), Move.How.AWAY)
        insert_rows(self.made)
        clear_turn(table)
        table.clock_set_at = self.now
        table.turn_version = table.version + 1
        if seat is None:
            self._end_hand()
        else:
            self._start_turn(seat)
        in_mid_hand = seat is not None and len(self.made) < len(self.record["moves"])
        fields = TURN_FIELDS if in_mid_hand else CHANGING_FIELDS
        store(table, tell_tournament=tell_tournament or seat is None, fields=fields)

    def _start_turn(self, seat: int) -> None:
        table, participant = self.table, self.seats[seat].participant
        table.turn_ends_at = self.now + timedelta(seconds=table.turn_seconds)
        table.deadline = table.turn_ends_at + timedelta(milliseconds=participant.reserve_ms)
        if participant.player.is_bot:
            table.bot_at = self.now + timedelta(seconds=table.gap_seconds * BOT_DELAY_SHARE)

    def _end_hand(self) -> None:
        table, before, after = self.table, self.record["stacks"], self.state.stacks
        legs = []
        for position, seat in self.seats.items():
            if (won := after[position] - before[position]) < 0:
                legs.append(Leg(seat.account_id, table.pot_id, -won, Reason.LOST))
            else:
                legs.append(Leg(table.pot_id, seat.account_id, won, Reason.WON))
        posting = post(f"hand:{self.hand_id}", f"{table.label} · #{table.hands_dealt}", legs)
        record = self.record | {"decks": self.record["decks"][: max(1, self.state.decks_used)]}
        hand = Hand(pk=self.hand_id, record=record, stacks=list(after), posting=posting, ended_at=self.now)
        update_row(hand, ("record", "stacks", "posting", "ended_at"))
        game = GAMES[table.game]
        commit_to_next_hand(table, game, game.parse_rules(record["rules"]))
        table.last_hand_id = self.hand_id
        table.hand, table.record, table.players = None, None, []
        table.next_deal_at = self.now + timedelta(seconds=table.gap_seconds)


def clear_turn(table: Table) -> None:
    table.turn_ends_at = table.deadline = table.bot_at = table.next_deal_at = None
