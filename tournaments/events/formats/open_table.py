"""An open table: members come and go with their own chips, and nobody has a place."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from games.protocols import Shuffler
from tournaments.events.formats import FORMATS_OF_KINDS, Format
from tournaments.events.locked_round import LockedRound, is_due, stop_waiting_to_deal
from tournaments.events.models import Adjustment, Entry, Round, Tournament
from tournaments.events.open_tables.accounts import takings
from tournaments.events.open_tables.chips import post_ruling
from tournaments.events.open_tables.leaving import close_table, let_go, must_close
from tournaments.events.seating import SeatingPlan
from tournaments.events.standings import Criterion, Proposal, Standing
from tournaments.tables.dealing import deal
from tournaments.tables.models import Table

WAITS_FOR_A_GAME = timedelta(minutes=15)


class OpenTable(Format):
    name = "open_table"
    label = gettext_lazy("Open table")
    description = gettext_lazy("Members sit down and stand up between hands, with their own club chips.")
    score_heading = gettext_lazy("Won or lost")
    score_is_signed = True

    def plan_seating(self, field: Sequence[Entry]) -> SeatingPlan:
        raise NotImplementedError("Its one round begins as it opens, and players take their own chairs.")

    def between_hands(self, round: Round, now: datetime, shuffler: Shuffler | None) -> bool:
        """It ends its own round, since there is nothing to undo or to settle."""
        locked = LockedRound(self.tournament, round, now, whole=True)
        [table] = locked.tables
        let_go(locked, table)
        if table.is_idle and must_close(locked, table):
            close_table(locked, table)
        elif table.is_idle and table.paused_at is None and (is_due(locked, table) or not table.next_deal_at):
            self._deal_or_wait(locked, table, shuffler)
        locked.save_changed_tables()
        return False

    def _deal_or_wait(self, locked: LockedRound, table: Table, shuffler: Shuffler | None) -> None:
        """The wait is timed as a break, so an outage does not use it up."""
        tournament = self.tournament
        if deal(table, locked.seats[table.pk], tournament.rules, locked.now, shuffler):
            tournament.break_ends_at = None
            return
        stop_waiting_to_deal(locked, table)
        if tournament.break_ends_at is None:
            tournament.break_ends_at, tournament.clock_set_at = locked.now + WAITS_FOR_A_GAME, locked.now

    def rank(self, entries: list[Entry], proposed: Proposal) -> tuple[list[Standing], list[Criterion]]:
        """With no criterion everyone is level, so no ruling changes a place."""
        results = {row.entry.pk: row.result for row in takings(self.tournament)}
        for change in proposed.changes:
            results[change.entry_id] += change.amount
        return [Standing(entry, results[entry.pk]) for entry in entries], []

    def ranking_note(self) -> str:
        return _("An open table counts in no season and no rating.")

    def matches(self, rows: list[Standing]) -> list[list[tuple[int, int]]]:
        return []

    def why_no_late_entry(self) -> str:
        return _("Members take their own chairs at an open table.")

    def why_no_return(self, entry: Entry) -> str:
        return ""

    def withdrawal_notes(self, *, own: bool) -> list[str]:
        return []

    def ruling_moves_stacks(self, round: Round) -> bool:
        return False

    def carry_out(self, adjustment: Adjustment) -> None:
        post_ruling(self.tournament, adjustment)


FORMATS_OF_KINDS[Tournament.Kind.OPEN_TABLE] = OpenTable
