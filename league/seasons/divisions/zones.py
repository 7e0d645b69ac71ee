"""Who goes up and who goes down: as the table stands, or as a closed season's organiser confirmed."""

from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from math import inf
from typing import NamedTuple

from more_itertools import map_reduce

from league.seasons.divisions.lineup import Lineup
from league.seasons.models import Division, Placement, Season, TableLine
from league.seasons.table import table_lines

Reason = Placement.Reason
TIES = (Reason.WON_TIE, Reason.LOST_TIE, Reason.LEVEL)


class DivisionMove(NamedTuple):
    """A line of a division's table, and where its player is next season. Most stay."""

    line: TableLine
    origin: Division
    target: Division
    reason: str = ""

    @property
    def zone(self) -> str:
        if self.target == self.origin:
            return ""
        return "up" if self.target.number < self.origin.number else "down"

    @property
    def explanation(self) -> str:
        return str(Reason(self.reason).label) if self.reason else ""

    @property
    def countback(self) -> list[tuple[int, int]]:
        """For a tie at a line: each place that they took, best first, and how often."""
        return sorted(Counter(_places_taken(self.line)).items()) if self.reason in TIES else []


class DivisionTable(NamedTuple):
    division: Division
    moves: list[DivisionMove]


def division_tables(season: Season) -> list[DivisionTable]:
    """Highest first. A season without divisions has none."""
    lineup = Lineup(season)
    if not lineup:
        return []
    lines = map_reduce(table_lines(season), lambda line: line.division)
    decide = _as_confirmed(season) if season.is_closed else _as_it_stands
    return [
        DivisionTable(division, decide(lineup, division, lines.get(number, [])))
        for number, division in lineup.divisions.items()
    ]


def parts_of(tables: Sequence[DivisionTable], start: int, stop: int) -> list[DivisionTable]:
    """One page of the tables, whose lines are counted through from the highest division to the lowest."""
    parts, first = [], 0
    for division, moves in tables:
        shown = moves[max(start - first, 0) : max(stop - first, 0)]
        if shown or (not moves and start == 0):
            parts.append(DivisionTable(division, shown))
        first += len(moves)
    return parts


def _as_confirmed(season: Season) -> Callable[[Lineup, Division, Sequence[TableLine]], list[DivisionMove]]:
    rows = season.placements.values_list("player", "next_division", "reason")
    kept = {pk: (number, reason) for pk, number, reason in rows}

    def read(lineup: Lineup, division: Division, lines: Sequence[TableLine]) -> list[DivisionMove]:
        found = ((line, *kept.get(line.player_id, (None, ""))) for line in lines)
        return [
            DivisionMove(line, division, lineup.division(number) or division, why)
            for line, number, why in found
        ]

    return read


def _as_it_stands(lineup: Lineup, division: Division, lines: Sequence[TableLine]) -> list[DivisionMove]:
    present = [line for line in lines if not line.player.retired]
    reasons: dict[int, str] = {line.player_id: Reason.RETIRED for line in lines if line.player.retired}
    targets: dict[int, Division] = {}
    if any(map(_has_played, lines)):
        if above := lineup.division(division.number - 1):
            rising = _cut([line for line in present if line.place], division.going_up, reasons)
            targets |= dict.fromkeys(rising, above)
        if below := lineup.division(division.number + 1):
            rest = [line for line in present if line.player_id not in targets]
            # Whoever has left the club takes one of the places that go down.
            falling = max(division.going_down - (len(lines) - len(present)), 0)
            safe = _cut(rest, len(rest) - falling, reasons)
            targets |= {line.player_id: below for line in rest if line.player_id not in safe}
    return [
        DivisionMove(line, division, targets.get(line.player_id, division), reasons.get(line.player_id, ""))
        for line in lines
    ]


def _cut(lines: Sequence[TableLine], count: int, reasons: dict[int, str]) -> set[int]:
    """The ids of the first `count` players. For a tie across the line, it notes each one's reason."""
    first = {line.player_id for line in lines[: max(count, 0)]}
    if not 0 < count < len(lines) or _standing(lines[count - 1]) != _standing(lines[count]):
        return first
    tied = [line for line in lines if _standing(line) == _standing(lines[count])]
    room = sum(line.player_id in first for line in tied)
    first -= {line.player_id for line in tied}
    records = {line.player_id: _record(line) for line in tied}
    last_in, first_out = sorted(records.values())[room - 1 : room + 1]
    for line in tied:
        pk = line.player_id
        if records[pk] > last_in:
            reasons[pk] = Reason.LOST_TIE
        elif records[pk] < first_out:
            first.add(pk)
            reasons[pk] = Reason.WON_TIE
        elif _has_played(line):
            first.add(pk)
            reasons[pk] = Reason.LEVEL
    return first


def _standing(line: TableLine) -> tuple[bool, bool, Fraction]:
    return line.place is None, _has_played(line), line.points


def _has_played(line: TableLine) -> bool:
    return bool(line.played or line.points)


def _places_taken(line: TableLine) -> list[int]:
    return [place for _night, place, _points, _counts in line.scores if place]


def _record(line: TableLine) -> list[float]:
    """The smaller has more wins, or as many and more second places, and so on."""
    return [*sorted(_places_taken(line)), inf]
