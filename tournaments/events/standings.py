"""A tournament's standings, as they are now, with the reason for each step of the order."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

from tournaments.events.models import DealShare, Entry, Tournament
from tournaments.events.scores import RoundScore, Score, ScoreChange


class Proposal(NamedTuple):
    """What a ruling or a deal would do, for a preview."""

    changes: Sequence[ScoreChange] = ()
    disqualified: Mapping[int, bool] = {}
    moved: Mapping[int, int] = {}
    """Of the changes, the chips that stacks can really give or get, by entry id."""
    deal: Mapping[int, DealShare] = {}


@dataclass(slots=True)
class Standing:
    entry: Entry
    score: Score
    """What the format ranks by, before any final. Exact: round it only to show it."""
    rounds: list[RoundScore] = field(default_factory=list)
    """One for each round that has started, but for those after the cut."""
    final: RoundScore | None = None
    semi_final: RoundScore | None = None
    place: int | None = None
    """None if disqualified."""
    decided_by: str = ""
    """The name of the `Criterion` that puts this player above the next, or "" if they are level or last."""
    why: str = ""
    """That criterion's `sentence`."""
    deal: DealShare | None = None


class Criterion(NamedTuple):
    name: str
    key: Callable[[Standing, list[Standing]], Any]
    """A player's value within a group that is level so far. Higher is better."""
    sentence: str = ""
    """Shown beside the player. Empty if a column, or the format's `ranking_note`, says it already."""


def standings(tournament: Tournament, proposed: Proposal | None = None) -> list[Standing]:
    """Everyone who has sat or had a bye, best first, then the disqualified. Equals are in order of entry."""
    proposed = proposed or Proposal()
    entries = list(tournament.entries.exclude(participant=None).select_related("player").in_order())
    for entry in entries:
        if entry.pk in proposed.disqualified:
            entry.disqualified, entry.outside_field = proposed.disqualified[entry.pk], False
    rows, criteria = tournament.format_rules.rank(entries, proposed)
    if deal := proposed.deal or deal_of(tournament):
        stacks = {pk: share.stack for pk, share in deal.items()}
        for row in rows:
            row.deal = deal.get(row.entry.pk)
        # Those who dealt with equal stacks share a place, whatever else the format would look at.
        criteria = [
            Criterion("deal", lambda row, _group: stacks.get(row.entry.pk, 0)),
            *map(_outside_the_deal, criteria),
        ]
    ranked: list[Standing] = []
    for level in _split([row for row in rows if not row.entry.outside_field], criteria):
        for row in level:
            row.place = len(ranked) + 1
        ranked += level
    return ranked + [row for row in rows if row.entry.disqualified]


def deal_of(tournament: Tournament) -> dict[int, DealShare]:
    """By entry id. Empty unless a deal ended the tournament."""
    if not (tournament.is_finished and tournament.format_rules.allows_deals):
        return {}
    return {share.entry_id: share for share in tournament.deal_shares.order_by("-stack", "pk")}


def _outside_the_deal(criterion: Criterion) -> Criterion:
    return criterion._replace(key=lambda row, group: 0 if row.deal else criterion.key(row, group))


def _split(group: list[Standing], criteria: list[Criterion]) -> list[list[Standing]]:
    """The disqualified drop out last, so that a tie-break among several keeps the others in their order."""
    placed = [row for row in group if not row.entry.disqualified]
    if len(placed) < 2 or not criteria:
        return [placed] if placed else []
    (name, key, sentence), *rest = criteria
    keys = {row.entry.pk: key(row, group) for row in group}
    ordered = sorted(group, key=lambda row: keys[row.entry.pk], reverse=True)
    levels: list[list[Standing]] = []
    for _key, level in groupby(ordered, key=lambda row: keys[row.entry.pk]):
        below = _split(list(level), rest)
        if levels and below:
            levels[-1][-1].decided_by, levels[-1][-1].why = name, sentence
        levels += below
    return levels
