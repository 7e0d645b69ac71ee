"""What a ruling asks for, and what that comes to in scores and disqualifications. Nothing here writes."""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

from django.db.models import Q
from django.utils.translation import gettext as _

from league.formatting import grouped
from league.refusals import Refused
from tournaments.disputes.models import Dispute, Ruling
from tournaments.events.adjustments import played_out_since
from tournaments.events.models import Adjustment, AdjustmentLine, Entry, Round, Tournament
from tournaments.events.models.tournament import MAX_CHIPS
from tournaments.events.result_sheets import table_totals
from tournaments.events.standings import standings
from tournaments.tables.models import Hand, Table

Kind = Ruling.Kind


class RulingDraft(NamedTuple):
    """A ruling before it is made. Any kind may have a `dispute`, and each kind reads only these fields:

    dismiss     dispute
    void        hand (by default the dispute's)
    move        round, entry (who gives), receiver, amount
    penalty     entry, amount, round (with none it comes off the total, in chips or in points for places)
    disqualify  entry
    correct     table, chips (what each entry there, by id, really ended with), accept_difference
    swap        entry, receiver (the two who change places)
    undo        undoes
    """

    kind: str
    dispute: Dispute | None = None
    hand: Hand | None = None
    round: Round | None = None
    entry: Entry | None = None
    receiver: Entry | None = None
    amount: int = 0
    table: Table | None = None
    chips: Mapping[int, int] = {}
    accept_difference: bool = False
    undoes: Ruling | None = None

    @property
    def undone_adjustment(self) -> Adjustment | None:
        return self.undoes.adjustment if self.undoes else None

    @property
    def new_dispute_status(self) -> Dispute.Status | None:
        """None if the ruling leaves its dispute as it is, or has none."""
        if self.undoes:
            return Dispute.Status.OPEN if self.undoes.kind == Kind.DISMISS else None
        return Dispute.Status.RULED if self.dispute and self.dispute.is_open else None


class DraftEffect(NamedTuple):
    round: Round | None = None
    amounts: Mapping[int, int] = {}
    """Changes to scores, by entry id. For a swap, the places gained."""
    disqualified: Mapping[int, bool] = {}
    hand: Hand | None = None


def effect_of(tournament: Tournament, draft: RulingDraft) -> DraftEffect:
    """Check a draft and work out its effect. Its rows are read again, since they may have changed."""
    if draft.kind not in _EFFECTS_BY_KIND:
        raise Refused(_("Choose a kind of ruling."), "bad_kind")
    if draft.kind != Kind.DISMISS and not (tournament.is_running or tournament.is_finished):
        raise Refused(_("Only a tournament that is in play or finished can be ruled on."), "not_started")
    effect = _EFFECTS_BY_KIND[draft.kind](tournament, draft)
    refusal = tournament.format_rules.chip_ruling_refusal()
    if effect.amounts and refusal and draft.kind != Kind.SWAP and not _undoes_its_end(tournament, draft):
        raise refusal
    return effect


def _undoes_its_end(tournament: Tournament, draft: RulingDraft) -> bool:
    """Whether the draft undoes a ruling that moved chips after the tournament's last hand."""
    undone = Adjustment.objects.filter(ruling=draft.undoes).first() if draft.undoes else None
    return undone is not None and not played_out_since(tournament, undone.posting_id)


def _dismiss(tournament: Tournament, draft: RulingDraft) -> DraftEffect:
    if draft.dispute is None or not draft.dispute.is_open:
        raise Refused(_("Only an open dispute can be dismissed."), "dispute_closed")
    return DraftEffect()


