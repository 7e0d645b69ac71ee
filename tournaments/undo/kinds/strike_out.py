"""Taking back a strike-out: the player pays again, and has their chair, stacks and scores."""

from datetime import datetime

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.formatting import grouped
from league.ledger.models import Reason, Transfer
from league.ledger.posting import Leg, post
from league.players.roles import Actor
from tournaments.events.entries import has_room, not_a_member
from tournaments.events.locked_round import LockedRound
from tournaments.events.models import Entry, Round, RoundEntry, TableMove
from tournaments.events.models.act import Act
from tournaments.events.pool import chips_for_buy_in, pay_in
from tournaments.events.reseating import drop_proposed_results
from tournaments.tables.models import Seat
from tournaments.undo.kinds import ActKind, register
from tournaments.undo.striking_out import others_in_play


@register
class StrikeOutAct(ActKind):
    name = "strike_out"
    undone = gettext_noop("Undid a strike-out")

    def describe(self) -> str:
        return _("Struck out: %(name)s") % {"name": self.entry.player.full_label}

    def dependent_acts(self) -> QuerySet[Act]:
        """A later strike-out has changed the same record of who sat where."""
        return super().dependent_acts() | self.later_acts().filter(kind=self.name)

    def why_not(self) -> str:
        tournament, entry, name = self.tournament, self.entry, {"name": self.entry.player.full_label}
        if entry.status != Entry.Status.CANCELLED:
            return _("%(name)s has been entered again since.") % name
        if entry.player.retired:
            return not_a_member(entry.player).message
        seat = self.facts["seat"]
        dealt_without = seat and self.later_hands().filter(table=seat["table_id"]).exists()
        if (
            dealt_without
            or self.facts["others"] != others_in_play(tournament, entry)
            or self.facts["had_bounties"]
        ):
            return _("Play has gone on without %(name)s. Enter them as a latecomer instead.") % name
        if not has_room(tournament):
            return _("Their place has been taken. Raise the limit on entries first.")
        if self.facts["paid"] != tournament.buy_in:
            return _("The buy-in has changed since. Enter %(name)s as a latecomer instead.") % name
        if tournament.buy_in and chips_for_buy_in(tournament, entry) < tournament.buy_in:
            return _("%(name)s no longer has the chips for the buy-in. Ask the treasurer.") % name
        return ""

    def preview(self) -> list[str]:
        said = [_("%(name)s is back in the field, with the chair, chips and scores that they had.")]
        said[0] %= {"name": self.entry.player.full_label}
        if paid := self.facts["paid"]:
            said.append(_("Club chips paid into the pool: %(amount)s.") % {"amount": grouped(paid)})
        return said

    def undo(self, by: Actor, now: datetime) -> None:
        entry, locked = self.entry, LockedRound(self.tournament, self.round, now, whole=True)
        for name, value in self.facts["fields"].items():
            setattr(entry, name, value)
        entry.save()
        for round in self.facts["seating"]:
            Round.objects.filter(pk=round["pk"]).update(seating=round["seating"], byes=round["byes"])
        places = [RoundEntry.objects.create(entry=entry, **one) for one in self.facts["round_entries"]]
        by_round = {one.round_id: one for one in places}
        for move in map(dict, self.facts["moves"]):
            TableMove.objects.create(round_entry=by_round[move.pop("round_entry__round")], **move)
        self._give_stacks_back([one.account_id for one in places if one.account_id])
        pay_in(self.tournament, entry, Reason.BUY_IN, by)
        self._seat_again(locked, places)

    def _give_stacks_back(self, account_ids: list[int]) -> None:
        since = Transfer.objects.filter(pk__gt=self.facts["last_transfer"], source__in=account_ids)
        taken = since.filter(reason=Reason.TAKE_BACK)
        if legs := [Leg(one.target_id, one.source_id, one.amount, Reason.STACK) for one in taken]:
            post(f"undo:{self.act.pk}", self.tournament.name, legs)

    def _seat_again(self, locked: LockedRound, places: list[RoundEntry]) -> None:
        seat, participant = self.facts["seat"], self.entry.participant
        if seat is None or participant is None or Seat.objects.filter(participant=participant).exists():
            return
        if table := next((table for table in locked.tables if table.pk == seat["table_id"]), None):
            place = next(one for one in places if one.account_id == seat["account_id"])
            locked.seat_again(place, table, seat["position"])
            locked.save_changed_tables()
            drop_proposed_results([table])
        else:
            Seat.objects.create(participant=participant, **seat)
