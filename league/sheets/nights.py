"""Reading past nights' results, from a sheet or from typed lines."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from django.utils.translation import gettext as _
from more_itertools import map_reduce

from league.places import places
from league.refusals import Refused
from league.sheets import values
from league.sheets.files import Row
from league.sheets.headings import Column, match_heading
from league.sheets.layout import Cells, Layout
from league.sheets.lines import NIGHT_COLUMNS, describe_night, split_chips, split_place
from league.sheets.reading import (
    DEFAULT_OPTIONS,
    PERSON_COLUMNS,
    IsMemberName,
    ParsedSheet,
    Person,
    ReadOptions,
    no_members,
    read_person,
    read_team,
)
from league.sheets.workbooks import MAX_ROWS
from league.spelling import fold, tidy

RESULT_COLUMNS = [
    *PERSON_COLUMNS,
    Column.DATE,
    Column.PLACE,
    Column.GAME,
    Column.TITLE,
    Column.BUY_IN,
    Column.CHIPS_WON,
    Column.TEAM,
    Column.DIVISION,
]


class ResultRow(NamedTuple):
    row: int
    person: Person
    place: int
    chips_won: int | None
    team: str = ""
    division: str = ""


@dataclass
class NightRows:
    day: date
    game: str
    title: str
    buy_in: int | None = None
    results: list[ResultRow] = field(default_factory=list)
    has_problem: bool = False
    """A row of it has a problem. Points depend on the whole field, so no part of it may be saved."""
    division: str = ""
    """As it is written. Empty if the sheet does not say, or the divisions played together."""


def read_nights(
    data: bytes, game: str, options: ReadOptions = DEFAULT_OPTIONS, *, knows: IsMemberName = no_members
) -> ParsedSheet[NightRows]:
    """The nights in order of date. `game` is the default for rows that name none."""
    parsed = ParsedSheet[NightRows](data, RESULT_COLUMNS, options, knows)
    results = _dated_results(parsed) if parsed.has_columns(Column.NAME, Column.PLACE) else []
    records = [record for _row, record in results]
    parsed.is_ambiguous_grid = _is_ambiguous_grid(parsed.layout, records)
    if parsed.is_ambiguous_grid and options.grid_holds_points:
        _replace_points_with_places(records, parsed.decimal_mark(Column.PLACE, records))
    written = [_night_key(record) for record in records]
    order = options.date_order or values.find_date_order(day for day, _game, _title in written)
    won_mark, buy_in_mark = (parsed.decimal_mark(c, records) for c in (Column.CHIPS_WON, Column.BUY_IN))
    nights: dict[tuple[date, str, str], NightRows] = {}
    night_of: dict[tuple[str, ...], NightRows | None] = {}
    for (row, _record), (day, named, title) in zip(results, written, strict=True):
        if (day, named, title) not in night_of:
            night_of[day, named, title] = None
            with parsed.collecting_problems(row):
                when, played = values.read_date(day, order), values.read_game(named) if named else game
                new = NightRows(when, played, title)
                night_of[day, named, title] = nights.setdefault((when, played, fold(title)), new)
    times = Counter(written)
    for index, (row, record) in enumerate(results):
        if night := night_of[written[index]]:
            count = len(night.results)
            with parsed.collecting_problems(row):
                person, place = parsed.person(row, record), values.read_place(record.get(Column.PLACE, ""))
                won = values.read_whole(record.get(Column.CHIPS_WON, ""), won_mark, least=-values.MAX_WHOLE)
                if night.buy_in is None:
                    night.buy_in = values.read_whole(record.get(Column.BUY_IN, ""), buy_in_mark)
                above = night.results[-1].division if night.results else ""
                team, division = read_team(record.get(Column.TEAM, "")), record.get(Column.DIVISION, above)
                night.results.append(ResultRow(row.number, person, place, won, team, division))
            night.has_problem |= len(night.results) == count
        elif times[written[index]] == 1:
            # A slip in one row's date: the row belongs to the night above or to the one below.
            for near in filter(None, map(night_of.get, written[max(index - 1, 0) : index + 2])):
                near.has_problem = True
    for night in nights.values():
        if len({fold(result.team) for result in night.results}) == 1:
            # A “Club” that is the same for the whole field is where they played.
            night.results = [result._replace(team="") for result in night.results]
    parts = (part for night in nights.values() for part in _by_division(night))
    parsed.records = sorted(parts, key=lambda night: night.day)
    if results and not any(day for day, _game, _title in written):
        parsed.fail_missing(Column.DATE)
    return parsed.finish(len(results), _("There are no results under the headings."))


def _by_division(night: NightRows) -> list[NightRows]:
    """A night for each division if each has places of its own. If they share one ranking, it feeds all."""
    groups = list(map_reduce(night.results, lambda result: fold(result.division)).values())
    given = [result.place for result in night.results]
    is_one_ranking = given == places([-place for place in given])
    each_has_a_winner = all(any(result.place == 1 for result in group) for group in groups)
    if len(groups) == 1 or (groups and each_has_a_winner and not is_one_ranking):
        return [replace(night, results=group, division=group[0].division) for group in groups]
    return [night]


def _night_key(record: Cells) -> tuple[str, ...]:
    """The date, game and title as they are written."""
    return tuple(record.get(kind, "") for kind in NIGHT_COLUMNS[:3])


def _is_ambiguous_grid(layout: Layout, records: list[Cells]) -> bool:
    """Whether the grid's numbers could be points: no heading says “place”, and no cell is like “1st”."""
    grid = [i for _implied, group in layout.grid_groups() for i in group if layout.columns[i] == Column.PLACE]
    headings = (
        match_heading(title, [Column.PLACE])
        for title in (layout.pivot_title, *(layout.titles[i] for i in grid))
    )
    if not (grid and records) or any(heading and heading.meaning == Column.PLACE for heading in headings):
        return False
    cells = {record.get(Column.PLACE, "") for record in records}
    return all(values.is_number(cell) or not values.parse_place(cell) for cell in cells)