def _void(tournament: Tournament, draft: RulingDraft) -> DraftEffect:
    hand_id = draft.hand.pk if draft.hand else draft.dispute and draft.dispute.hand_id
    hand = Hand.objects.filter(pk=hand_id or 0, table__tournament=tournament).exclude(ended_at=None).first()
    if hand is None:
        raise Refused(_("Choose a finished hand of this tournament."), "bad_hand")
    if hand.voided_at:
        raise Refused(_("This hand is void already."), "already_void")
    assert hand.stacks is not None
    dealt = hand.seats.filter(player__entries__tournament=tournament)
    seats = dealt.order_by("position").values_list("player__entries", "position")
    amounts = {pk: hand.record["stacks"][at] - hand.stacks[at] for pk, at in seats}
    return DraftEffect(hand.table.round, {pk: chips for pk, chips in amounts.items() if chips}, hand=hand)


def _move(tournament: Tournament, draft: RulingDraft) -> DraftEffect:
    giver, receiver = _player(tournament, draft.entry), _player(tournament, draft.receiver)
    if giver == receiver:
        raise Refused(_("Choose two different players."), "same_player")
    round, amount = _round(tournament, draft.round, giver, receiver), _amount(draft.amount)
    return DraftEffect(round, {giver.pk: -amount, receiver.pk: amount})


def _penalty(tournament: Tournament, draft: RulingDraft) -> DraftEffect:
    entry = _player(tournament, draft.entry)
    off_the_total = draft.round is None and tournament.format_rules.uses("round_count")
    round = None if off_the_total else _round(tournament, draft.round, entry)
    return DraftEffect(round, {entry.pk: -_amount(draft.amount)})


def _disqualify(tournament: Tournament, draft: RulingDraft) -> DraftEffect:
    entry = _player(tournament, draft.entry)
    if entry.disqualified:
        raise Refused(_("This player is disqualified already."), "already_disqualified")
    return DraftEffect(disqualified={entry.pk: True})


def _correct(tournament: Tournament, draft: RulingDraft) -> DraftEffect:
    round = tournament.rounds.filter(tables=draft.table).first() if draft.table else None
    if not tournament.real_cards or draft.table is None or round is None:
        raise Refused(_("Choose a table of this tournament that played with real cards."), "bad_table")
    if round.is_open:
        raise Refused(_("The round is still open, so the scorer can enter the result again."), "round_open")
    before = result_at(draft.table)
    if draft.chips.keys() != before.keys():
        raise Refused(_("Give the chips of every player at this table."), "bad_chips")
    amounts = {pk: _amount(draft.chips[pk], least=0) - chips for pk, chips in before.items()}
    total, given = sum(draft.chips.values()), table_totals(round)[draft.table.pk]
    if total != given and not draft.accept_difference:
        message = _(
            "These chips come to %(total)s, and the table was given %(given)s: a difference of %(gap)s."
        )
        raise Refused(
            message % {"total": grouped(total), "given": grouped(given), "gap": grouped(abs(total - given))},
            "does_not_add_up",
        )
    if not any(amounts.values()):
        raise Refused(_("That is the result as it stands. Change what was wrong."), "no_change")
    return DraftEffect(round, {pk: chips for pk, chips in amounts.items() if chips})


def result_at(table: Table) -> dict[int, int]:
    """Each entry's chips at a real-cards table, with earlier corrections but without penalties."""
    round_entries = table.round_entries.exclude(account=None).order_by("position", "pk")
    chips = Counter(dict(round_entries.values_list("entry_id", "account__balance")))
    corrections = AdjustmentLine.objects.filter(
        Q(adjustment__ruling__kind=Kind.CORRECT) | Q(adjustment__ruling__undoes__kind=Kind.CORRECT),
        adjustment__round__tables=table,
        entry__in=list(chips),
    )
    for entry_id, amount in corrections.values_list("entry_id", "amount"):
        chips[entry_id] += amount
    return dict(chips)


def may_swap_places(tournament: Tournament) -> bool:
    """While play goes on, a wrong elimination is undone instead."""
    return tournament.reports_eliminations and tournament.is_finished


