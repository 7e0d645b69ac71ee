"""What each round gives each entry."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from fractions import Fraction
from typing import Literal, NamedTuple

from django.db.models import Q

from tournaments.events.models import AdjustmentLine, Round, Tournament
from tournaments.events.models import Sitting as SittingRow
from tournaments.planning.places import percent_beaten

Score = int | Fraction
BYE_BY_PLACE = 50
# Only its ruling tells a penalty from the correction of one seat's chips.
PENALTY_OR_ITS_UNDOING = Q(adjustment__ruling__kind="penalty") | Q(adjustment__ruling__undoes__kind="penalty")


class Change(NamedTuple):
    """A change to an entry's score that has not been made, for a preview."""

    entry_id: int
    round_id: int | None
    amount: int
    is_penalty: bool = False


class RoundScore(NamedTuple):
    score: Score
    note: Literal["", "bye", "missed", "left", "timed_out"] = ""
    table_id: int | None = None
    chips: int = 0
    """Won or lost at the table, rulings included."""


class Sat(NamedTuple):
    round_id: int
    entry_id: int
    table_id: int | None
    stack: int | None
    left: bool
    all_timed_out: bool

    @property
    def absent(self) -> bool:
        return self.left or self.all_timed_out


class Scores(NamedTuple):
    by_round: dict[int, dict[int, RoundScore]]
    """By round id, then entry id."""
    outside_rounds: Counter[int]
    """Rulings on the totals, by entry id."""


def read_scores(
    tournament: Tournament,
    rounds: Collection[Round],
    entry_ids: Collection[int],
    proposed: Iterable[Change] = (),
) -> Scores:
    lines = AdjustmentLine.objects.filter(adjustment__tournament=tournament)
    made = lines.annotate(is_penalty=PENALTY_OR_ITS_UNDOING).values_list(
        "entry_id", "adjustment__round_id", "amount", "is_penalty", "moved"
    )
    ruled: defaultdict[int | None, Counter[int]] = defaultdict(Counter)
    penalties: defaultdict[int | None, Counter[int]] = defaultdict(Counter)
    for entry_id, round_id, amount, is_penalty, moved in (*made, *((*change, 0) for change in proposed)):
        # Only what has not reached a stack is added: the rest is in its balance already.
        ruled[round_id][entry_id] += amount - moved
        if is_penalty:
            penalties[round_id][entry_id] -= amount
    sat: defaultdict[int, list[Sat]] = defaultdict(list)
    columns = ("round_id", "entry_id", "table_id", "account__balance", "left", "all_timed_out")
    for row in SittingRow.objects.filter(round__tournament=tournament).values_list(*columns):
        sat[row[0]].append(Sat(*row))
    by_round = {
        r.pk: _score_round(tournament, r, sat[r.pk], ruled[r.pk], penalties[r.pk], entry_ids) for r in rounds
    }
    return Scores(by_round, ruled[None])


def _score_round(
    tournament: Tournament,
    round: Round,
    sat: list[Sat],
    ruled: Counter[int],
    penalties: Counter[int],
    entry_ids: Collection[int],
) -> dict[int, RoundScore]:
    by_place = tournament.scoring == Tournament.Scoring.PLACE and not round.is_final
    seated = [s for s in sat if s.stack is not None]
    chips = {s.entry_id: (s.stack or 0) - tournament.starting_chips + ruled[s.entry_id] for s in seated}
    # The absence score would swallow a penalty in chips, so that comes off afterwards.
    deferred = Counter({s.entry_id: penalties[s.entry_id] for s in seated if s.absent and not by_place})
    results: dict[int, Score] = {pk: won + deferred[pk] for pk, won in chips.items()}
    if by_place:
        tables: defaultdict[int | None, list[int]] = defaultdict(list)
        for s in seated:
            tables[s.table_id].append(s.entry_id)
        for table in tables.values():
            for pk in table:
                others = [chips[other] for other in table if other != pk]
                results[pk] = percent_beaten(chips[pk], others)
    absence = min(results.values(), default=0)
    if tournament.absence_score is not None and not round.is_final:
        absence = tournament.absence_score
    scores = {} if round.is_final else {pk: RoundScore(absence + ruled[pk], "missed") for pk in entry_ids}
    for s in sat:
        pk = s.entry_id
        if s.stack is None:
            scores[pk] = RoundScore((BYE_BY_PLACE if by_place else 0) + ruled[pk], "bye")
        elif s.absent:
            lower = min(absence, results[pk]) - deferred[pk]
            scores[pk] = RoundScore(lower, "left" if s.left else "timed_out", s.table_id, chips[pk])
        else:
            scores[pk] = RoundScore(results[pk], "", s.table_id, chips[pk])
    return scores