def _replace_points_with_places(records: list[Cells], decimal_mark: str) -> None:
    """In each night the most points take first place, and equal points share a place."""
    nights = defaultdict(list)
    for record in records:
        if values.is_number(cell := record.get(Column.PLACE, "")):
            nights[_night_key(record)].append((values.read_number(cell, decimal_mark or "."), record))
    for results in nights.values():
        taken = places([points for points, _record in results])
        for place, (_points, record) in zip(taken, results, strict=True):
            record[Column.PLACE] = str(place)


def _dated_results(parsed: ParsedSheet[NightRows]) -> list[tuple[Row, Cells]]:
    """A date, game or title that is written once holds for the rows under it."""
    layout, night, results = parsed.layout, Cells(), []
    dated = [index for implied, group in layout.grid_groups() if Column.DATE in implied for index in group]
    for row in layout.body:
        if sum(values.is_date(row.cell(index)) for index in dated) > 1:
            parsed.fail(_("Another table begins here. Import one table at a time."), row)
            return []
    if Column.DATE not in layout.columns:
        for title in (parsed.sheet.name, *(", ".join(row.filled) for row in layout.above)):
            night = describe_night(title) or night
    starts = {} if dated else {row: implied for row in layout.body if (implied := layout.night_heading(row))}
    rows = sorted([*parsed.data_rows(row for row in layout.body if row not in starts), *starts])
    # A pivot table may have each player's nights under their name, instead of each night's players.
    by_player = rows and rows[0] not in starts and rows[-1] in starts and len(rows[-1].filled) > 1
    for row, record in layout.results(rows):
        if by_player and row in starts:
            results.append((row, record | starts[row] | night))
        elif by_player or row in starts:
            night = starts.get(row) or {Column.NAME: record.get(Column.NAME, "")}
        else:
            if (day := record.pop(Column.DATE, "")) and (dated or day != night.get(Column.DATE)):
                night = describe_night(day) or {Column.DATE: day}
            night = night | {kind: record[kind] for kind in (Column.GAME, Column.TITLE) if kind in record}
            if not night and len(row.filled) == 1:
                parsed.skipped.append(row)
            elif record.keys() & {Column.NAME, Column.NICKNAME, Column.PLACE}:
                results.append((row, record | night))
        if len(results) > MAX_ROWS:
            raise Refused(_("This sheet has more than 20,000 results. Split it into smaller files."))
    return results


def read_typed_night(text: str, *, knows: IsMemberName = no_members) -> list[ResultRow]:
    """One night, a player on each line. If the first line has no place, the order gives the places."""
    lines = [split_chips(line) for line in map(tidy, text.splitlines()) if line]
    numbered = lines and not knows(lines[0][0]) and split_place(lines[0][0])[1]
    results = []
    for number, (line, chips) in enumerate(lines, 1):
        name, place = split_place(line) if numbered else (line, str(number))
        try:
            person, won = read_person({Column.NAME: name}, knows), int(chips.replace("−", "-") or 0)
            results.append(ResultRow(number, person, values.read_place(place), won))
        except Refused as refusal:
            message = _("Line %(number)s: %(problem)s")
            raise Refused(message % {"number": number, "problem": refusal.message}, refusal.code) from None
    return results