def _swap(tournament: Tournament, draft: RulingDraft) -> DraftEffect:
    if not may_swap_places(tournament):
        raise Refused(_("Places are swapped only after a knockout with real cards has ended."), "bad_kind")
    rows = {row.entry: row for row in standings(tournament)}
    one, other = (rows[_player(tournament, entry)] for entry in (draft.entry, draft.receiver))
    if one.place is None or other.place is None or one.place == other.place:
        raise Refused(_("Choose two players who have different places."), "same_place")
    if one.deal or other.deal:
        raise Refused(_("Those who made the deal keep the places that they agreed."), "dealt")
    gained = one.place - other.place
    return DraftEffect(amounts={one.entry.pk: gained, other.entry.pk: -gained})


def _undo(tournament: Tournament, draft: RulingDraft) -> DraftEffect:
    ruling = tournament.rulings.filter(pk=draft.undoes.pk if draft.undoes else 0).first()
    if ruling is None or ruling.kind == Kind.UNDO:
        raise Refused(_("An undoing cannot be undone. Make the first ruling again instead."), "bad_ruling")
    if ruling.is_void:
        raise Refused(_("This ruling is void, since the start was taken back."), "already_undone")
    if hasattr(ruling, "undone_by"):
        raise Refused(_("This ruling has been undone already."), "already_undone")
    reopened = ruling.dispute if ruling.kind == Kind.DISMISS else None
    if reopened and reopened.entry.disputes.filter(status=Dispute.Status.OPEN).exists():
        raise Refused(_("This player has another dispute open. Rule on that one first."), "already_open")
    lines = ruling.adjustment.lines.order_by("pk") if ruling.adjustment else ()
    amounts = {line.entry_id: -line.amount for line in lines}
    later_swaps = tournament.rulings.filter(kind=Kind.SWAP, undone_by=None, pk__gt=ruling.pk)
    if later := later_swaps.filter(adjustment__lines__entry__in=list(amounts)).order_by("pk").last():
        message = _("%(ruling)s has moved one of these players since. Undo it first.")
        raise Refused(message % {"ruling": later}, "swapped_since")
    return DraftEffect(
        ruling.round, amounts, {ruling.entry_id: False} if ruling.entry_id else {}, ruling.hand
    )


def _player(tournament: Tournament, entry: Entry | None) -> Entry:
    found = tournament.entries.exclude(participant=None).filter(pk=entry.pk if entry else 0).first()
    if found is None:
        raise Refused(_("Choose a player who has sat at a table in this tournament."), "bad_entry")
    return found


def _round(tournament: Tournament, round: Round | None, *entries: Entry) -> Round:
    if not tournament.format_rules.uses("round_count"):
        round = tournament.rounds.first()
    found = tournament.rounds.exclude(started_at=None).filter(pk=round.pk if round else 0).first()
    if found is None:
        raise Refused(_("Choose a round of this tournament that has started."), "bad_round")
    for entry in entries:
        if not found.round_entries.filter(entry=entry).exclude(account=None).exists():
            message = _("%(player)s did not sit at a table in that round. Choose another.")
            raise Refused(message % {"player": entry}, "bad_round")
        if refusal := tournament.format_rules.chip_ruling_refusal(entry):
            raise refusal
    return found


def _amount(amount: int, least: int = 1) -> int:
    if type(amount) is not int or not least <= amount <= MAX_CHIPS:
        message = _("Give a whole number from %(least)s to %(most)s.")
        raise Refused(message % {"least": least, "most": grouped(MAX_CHIPS)}, "bad_amount")
    return amount


_EFFECTS_BY_KIND: dict[str, Callable[[Tournament, RulingDraft], DraftEffect]] = {
    Kind.DISMISS: _dismiss,
    Kind.VOID: _void,
    Kind.MOVE: _move,
    Kind.PENALTY: _penalty,
    Kind.DISQUALIFY: _disqualify,
    Kind.CORRECT: _correct,
    Kind.SWAP: _swap,
    Kind.UNDO: _undo,
}
