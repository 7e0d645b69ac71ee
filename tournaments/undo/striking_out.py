"""Striking out someone who was checked in by mistake, as if they had never been in the field."""

from typing import Any

from django.db import transaction
from django.db.models import Max, Q, QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.formatting import grouped
from league.ledger.models import Account, Transfer
from league.live.changes import changed
from league.players.roles import Actor, Role, require_role
from league.previews import fingerprint_of, require_as_previewed
from league.refusals import Refused
from tournaments.events.acts import note_act
from tournaments.events.entries import fill_from_waiting_list, real_cards_round_entry, withdraw
from tournaments.events.locked_round import LockedRound
from tournaments.events.locking import lock_entry, open_round, require_not_over, save_and_wake
from tournaments.events.models import AdjustmentLine, Bounty, Entry, TableMove, TopUp, Tournament
from tournaments.events.models.elimination import Elimination
from tournaments.events.pool import lock_payers, refund
from tournaments.events.reseating import SeatingPreview
from tournaments.events.result_sheets import table_totals
from tournaments.events.struck_out import clear_struck_out, leave_the_rounds, take_back_stacks
from tournaments.tables.models import Move, Seat

STRUCK_FIELDS = {
    "status": Entry.Status.CANCELLED,
    "participant_id": None,
    "checked_in": False,
    "move_to_id": None,
    "out_order": None,
    "out_stack": 0,
}
"""What the entry becomes. Whoever has no participant has no place."""


def why_no_strike_out(tournament: Tournament, entry: Entry) -> str:
    """A sentence, or "" if nothing shows that the player was really here. A refund must not undo a loss."""
    name = {"name": entry.player.full_label}
    if entry.participant_id is None:
        return "" if entry.status in Entry.CURRENT else _("%(name)s is not in this tournament.") % name
    ruled_on = entry.disqualified or entry.disqualified_order or AdjustmentLine.objects.filter(entry=entry)
    if ruled_on or entry.disputes.exists():
        return (
            _("A dispute or a ruling names %(name)s, so they stay on record. Withdraw them instead.") % name
        )
    moves = Move.objects.filter(hand__table__tournament=tournament, participant=entry.participant_id)
    bought_chips = entry.rebuys or TopUp.objects.filter(round_entry__entry=entry).exists()
    if (
        bought_chips
        or moves.filter(how=Move.How.CHOSEN).exists()
        or Elimination.objects.standing().filter(taken_by=entry)
    ):
        return _("%(name)s has played, so this was no mistake at the door. Withdraw them instead.") % name
    if entry.eliminations.filter(undone_at=None).exists():
        return _("%(name)s is recorded as knocked out. If that was a slip, undo it first.") % name
    if tournament.takes_table_results and _chips_changed_hands(tournament, entry):
        message = _("The chips entered for %(name)s show that they played. Correct those, or withdraw them.")
        return message % name
    if tournament.entries.filter(status__in=Entry.IN_THE_FIELD).count() <= 2:
        return _("Only one player would be left. Take back the start, or cancel the tournament.")
    return ""


def _chips_changed_hands(tournament: Tournament, entry: Entry) -> bool:
    counted = entry.round_entries.exclude(account=None).values_list("account__balance", flat=True)
    carried = TableMove.objects.filter(round_entry__entry=entry).values_list("chips", flat=True)
    return any(chips != tournament.starting_chips for chips in (*counted, *carried))


def preview_strike_out(entry: Entry, *, by: Actor) -> SeatingPreview:
    require_role(by, Role.ORGANISER)
    return _describe(entry.tournament, entry)


def _describe(tournament: Tournament, entry: Entry) -> SeatingPreview:
    require_not_over(tournament)
    if reason := why_no_strike_out(tournament, entry):
        raise Refused(reason, "cannot_strike_out")
    paid = entry.payments.aggregate(sum=Sum("amount", default=0))["sum"]
    said = [_("They get no place, season points or rating, and do not count in the size of the field.")]
    if paid:
        said.append(_("Club chips refunded from the pool: %(amount)s.") % {"amount": grouped(paid)})
    if entry.participant_id is not None:
        said += _what_happens_at_the_tables(tournament, entry)
    return SeatingPreview(said, fingerprint_of(entry.pk, entry.participant_id, paid), refund=paid)


