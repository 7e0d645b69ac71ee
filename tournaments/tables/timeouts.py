"""Timeouts and bots' moves. `end_turn` checks that one is due, so it is safe to call twice or late."""

from random import Random, SystemRandom

from django.db import transaction
from django.utils import timezone

from games.catalogue import GAMES
from league.live.alarms import wake
from league.live.heartbeat import WEB_BEAT_INTERVAL, outage_start, served_until
from tournaments.tables.locking import TURN_TASK, lock_table, seats_at
from tournaments.tables.models import Move
from tournaments.tables.turns import Turns, hand_in_play

TIMEOUTS_UNTIL_AWAY = 2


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
