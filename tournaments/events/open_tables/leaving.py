"""Who must leave an open table, giving them their chips back, and closing it. Callers hold its lock."""

from datetime import timedelta

from django.db.models import Max, QuerySet
from django.utils.translation import gettext_noop

from league.ledger.accounts import club_balance
from league.live.changes import changed
from league.players.club import current_club
from tournaments.events.locked_round import LockedRound
from tournaments.events.models import Entry, Tournament
from tournaments.events.open_tables.chips import exchange, lock_for_exchange
from tournaments.events.rounds import stop
from tournaments.tables.dealing import close
from tournaments.tables.models import HandSeat, Seat, Table

LIST_TOPIC = "open_tables:1"
HANDS_TO_BUY_AGAIN = 5
"""A player with no chips keeps their chair for this many hands."""
CLOSED = gettext_noop("the table closed")


def tournament_seats() -> QuerySet[Seat]:
    """The chairs in which a tournament is waiting for its players."""
    return Seat.objects.filter(table__closed=False).exclude(table__tournament__kind__in=Tournament.UNLISTED)


def let_go(locked: LockedRound, table: Table) -> None:
    """Stand up everyone who asked to go or may not stay, unless they are in the hand in play."""
    free = [
        seat for seat in locked.seats[table.pk].values() if seat.participant.player_id not in table.players
    ]
    entries = _entries(free)
    reasons = [(seat, _why_goes(table, seat, entries[seat.participant_id])) for seat in free]
    _redeem(locked, table, [(seat, why) for seat, why in reasons if why])


def _why_goes(table: Table, seat: Seat, entry: Entry) -> str:
    """Words for their statement, or "" if they stay."""
    if entry.disqualified:
        return gettext_noop("barred by a ruling")
    if not entry.is_active:
        return gettext_noop("stood up")
    if not entry.player.is_member:
        return gettext_noop("no longer a member")
    if tournament_seats().filter(participant__player=entry.player_id).exists():
        return gettext_noop("called to a tournament")
    if seat.participant.away:
        return gettext_noop("stood up while away")
    if club_balance(entry.player_id) < 0:
        return gettext_noop("stood up to pay a debt")
    if seat.account.balance == 0:
        dealt = HandSeat.objects.filter(player=entry.player_id, hand__table=table)
        if (
            table.hands_dealt - dealt.aggregate(last=Max("hand__number", default=0))["last"]
            >= HANDS_TO_BUY_AGAIN
        ):
            return gettext_noop("stood up")
    return ""


def must_close(locked: LockedRound, table: Table) -> bool:
    """It is deserted, has waited too long for a game, or staff or the club have ended it."""
    waits_until = locked.tournament.break_ends_at
    has_waited = waits_until is not None and waits_until <= locked.now
    return table.ending or not locked.size(table) or has_waited or not current_club().allows_open_tables


def close_table(locked: LockedRound, table: Table) -> None:
    """Redeem every stack. A hand in play is dropped, and moves no chip. The caller saves the tournament."""
    tournament, round, now = locked.tournament, locked.round, locked.now
    _redeem(locked, table, [(seat, CLOSED) for seat in locked.seats[table.pk].values()])
    close(table, {})
    round.ended_at = now
    round.save(update_fields=["ended_at"])
    stop(tournament, Tournament.Status.FINISHED, now)
    tournament.disputes_until = now + timedelta(hours=current_club().dispute_hours)
    changed(LIST_TOPIC)


def _entries(seats: list[Seat]) -> dict[int | None, Entry]:
    entries = Entry.objects.filter(participant__in=[seat.participant_id for seat in seats])
    return {entry.participant_id: entry for entry in entries.select_related("player")}


def _redeem(locked: LockedRound, table: Table, leaving: list[tuple[Seat, str]]) -> None:
    if not leaving:
        return
    entries = _entries([seat for seat, _why in leaving])
    lock_for_exchange(locked)
    for seat, why in leaving:
        entry = entries[seat.participant_id]
        exchange(locked.tournament, entry, seat.account_id, -seat.account.balance, why=why)
        Entry.objects.filter(pk=entry.pk).update(status=Entry.Status.WITHDRAWN)
        locked.stand_up(table, seat)
    changed(LIST_TOPIC)
