"""What the organiser may do to a tournament that otherwise runs by itself."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.protocols import Shuffler
from league.audit.trail import record
from league.formatting import grouped
from league.live.changes import changed
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from tournaments.events.acts import chairs_at_stake, note_act
from tournaments.events.advancing import advance_round, begin_next_round, next_start, precompute_seating
from tournaments.events.locked_round import LockedRound
from tournaments.events.locking import (
    lock_entry,
    lock_tournament,
    open_round,
    require_not_over,
    require_running,
    save_and_wake,
    save_tournament,
)
from tournaments.events.models import Entry, RoundEntry, TableMove, TableResult, Tournament
from tournaments.events.pool import refund
from tournaments.events.progress import is_ending
from tournaments.events.result_sheets import require_table_results, table_totals
from tournaments.events.rounds import stop
from tournaments.events.seating import ready_entries
from tournaments.tables import locking as table_locking
from tournaments.tables.dealing import close
from tournaments.tables.models import Seat, Table

MAX_MINUTES_ADDED = 240


def why_not_start(tournament: Tournament) -> str:
    """A sentence, or "" if the tournament or its next round could start now."""
    if tournament.is_over:
        return _("This tournament is over.")
    if tournament.paused_at is not None:
        return _("Play is paused. Resume it first.")
    if open_round(tournament):
        return _("A round is still being played.")
    if tournament.is_scheduled and len(ready_entries(tournament)) < 2:
        return _("It takes two players to start. Enter or check in more, or cancel the tournament.")
    return ""


def start_now(tournament: Tournament, *, by: Actor, shuffler: Shuffler | None = None) -> None:
    """Start the tournament, or its next round, without waiting for its time."""
    require_role(by, Role.ORGANISER)
    precompute_seating(tournament.pk)
    with transaction.atomic():
        tournament = lock_tournament(tournament.pk)
        if reason := why_not_start(tournament):
            raise Refused(reason, "cannot_start")
        now = timezone.now()
        advance_round(tournament, begin_next_round(tournament, now, by), now, shuffler)
        save_tournament(tournament)
        if not tournament.is_practice:
            record(by, gettext_noop("Started a round"), tournament, round=tournament.round_number)


def why_no_more_time(tournament: Tournament) -> str:
    """A sentence, or "" if there is a clock to add to."""
    if tournament.is_over:
        return _("This tournament is over.")
    if tournament.is_scheduled:
        return _("This tournament has not started yet.")
    if not open_round(tournament) and next_start(tournament)[1]:
        return _("The next round has a set time. Change that instead.")
    if is_ending(tournament):
        return ""
    tables = tournament.unclosed_tables.defer("record")
    if not tournament.real_cards and tables and all(table.dealt_all for table in tables):
        return _("Every table has reached its last hand, so more time would change nothing.")
    if running_clock(tournament):
        return ""
    if tournament.format_rules.uses("levels"):
        return _("This level ends by its number of hands, so it has no clock to add to.")
    return _("This round ends by its number of hands, so it has no clock to add to.")


def running_clock(tournament: Tournament) -> str | None:
    """The name of the field that more time would be added to."""
    return next((name for name in Tournament.CLOCKS if getattr(tournament, name)), None)


def can_go_on_as_planned(tournament: Tournament) -> bool:
    """Whether an order to end the round can be taken back with no time added."""
    ends_at = tournament.round_ends_at
    return is_ending(tournament) and (ends_at is None or ends_at > (tournament.paused_at or timezone.now()))


@transaction.atomic
def add_time(tournament: Tournament, minutes: int, *, by: Actor) -> None:
    """Lengthen the round, level or break that is running, and take back an order to end the round."""
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    require_running(tournament)
    if not (0 if can_go_on_as_planned(tournament) else 1) <= minutes <= MAX_MINUTES_ADDED:
        raise Refused(_("Add from 1 to %(most)s minutes.") % {"most": MAX_MINUTES_ADDED}, "bad_minutes")
    if reason := why_no_more_time(tournament):
        raise Refused(reason, "no_clock")
    now, more = timezone.now(), timedelta(minutes=minutes)
    if is_ending(tournament):
        record(by, gettext_noop("Let a round go on"), tournament, round=tournament.round_number)
    if minutes and (clock := running_clock(tournament)):
        setattr(tournament, clock, max(getattr(tournament, clock), tournament.paused_at or now) + more)
        tournament.holdup = ""
        record(by, gettext_noop("Added time"), tournament, minutes=minutes)
    for table in table_locking.lock_tables(tournament.unclosed_tables):
        if table.ends_at is not None:
            table.ends_at = max(table.ends_at, table.paused_at or now) + more
        table.ending = False
        table_locking.store(table)
    save_and_wake(tournament, now)


def why_not_end_round(tournament: Tournament, number: int | None = None) -> str:
    """A sentence, or "" if the open round can be cut short. With `number`, it must be that round."""
    if not tournament.may_end_rounds_early:
        return _("Only a round of Rounds or Swiss that the site is dealing can be ended.")
    if open_round(tournament) is None:
        return _("No round is being played.")
    if number not in (None, tournament.round_number):
        return _("That round is already over.")
    if is_ending(tournament):
        return _("This round already ends after the hands in play.")
    return ""


@transaction.atomic
def end_round_after_this_hand(tournament: Tournament, *, by: Actor, number: int | None = None) -> None:
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    require_running(tournament)
    if reason := why_not_end_round(tournament, number):
        raise Refused(reason, "no_round")
    now = timezone.now()
    tables = table_locking.lock_tables(tournament.unclosed_tables)
    note_act(tournament, "end_round", by=by, tables=[table.pk for table in tables])
    for table in tables:
        table.ending = True
        if table.is_idle:
            table.next_deal_at = table.paused_at or now
        table_locking.store(table)
    save_and_wake(tournament, now)
    record(by, gettext_noop("Ended a round early"), tournament, round=tournament.round_number)


@transaction.atomic
def move_player(entry: Entry, table: Table, *, by: Actor, chips: int | None = None) -> None:
    """Move a player, with their stack, once their hand is over.

    With real cards they move at once, and `chips` is what they take along. Naming the table to which
    they were moved corrects that amount.
    """
    require_role(by, Role.ORGANISER)
    tournament, entry = lock_entry(entry)
    require_running(tournament)
    seat = Seat.objects.filter(participant__entry=entry, table__closed=False).first()
    if seat is None or not entry.is_active:
        raise Refused(_("That player is not at a table that is still playing."), "not_seated")
    if chips is not None:
        require_table_results(tournament)
    if tournament.takes_table_results and chips is None:
        raise Refused(_("Count the chips that the player takes to the other table."), "chips_needed")
    if chips is not None and not tournament.real_cards:
        raise Refused(_("The site deals at this table, and counts its chips by itself."), "not_real_cards")
    if chips is not None and table.pk == seat.table_id and (move := correctable_move(entry)):
        _record_chips_taken(move, chips)
        save_and_wake(tournament, timezone.now())
        record(by, gettext_noop("Corrected a moved player's chips"), entry, table=table.number, chips=chips)
        return
    target = Table.objects.filter(pk=table.pk, tournament=tournament, closed=False).first()
    if target is None or target.pk == seat.table_id:
        raise Refused(_("Choose another table that is still playing."), "bad_table")
    promised = tournament.entries.filter(move_to=target).exclude(pk=entry.pk).count()
    if target.seats.count() + promised >= target.chairs:
        raise Refused(_("That table has no free chair. Choose another."), "table_full")
    before = {"move_to": entry.move_to_id, "chairs": chairs_at_stake(tournament, entry)}
    if chips is None:
        entry.move_to = target
        entry.save(update_fields=["move_to"])
    else:
        _move_at_once(tournament, seat, target, chips)
    if before["move_to"] != target.pk:
        note_act(tournament, "move", by=by, entry=entry, target=target.pk, number=target.number, **before)
    save_and_wake(tournament, timezone.now())
    record(by, gettext_noop("Moved a player"), entry, table=target.number, chips=chips)


def correctable_move(entry: Entry) -> TableMove | None:
    """The player's last move with real cards, while neither table's result counts."""
    move = TableMove.objects.filter(round_entry__entry=entry).select_related("source", "target").last()
    return move if move and not (move.source.closed or move.target.closed) else None


def _move_at_once(tournament: Tournament, seat: Seat, target: Table, chips: int) -> None:
    round_entry = RoundEntry.objects.get(account_id=seat.account_id)
    locked = LockedRound(tournament, round_entry.round, timezone.now(), whole=True)
    tables = {table.pk: table for table in locked.tables}
    source = tables[seat.table_id]
    locked.move(source, locked.seats[source.pk][seat.position], tables[target.pk])
    locked.save_changed_tables()
    _record_chips_taken(TableMove(round_entry=round_entry, source=source, target=target, chips=0), chips)


def _record_chips_taken(move: TableMove, chips: int) -> None:
    """Note the chips of a player who already sits at the move's target."""
    if move.pk and move.chips == chips:
        return
    move.save()
    totals = table_totals(move.round_entry.round)
    most, least = move.chips + totals[move.source_id], max(0, move.chips - totals[move.target_id])
    if not move.source.round_entries.exists() and chips != most:
        message = _("Nobody else is left at that table, so the player takes all of its chips: %(most)s.")
        raise Refused(message % {"most": grouped(most)}, "bad_amount")
    if not least <= chips <= most:
        message = _("The player can take from %(least)s to %(most)s chips. Count again.")
        raise Refused(message % {"least": grouped(least), "most": grouped(most)}, "bad_amount")
    move.chips = chips
    move.save()
    # A result that waits for a second player was counted against the old total.
    TableResult.objects.filter(table__in=[move.source, move.target]).update(
        status=TableResult.Status.REPLACED
    )
    changed(move.source.topic, move.target.topic)


@transaction.atomic
def cancel(tournament: Tournament, *, by: Actor, reason: str = "") -> None:
    """Call it off and refund everyone in full. Hands in play are dropped."""
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    require_not_over(tournament)
    if tournament.is_open_table:
        raise Refused(_("An open table is not cancelled. Close it instead."), "open_table")
    now, tables = timezone.now(), table_locking.lock_tables(tournament.unclosed_tables)
    seats = table_locking.seats_at(table.pk for table in tables)
    for table in tables:
        close(table, seats[table.pk])
    tournament.rounds.exclude(started_at=None).filter(ended_at=None).update(ended_at=now)
    tournament.adjustments.update(waiting=False)
    refund(tournament, list(tournament.entries.all()), by)
    stop(tournament, Tournament.Status.CANCELLED, now)
    tournament.revise(now)
    save_tournament(tournament)
    if not tournament.is_practice:
        record(by, gettext_noop("Cancelled a tournament"), tournament, reason=reason)
