"""A tournament's standings, as they are now, with the reason for each step of the order."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from tournaments.events.models import Entry, RoundEntry, Tournament
from tournaments.events.scores import Change, RoundScore, Score, read_scores

TieBreak = Tournament.TieBreak


class Proposal(NamedTuple):
    """What a ruling would do, for a preview."""

    changes: Sequence[Change] = ()
    """In a knockout, only the chips that can really move."""
    disqualified: Mapping[int, bool] = {}


@dataclass(slots=True)
class Standing:
    entry: Entry
    score: Score
    """The total of the rounds before any final; in a knockout, the stack. Exact: round it only to show it."""
    rounds: list[RoundScore] = field(default_factory=list)
    """One for each round that has started, but for the final."""
    final: RoundScore | None = None
    place: int | None = None
    """None if disqualified."""
    decided_by: str = ""
    """Why this player stands above the next: a key of `reasons`, or "" if they are level or last."""

    @property
    def why(self) -> str:
        return reasons().get(self.decided_by, "")


def reasons() -> dict[str, str]:
    return {
        "finalist": _("Reached the final table"),
        "final": _("Did better at the final table"),
        "score": _("Has the higher score"),
        TieBreak.TABLE_WINS: _("Level on score, but won more tables"),
        TieBreak.BEST_ROUND: _("Level on score, but had the better best round"),
        TieBreak.SHARED_TABLES: _("Level on score, but did better at the tables that they shared"),
        "stack": _("Has more chips"),
        "out_order": _("Went out later"),
        "out_stack": _("Went out in the same hand, but began it with more chips"),
    }


Criterion = tuple[str, Callable[[Standing, list[Standing]], Any]]
"""A reason, and the key that it gives a player within a group that is level so far. Higher is better."""


def standings(tournament: Tournament, proposed: Proposal | None = None) -> list[Standing]:
    """Everyone who has sat or had a bye, best first, then the disqualified. Equals are in order of entry."""
    proposed = proposed or Proposal()
    entries = list(tournament.entries.exclude(participant=None).select_related("player").in_order())
    for entry in entries:
        if entry.pk in proposed.disqualified:
            entry.disqualified, entry.outside_field = proposed.disqualified[entry.pk], False
    rows, criteria = (_knockout if tournament.is_knockout else _rounds)(tournament, entries, proposed)
    ranked: list[Standing] = []
    for level in _split([row for row in rows if not row.entry.outside_field], criteria):
        for row in level:
            row.place = len(ranked) + 1
        ranked += level
    return ranked + [row for row in rows if row.entry.disqualified]


def _split(group: list[Standing], criteria: list[Criterion]) -> list[list[Standing]]:
    """The disqualified drop out last, so that a tie-break among several keeps the others in their order."""
    placed = [row for row in group if not row.entry.disqualified]
    if len(placed) < 2 or not criteria:
        return [placed] if placed else []
    (reason, key), *rest = criteria
    keys = {row.entry.pk: key(row, group) for row in group}
    ordered = sorted(group, key=lambda row: keys[row.entry.pk], reverse=True)
    levels: list[list[Standing]] = []
    for _key, level in groupby(ordered, key=lambda row: keys[row.entry.pk]):
        below = _split(list(level), rest)
        if levels and below:
            levels[-1][-1].decided_by = reason
        levels += below
    return levels


def _rounds(
    tournament: Tournament, entries: list[Entry], proposed: Proposal
) -> tuple[list[Standing], list[Criterion]]:
    rounds = list(tournament.rounds.exclude(started_at=None))
    scores = read_scores(tournament, rounds, [entry.pk for entry in entries], proposed.changes)
    regular = [scores.by_round[round.pk] for round in rounds if not round.is_final]
    final = next((scores.by_round[round.pk] for round in rounds if round.is_final), {})
    rows = []
    for entry in entries:
        played = [by_entry[entry.pk] for by_entry in regular]
        total = sum(one.score for one in played) + scores.outside_rounds[entry.pk]
        rows.append(Standing(entry, total, played, final.get(entry.pk)))
    at_table: defaultdict[int | None, list[int]] = defaultdict(list)
    for row in rows:
        for one in row.rounds:
            at_table[one.table_id].append(one.chips)
    breaks: dict[str, Callable[[Standing, list[Standing]], Any]] = {
        TieBreak.TABLE_WINS: lambda row, _group: sum(
            not one.note and one.chips == max(at_table[one.table_id]) for one in row.rounds
        ),
        TieBreak.BEST_ROUND: lambda row, _group: max((one.score for one in row.rounds), default=0),
        TieBreak.SHARED_TABLES: _lead_at_shared_tables,
    }
    criteria: list[Criterion] = [("score", lambda row, _group: row.score)]
    criteria += [(name, breaks[name]) for name in tournament.tie_breaks]
    # Finalists stand by the final alone, so those who are level in it share a place.
    return rows, [
        ("finalist", lambda row, _group: row.final is not None),
        ("final", lambda row, _group: row.final.score if row.final else 0),
        *((name, _outside_the_final(key)) for name, key in criteria),
    ]


def _outside_the_final(key: Callable[[Standing, list[Standing]], Any]) -> Callable[..., Any]:
    return lambda row, group: 0 if row.final else key(row, group)


def _lead_at_shared_tables(row: Standing, group: list[Standing]) -> Score:
    return sum(
        own.score - theirs.score
        for other in group
        for own, theirs in zip(row.rounds, other.rounds, strict=True)
        if own.table_id is not None and own.table_id == theirs.table_id
    )


def _knockout(
    tournament: Tournament, entries: list[Entry], proposed: Proposal
) -> tuple[list[Standing], list[Criterion]]:
    stacks = dict(
        RoundEntry.objects.filter(round__tournament=tournament).values_list("entry_id", "account__balance")
    )
    for change in proposed.changes:
        stacks[change.entry_id] = (stacks.get(change.entry_id) or 0) + change.amount
    for entry in entries:
        if stacks.get(entry.pk):
            entry.out_order, entry.out_stack = None, 0
    return [Standing(entry, stacks.get(entry.pk) or 0) for entry in entries], [
        ("stack", lambda row, _group: row.score),
        ("out_order", lambda row, _group: (row.entry.out_order is None, row.entry.out_order or 0)),
        ("out_stack", lambda row, _group: row.entry.out_stack),
    ]
