"""What each round gives each entry."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from math import ceil
from typing import Literal, NamedTuple

from league.places import percent_beaten
from tournaments.events.models import Adjustment, AdjustmentLine, Round, RoundEntry, TopUp, Tournament

Score = int | Fraction
BYE_BY_PLACE = 50
WIN_BY_PLACE = 100
"""The points that the starting chips are worth, to convert a penalty between chips and points."""


class ScoreChange(NamedTuple):
    """A change to an entry's score that has not been made, for a preview."""

    entry_id: int
    round_id: int | None
    amount: int
    kind: str = Adjustment.Kind.CORRECTION
    is_undoing: bool = False


class RoundScore(NamedTuple):
    score: Score
    note: Literal["", "bye", "missed", "left", "timed_out"] = ""
    table_id: int | None = None
    chips: int = 0
    """Won or lost at the table, rulings included."""


class RoundEntryRow(NamedTuple):
    round_id: int
    entry_id: int
    table_id: int | None
    stack: int | None
    left: bool
    all_timed_out: bool
    bought: int
    """Table chips from rebuys, which are no winnings."""

    @property
    def absent(self) -> bool:
        return self.left or self.all_timed_out


@dataclass
class RulingTotals:
    """What rulings did to one round, or to the totals, by entry id."""

    chips: Counter[int] = field(default_factory=Counter)
    """Only what has not reached a stack: the rest is in its balance already."""
    penalties: Counter[int] = field(default_factory=Counter)
    taken: Counter[int] = field(default_factory=Counter)
    """By penalties and by moves to other players."""

    def add(self, change: ScoreChange, moved: int) -> None:
        self.chips[change.entry_id] += change.amount - moved
        if change.kind == Adjustment.Kind.PENALTY:
            self.penalties[change.entry_id] -= change.amount
        if change.kind != Adjustment.Kind.CORRECTION and (change.amount < 0) != change.is_undoing:
            self.taken[change.entry_id] -= change.amount


class Scores(NamedTuple):
    by_round: dict[int, dict[int, RoundScore]]
    """By round id, then entry id."""
    outside_rounds: Counter[int]
    """Rulings on the totals, by entry id."""


def read_scores(
    tournament: Tournament,
    rounds: Collection[Round],
    entry_ids: Collection[int],
    proposed: Iterable[ScoreChange] = (),
) -> Scores:
    ruled: defaultdict[int | None, RulingTotals] = defaultdict(RulingTotals)
    made = AdjustmentLine.objects.filter(adjustment__tournament=tournament).values_list(
        "entry_id", "adjustment__round_id", "amount", "adjustment__kind", "adjustment__undoes_id", "moved"
    )
    for entry_id, round_id, amount, kind, undoes_id, moved in made:
        ruled[round_id].add(ScoreChange(entry_id, round_id, amount, kind, undoes_id is not None), moved)
    for change in proposed:
        ruled[change.round_id].add(change, 0)
    sat: defaultdict[int, list[RoundEntryRow]] = defaultdict(list)
    bought = _chips_bought(tournament)
    columns = ("round_id", "entry_id", "table_id", "account__balance", "left", "all_timed_out")
    for row in RoundEntry.objects.filter(round__tournament=tournament).values_list(*columns):
        sat[row[0]].append(RoundEntryRow._make((*row, bought[row[:2]])))
    by_round = {r.pk: _score_round(tournament, r, sat[r.pk], ruled[r.pk], entry_ids) for r in rounds}
    for round in rounds:
        if round.is_after_cut:
            by_round[round.pk] = _less_penalties(tournament, by_round[round.pk], ruled[None].penalties)
    return Scores(by_round, ruled[None].chips)


def _chips_bought(tournament: Tournament) -> Counter[tuple[int, int]]:
    """By round id and entry id."""
    bought: Counter[tuple[int, int]] = Counter()
    if tournament.max_rebuys:
        top_ups = TopUp.objects.filter(round_entry__round__tournament=tournament).exclude(posting=None)
        for round_id, entry_id, chips in top_ups.values_list(
            "round_entry__round", "round_entry__entry", "chips"
        ):
            bought[round_id, entry_id] += chips
    return bought


def _score_round(
    tournament: Tournament,
    round: Round,
    sat: list[RoundEntryRow],
    ruled: RulingTotals,
    entry_ids: Collection[int],
) -> dict[int, RoundScore]:
    by_place = tournament.scoring == Tournament.Scoring.PLACE and not round.is_after_cut
    seated = [s for s in sat if s.stack is not None]
    chips = {
        s.entry_id: (s.stack or 0) - tournament.starting_chips - s.bought + ruled.chips[s.entry_id]
        for s in seated
    }
    tables: defaultdict[int | None, list[int]] = defaultdict(list)
    for s in seated:
        tables[s.table_id].append(s.entry_id)

    def result(s: RoundEntryRow, spared: int = 0) -> Score:
        own = chips[s.entry_id] + spared
        others = (chips[pk] for pk in tables[s.table_id] if pk != s.entry_id)
        return percent_beaten(own, list(others)) if by_place else own

    absence: Score
    if tournament.absence_score is not None and not round.is_after_cut:
        absence = tournament.absence_score
    elif by_place:
        absence = min(map(result, seated), default=0) if round.absence_is_lowest else 0
    else:
        absence = min((won + ruled.taken[pk] for pk, won in chips.items()), default=0)
    missing = () if round.is_after_cut else entry_ids
    scores = {pk: RoundScore(absence + ruled.chips[pk], "missed") for pk in missing}
    for s in sat:
        pk, penalty = s.entry_id, ruled.penalties[s.entry_id]
        if s.stack is None:
            scores[pk] = RoundScore((BYE_BY_PLACE if by_place else 0) + ruled.chips[pk], "bye")
            continue
        score = min(absence, result(s, penalty)) if s.absent else result(s, penalty)
        if penalty:
            # Deduct it last, or it would cost nothing to a player who is absent or already last.
            cost = Fraction(WIN_BY_PLACE * penalty, tournament.starting_chips) if by_place else penalty
            score = min(result(s), score - cost)
        scores[pk] = RoundScore(
            score, "left" if s.left else "timed_out" if s.absent else "", s.table_id, chips[pk]
        )
    return scores


def _less_penalties(
    tournament: Tournament, final: dict[int, RoundScore], penalties: Counter[int]
) -> dict[int, RoundScore]:
    """After the cut the totals decide little, so a penalty on a total follows the player there."""
    by_place = tournament.scoring == Tournament.Scoring.PLACE
    rate = Fraction(tournament.starting_chips, WIN_BY_PLACE) if by_place else 1
    return {pk: one._replace(score=one.score - ceil(rate * penalties[pk])) for pk, one in final.items()}
