"""Who may buy chips now, and what a purchase would do. Nothing here writes."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from league.formatting import grouped
from league.ledger.models import Reason
from tournaments.events.models import Entry, TopUp, Tournament
from tournaments.tables.models import Seat


class Purchases:
    """Answers for any number of players with the same few queries. A `why_…` gives a sentence, or ""."""

    def __init__(self, tournament: Tournament) -> None:
        self.tournament, self.format = tournament, tournament.format_rules

    @cached_property
    def seats(self) -> dict[int, Seat]:
        """At the tables that still play, by participant id."""
        seats = Seat.objects.filter(table__tournament=self.tournament, table__closed=False)
        seats = seats.select_related("table", "account").defer("table__record")
        return {seat.participant_id: seat for seat in seats}

    @cached_property
    def _top_ups(self) -> list[Mapping[str, Any]]:
        top_ups = TopUp.objects.filter(round_entry__round__tournament=self.tournament)
        return list(top_ups.values("reason", "posting", entry=F("round_entry__entry")))

    @cached_property
    def with_add_on(self) -> set[int]:
        return {one["entry"] for one in self._top_ups if one["reason"] == Reason.ADD_ON}

    @cached_property
    def waiting(self) -> set[int]:
        """The entries whose chips come when the hand in play is over."""
        return {one["entry"] for one in self._top_ups if one["posting"] is None}

    def why_no_rebuy(self, entry: Entry) -> str:
        if not self.format.setting("max_rebuys"):
            return _("This tournament has no rebuys.")
        if self.format.rebuy_keeps_chair:
            if reason := self._why_no_rebuy_at_the_table(entry):
                return reason
        elif not self.tournament.is_running or self.format.why_no_late_entry():
            return _("Late entries and rebuys have closed.")
        elif entry.status != Entry.Status.OUT or entry.disqualified:
            return _("A rebuy is for a player who has lost all their chips.")
        return _("No rebuys are left for this player.") if entry.rebuys >= self.tournament.max_rebuys else ""

    def _why_no_rebuy_at_the_table(self, entry: Entry) -> str:
        tournament, seat = self.tournament, self._seat_of(entry)
        if tournament.round_number > self.format.round_count:
            if tournament.round_number < tournament.last_round:
                return _("There are no rebuys in the semi-finals.")
            return _("There are no rebuys at the final table.")
        if seat is None or not (tournament.real_cards or seat.table.has_hands_left(timezone.now())):
            return _("That player is not at a table that is still playing.")
        # With real cards only the players can see that the chips are gone.
        if not tournament.real_cards and (seat.account.balance or entry.pk in self.waiting):
            return _("A rebuy is for a player who has lost all their chips.")
        return ""

    def why_no_add_on(self, entry: Entry) -> str:
        if not self.format.setting("add_on_chips"):
            return _("This tournament has no add-on.")
        if not self.tournament.is_running or self.format.why_no_late_entry():
            return _("Add-ons are sold from the start until late entry closes.")
        if entry.pk in self.with_add_on:
            return _("%(player)s has already had the add-on.") % {"player": entry}
        if (seat := self._seat_of(entry)) is None or not seat.account.balance:
            return _("An add-on is for a player who is still in.")
        return ""

    def _seat_of(self, entry: Entry) -> Seat | None:
        return self.seats.get(entry.participant_id or 0) if entry.is_active else None

    def rebuy_notes(self, entry: Entry) -> list[str]:
        tournament = self.tournament
        chips = {"amount": grouped(tournament.starting_chips)}
        notes = [
            _("This is rebuy %(number)s of %(most)s.")
            % {"number": entry.rebuys + 1, "most": tournament.max_rebuys},
            _("Club chips paid into the pool: %(amount)s.") % {"amount": grouped(tournament.buy_in)},
        ]
        if not self.format.rebuy_keeps_chair:
            return [*notes, _("A chair, with a new stack of %(amount)s.") % chips]
        notes.append(
            _("A new stack of %(amount)s, in the same chair. It does not count as winnings.") % chips
        )
        if tournament.real_cards:
            notes.append(_("It is only for a player with no chips left. The table's total grows by as much."))
        return notes

    def add_on_notes(self) -> list[str]:
        tournament = self.tournament
        notes = [
            _("Club chips paid into the pool: %(amount)s.") % {"amount": grouped(tournament.add_on_price)},
            _("Table chips added to the stack: %(amount)s.") % {"amount": grouped(tournament.add_on_chips)},
            _("Each player can have one add-on."),
        ]
        if not tournament.real_cards:
            notes.append(_("The chips come after the hand in play. Whoever goes out in it is refunded."))
        return notes
