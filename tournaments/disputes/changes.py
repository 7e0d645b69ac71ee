"""What a ruling would change for each player. Nothing here writes."""

from collections import Counter
from fractions import Fraction
from typing import NamedTuple

from league.seasons.models import Night
from league.seasons.schemes import points_for
from tournaments.disputes.drafts import DraftEffect, Kind, RulingDraft
from tournaments.disputes.models import Dispute
from tournaments.events.adjustments import (
    chips_that_can_move,
    chips_to_move,
    stack_to_give_back,
    stacks_to_adjust,
)
from tournaments.events.divisions import outsiders
from tournaments.events.models import Adjustment, Entry, Tournament
from tournaments.events.scores import Score, ScoreChange
from tournaments.events.standings import Proposal
from tournaments.payouts.payout_sheet import paid
from tournaments.payouts.prizes import Outcome, outcome


class PlayerPosition(NamedTuple):
    stack: int | None
    """None unless the ruling is on a round in play, with chips on the site's tables."""
    score: Score
    semi_final: Score | None
    final: Score | None
    place: int | None
    prize: int
    points: Fraction | None
    """Season points, if the tournament is in a season and is not another division's."""


class PlayerChange(NamedTuple):
    entry: Entry
    before: PlayerPosition
    after: PlayerPosition
    paid: int | None
    """What the player has had already; None until the treasurer has paid them, even if nothing."""
    held: bool
    """Whether the prize is held by a dispute that stays open after this ruling."""

    @property
    def difference(self) -> int:
        """The chips posted at once. A hold delays a larger prize, but never a repayment."""
        due = 0 if self.paid is None else self.after.prize - self.paid
        return min(0, due) if self.held else due


def player_changes(tournament: Tournament, draft: RulingDraft, effect: DraftEffect) -> list[PlayerChange]:
    """A line for each player for whom something would change, in the new order."""
    undone, stacks = draft.undone_adjustment, {}
    if effect.round and tournament.format_rules.ruling_moves_stacks(effect.round):
        stacks = stacks_to_adjust(effect.round, effect.amounts, undone)
    moved = chips_that_can_move(chips_to_move(effect.amounts, undone), stacks)
    for pk, disqualified in effect.disqualified.items():
        if not disqualified and (taken := stack_to_give_back(tournament, pk)):
            stacks[pk], moved[pk] = 0, taken.amount
    round_id, kind = effect.round.pk if effect.round else None, adjustment_kind(draft)
    is_undoing = draft.undoes is not None
    proposed = [ScoreChange(pk, round_id, chips, kind, is_undoing) for pk, chips in effect.amounts.items()]
    proposal = Proposal(proposed, effect.disqualified, moved)
    now, then = outcome(tournament), outcome(tournament, proposal)
    before = _positions(tournament, now, stacks)
    after = _positions(tournament, then, {pk: chips + moved.get(pk, 0) for pk, chips in stacks.items()})
    had, held = paid(tournament), _held_afterwards(tournament, draft)
    entries = (line.entry for line in then.lines)
    lines = (PlayerChange(e, before[e.pk], after[e.pk], had.get(e.pk), e.pk in held) for e in entries)
    return [line for line in lines if line.before != line.after or line.difference]


def adjustment_kind(draft: RulingDraft) -> str:
    if undone := draft.undone_adjustment:
        return undone.kind
    kinds: dict[str, str] = {Kind.PENALTY: Adjustment.Kind.PENALTY, Kind.MOVE: Adjustment.Kind.MOVE}
    return kinds.get(draft.kind, Adjustment.Kind.CORRECTION)


def _held_afterwards(tournament: Tournament, draft: RulingDraft) -> set[int]:
    still_open = set(tournament.disputes.filter(status=Dispute.Status.OPEN).values_list("pk", flat=True))
    if draft.dispute and draft.new_dispute_status == Dispute.Status.RULED:
        still_open.discard(draft.dispute.pk)
    elif draft.dispute and draft.new_dispute_status == Dispute.Status.OPEN:
        still_open.add(draft.dispute.pk)
    return set(Entry.objects.filter(involved_in__in=still_open).values_list("pk", flat=True))


def _positions(tournament: Tournament, result: Outcome, stacks: dict[int, int]) -> dict[int, PlayerPosition]:
    sharing = Counter(line.standing.place for line in result.lines)
    night = Night(weight=tournament.weight, buy_in=tournament.buy_in, field_size=len(result.finishes))
    positions, pointless = {}, outsiders(tournament, [line.entry.player_id for line in result.lines])
    for line in result.lines:
        row, points, season = line.standing, None, tournament.season
        if season is not None and row.entry.player.is_member and row.entry.player_id not in pointless:
            won = 0 if row.entry.outside_field else line.finish.chips_won
            points = points_for(season, night, row.place, sharing[row.place], won)
        semi_final, final = (one.score if one else None for one in (row.semi_final, row.final))
        positions[row.entry.pk] = PlayerPosition(
            stacks.get(row.entry.pk), row.score, semi_final, final, row.place, line.prize, points
        )
    return positions