def _what_happens_at_the_tables(tournament: Tournament, entry: Entry) -> list[str]:
    round_entry = real_cards_round_entry(entry)
    said = []
    if not tournament.real_cards:
        said.append(_("Their chair is free after the hand in play, and their stack leaves the game."))
        said.append(_("Hands already dealt stand: the others keep what they won or lost in them."))
    elif round_entry and round_entry.table:
        message = _("Take their stack of %(chips)s off table %(number)s.")
        values = {"chips": grouped(tournament.starting_chips), "number": round_entry.table.number}
        said.append(message % values)
        if tournament.takes_table_results:
            total = table_totals(round_entry.round)[round_entry.table.pk] - tournament.starting_chips
            said.append(_("That table's chips must then add up to %(total)s.") % {"total": grouped(total)})
    if tournament.bounty and _bounties(entry).exists():
        said.append(_("Nobody is paid for knocking them out, and any bounty that they won goes to the pool."))
    if tournament.format_rules.uses("scoring"):
        said.append(_("Scores by place, and scores for a missed round, are worked out without them."))
    return said


def _bounties(entry: Entry) -> QuerySet[Bounty]:
    return Bounty.objects.filter(Q(entry=entry) | Q(taker=entry))


@transaction.atomic
def strike_out(entry: Entry, *, by: Actor, previewed: str = "") -> SeatingPreview:
    """Cancel the entry of a player who was never here, and refund it, even after they were given a chair."""
    require_role(by, Role.ORGANISER)
    tournament, entry = lock_entry(entry)
    now, round = timezone.now(), open_round(tournament)
    # The tables are locked before the check, so that the player cannot make a move in between.
    locked = round and LockedRound(tournament, round, now, whole=True)
    preview = _describe(tournament, entry)
    require_as_previewed(previewed, preview.fingerprint)
    if entry.participant_id is None:
        withdraw(entry, by=by)
        return preview
    participant_id = entry.participant_id
    note_act(tournament, "strike_out", by=by, entry=entry, paid=preview.refund, **_facts(tournament, entry))
    _bounties(entry).delete()
    stacks = leave_the_rounds(tournament, entry)
    for name, value in STRUCK_FIELDS.items():
        setattr(entry, name, value)
    entry.save()
    Seat.objects.filter(participant=participant_id, table__closed=True).delete()
    if locked:
        clear_struck_out(locked)
        locked.save_changed_tables()
    in_a_hand = Seat.objects.filter(participant=participant_id).values("account")
    take_back_stacks(tournament, Account.objects.filter(pk__in=stacks).exclude(pk__in=in_a_hand))
    waiting = tournament.entries.filter(status=Entry.Status.WAITING).values_list("player_id", flat=True)
    lock_payers(tournament, [entry.player_id, *waiting])
    refund(tournament, [entry], by)
    fill_from_waiting_list(tournament)
    save_and_wake(tournament, now)
    changed(f"player:{entry.player_id}")
    record(by, gettext_noop("Struck out a player"), entry, chips=preview.refund or None)
    return preview


def _facts(tournament: Tournament, entry: Entry) -> dict[str, Any]:
    """All that undoing the strike-out has to put back, or to find unchanged."""
    moves = TableMove.objects.filter(round_entry__entry=entry)
    places = ("round_id", "table_id", "position", "account_id", "left", "all_timed_out")
    return {
        "fields": {name: getattr(entry, name) for name in STRUCK_FIELDS},
        "round_entries": list(entry.round_entries.values(*places)),
        "moves": list(moves.values("id", "source_id", "target_id", "chips", "round_entry__round")),
        "seating": list(tournament.rounds.exclude(started_at=None).values("pk", "seating", "byes")),
        "seat": Seat.objects.filter(participant__entry=entry)
        .values("table_id", "position", "account_id")
        .first(),
        "others": others_in_play(tournament, entry),
        "last_transfer": Transfer.objects.aggregate(pk=Max("pk", default=0))["pk"],
        "had_bounties": bool(tournament.bounty) and _bounties(entry).exists(),
    }


def others_in_play(tournament: Tournament, entry: Entry) -> str:
    """A fingerprint of where everyone else sits, and of which tables have finished."""
    seats = Seat.objects.filter(table__tournament=tournament).exclude(participant__player=entry.player_id)
    chairs = seats.order_by("participant").values_list("participant", "table", "position")
    return fingerprint_of(list(chairs), list(tournament.unclosed_tables.order_by("pk").values_list("pk")))
