"""A move: a player's own, a bot's, or the default one when the time runs out."""

import re
from datetime import datetime
from random import Random, SystemRandom
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from games import protocols
from games.catalogue import GAMES
from league.live.alarms import wake
from league.live.clocks import WEB_BEAT_INTERVAL, outage_start, served_until
from league.outside.address import MAX_WAIT, current_access, tunnel_watch
from league.prepared import prepared
from league.refusals import Refused
from tournaments.tables.commitments import Contribution, add_contribution
from tournaments.tables.locking import TURN_TASK, lock_table, seats_at
from tournaments.tables.models import Move, Participant, Table
from tournaments.tables.presence import Device, seat_of, take_over
from tournaments.tables.turns import Turns, hand_in_play

KEY = re.compile(r"[\x21-\x7e]{1,64}")
TIMEOUTS_UNTIL_AWAY = 2


class MoveResult(NamedTuple):
    """The move that was made with the request's key, whether now or on an earlier try."""

    version: int
    name: str
    amount: int | None


@prepared
def _moves_with_key(player_id: int, key: str) -> "QuerySet[Move, tuple[int, int, int, str, int | None]]":
    moves = Move.objects.filter(participant__player_id=player_id, key=key)
    return moves.values_list("hand__table_id", "participant_id", "version", "name", "amount")


@transaction.atomic
def make_move(
    table_id: int,
    player_id: int,
    name: str,
    amount: int | None = None,
    *,
    version: int,
    key: str,
    device: Device | None = None,
    contribution: Contribution | None = None,
) -> MoveResult:
    """Make a move for the player, who chose it while looking at that version of the table.

    A move from a device that does not hold the seat takes it over.
    """
    if not KEY.fullmatch(key):
        raise Refused(_("A move needs a key of 1 to 64 Latin letters, digits or signs."), "malformed_move")
    table = lock_table(table_id)
    now = timezone.now()
    # Look for the retry before comparing versions: a move that succeeded has already changed the version.
    earlier = _moves_with_key(player_id, key)
    for first in earlier:
        if first[0] == table_id:
            return MoveResult(*first[2:])
    seats = seats_at([table_id])[table_id]
    seat = seat_of(seats, player_id)
    if any(participant_id == seat.participant_id for _table_id, participant_id, *_answer in earlier):
        raise Refused(_("That key was used at another table. Give each move a new one."), "malformed_move")
    if table.is_idle or not table.turn_version <= version <= table.version:
        raise _stale_move_error(table, seat.participant, version)
    if table.paused_at is not None:
        raise Refused(_("The table is paused. Make your move when play resumes."), "paused")
    turns = Turns(table, seats, hand_in_play(table), now)
    if turns.state.to_act != seat.position:
        raise Refused(_("It is not your turn. Wait for the buttons to appear."), "not_your_turn")
    try:
        made = turns.play(protocols.SeatMove(seat.position, name, amount), Move.How.CHOSEN, key)
    except protocols.IllegalMove as error:
        raise Refused(error.text.render(_), "illegal_move") from None
    take_over(table, seats, seat.participant, device)
    _charge_reserve(table, seat.participant, now)
    if contribution:
        add_contribution(table, seat.position, contribution)
    turns.finish()
    return MoveResult(made.version, name, amount)


def _stale_move_error(table: Table, participant: Participant, version: int) -> Refused:
    hands = [pk for pk in (table.hand_id, table.last_hand_id) if pk]
    seen = max(0, min(version, table.version))
    if Move.objects.filter(
        hand__in=hands, participant=participant, how=Move.How.TIMEOUT, version__gt=seen
    ).exists():
        message = _("Your time ran out first, so the default move counted and this one did not.")
        return Refused(message, "timed_out")
    return Refused(_("The table has moved on since that tap. Look at it again and choose."), "stale")


def _charge_reserve(table: Table, participant: Participant, now: datetime) -> None:
    """Take the time used beyond the turn from the reserve, and reset the count of timeouts."""
    assert table.turn_ends_at is not None
    over = 0
    if now > table.turn_ends_at:
        until = outage_start(now) or now
        over = max(0, round((until - table.turn_ends_at).total_seconds() * 1000))
    if over or participant.timeouts:
        participant.reserve_ms = max(0, participant.reserve_ms - over)
        participant.timeouts = 0
        participant.save(update_fields=["reserve_ms", "timeouts"])


@transaction.atomic
def end_turn(table_id: int, rng: Random | None = None) -> bool:
    """Make a bot's move, or the default move of a player who has run out of time."""
    table = lock_table(table_id)
    now = timezone.now()
    due = table.bot_at or table.deadline
    if due is None or due > now or table.paused_at is not None or outage_start(now):
        return False
    if table.bot_at is None and not served_until(due):
        # The web process may have died a moment ago, with the player's tap on its way.
        wake(TURN_TASK, table_id, now + WEB_BEAT_INTERVAL / 2)
        return False
    turns = Turns(table, seats_at([table_id])[table_id], hand_in_play(table), now)
    seat = turns.state.to_act
    assert seat is not None
    participant = turns.seats[seat].participant
    may_be_outside = participant.outside or not participant.holder
    if table.bot_at is None and may_be_outside and _waits_for_tunnel(table, due, now):
        return False
    if table.bot_at is not None:
        turns.play(GAMES[table.game].bot_move(turns.state.view(seat), rng or SystemRandom()), Move.How.CHOSEN)
    else:
        participant.reserve_ms = 0
        participant.timeouts += 1
        participant.away = participant.timeouts >= TIMEOUTS_UNTIL_AWAY
        participant.save(update_fields=["reserve_ms", "timeouts", "away"])
        turns.play(turns.state.default_move(), Move.How.TIMEOUT)
    turns.finish(tell_tournament=participant.away)
    return True


def _waits_for_tunnel(table: Table, due: datetime, now: datetime) -> bool:
    """The sweep asks again each second. Play goes on after an old loss, or one that the table waited for."""
    if not tunnel_watch.may_explain(now - due):
        return False
    lost_at = current_access().lost_at
    return lost_at is None or (lost_at != table.tunnel_lost_at and now - lost_at < MAX_WAIT)
