"""Taking back a latecomer's seating: they wait again, and whoever made room goes back."""

from datetime import datetime

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.players.roles import Actor
from tournaments.events.locked_round import LockedRound
from tournaments.events.models import AdjustmentLine, Entry, RoundEntry, TableMove
from tournaments.events.models.act import Act
from tournaments.events.reseating import drop_proposed_results, seats_in_play
from tournaments.events.struck_out import take_back_stacks
from tournaments.tables.dealing import close
from tournaments.tables.models import Seat, Table
from tournaments.undo.kinds import ActKind, register


@register
class LateSeatingAct(ActKind):
    name = "late_seating"
    undone = gettext_noop("Undid a latecomer's seating")

    @property
    def old_chairs(self) -> dict[int, tuple[int, int]]:
        """Of those who made room, by entry id."""
        return {pk: (table, position) for pk, table, position in self.facts["movers"]}

    @property
    def involved(self) -> list[int]:
        return [*self.facts["arrivals"], *self.old_chairs]

    @property
    def tables(self) -> QuerySet[Table]:
        sources = [table for table, _position in self.old_chairs.values()]
        return self.round.tables.filter(pk__in=[self.facts["table"], *sources])

    def describe(self) -> str:
        return _("Latecomer seated: %(name)s") % {"name": self.entry.player.full_label}

    def dependent_acts(self) -> QuerySet[Act]:
        swapped_with = Q(kind="swap", facts__other__in=self.involved)
        joined = Q(kind=self.name, facts__table=self.facts["table"])
        return self.later_acts().filter(Q(entry__in=self.involved) | swapped_with | joined)

    def why_not(self) -> str:
        if not self.round.is_open:
            return _("That round is already over.")
        if self.later_hands().filter(table__in=self.tables).exists():
            return _("A hand has been dealt since. Withdraw the latecomer, or strike them out, instead.")
        others_play = self.tournament.unclosed_tables.exclude(pk=self.facts["table"]).exists()
        if self.tables.filter(closed=True).exists() or (self.facts["opened"] and not others_play):
            return _("A table has finished since, so the seating stands.")
        ruled_on = AdjustmentLine.objects.filter(entry__in=self.involved, adjustment__round=self.round)
        if ruled_on.exists() or not self._chairs_are_as_left():
            return _("Chairs or chips have changed since, so the seating stands.")
        return ""

    def _chairs_are_as_left(self) -> bool:
        if seats_in_play(self.round).filter(participant__entry__in=self.involved).count() < len(
            self.involved
        ):
            return False
        in_the_way = Q(table=self.facts["table"]) if self.facts["opened"] else Q(pk=None)
        for table, position in self.old_chairs.values():
            in_the_way |= Q(table=table, position=position)
        return not Seat.objects.filter(in_the_way).exclude(participant__entry__in=self.involved).exists()

    def preview(self) -> list[str]:
        numbers, said = dict(self.tables.values_list("pk", "number")), []
        for entry in self.tournament.entries.filter(pk__in=self.involved).select_related("player").in_order():
            values: dict[str, object] = {"name": entry.player.full_label}
            message = _("%(name)s gives back the stack, stays entered, and waits for a chair.")
            if entry.pk in self.facts["byes"]:
                message = _("%(name)s gives back the stack, and has the bye again.")
            if chair := self.old_chairs.get(entry.pk):
                message = _("%(name)s goes to table %(table)s, seat %(seat)s.")
                values |= {"table": numbers[chair[0]], "seat": chair[1] + 1}
            said.append(message % values)
        if self.facts["opened"]:
            said.append(_("Table %(number)s is closed.") % {"number": numbers[self.facts["table"]]})
        return said

    def undo(self, by: Actor, now: datetime) -> None:
        locked, round = LockedRound(self.tournament, self.round, now, whole=True), self.round
        table = next(one for one in locked.tables if one.pk == self.facts["table"])
        arrivals = round.round_entries.filter(entry__in=self.facts["arrivals"])
        stacks = set(arrivals.values_list("account_id", flat=True))
        # A hand in play here was dealt before they came, so they are not in it.
        leaving = [seat for seat in locked.seats[table.pk].values() if seat.account_id in stacks]
        for seat in leaving:
            locked.stand_up(table, seat)
        take_back_stacks(self.tournament, [seat.account for seat in leaving])
        arrivals.delete()
        Entry.objects.filter(pk__in=self.facts["newcomers"]).update(participant=None)
        if byes := self.facts["byes"]:
            RoundEntry.objects.bulk_create(RoundEntry(round=round, entry_id=pk) for pk in byes)
            round.byes = [*round.byes, *byes]
            round.save(update_fields=["byes"])
        Entry.objects.filter(pk__in=self.old_chairs).update(move_to=None)
        moved = round.round_entries.filter(entry__in=self.old_chairs, table=table)
        locked.put_in_chairs({one.entry_id: self.old_chairs[one.entry_id] for one in moved})
        TableMove.objects.filter(pk__in=self.facts["moves"]).delete()
        drop_proposed_results(self.tables)
        locked.save_changed_tables()
        if self.facts["opened"]:
            close(table, {})
