"""A sheet's layout, and reading its rows by it, whether it is a list, a grid or a pivot table."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from league.refusals import Refused
from league.sheets import lines
from league.sheets.files import Row
from league.sheets.headings import (
    Column,
    is_label,
    is_remark,
    is_totals,
)
from league.sheets.values import (
    NOTHING,
    find_decimal_mark,
    games_by_word,
    is_blank,
    is_date,
    is_number,
    parse_place,
    read_number,
)
from league.spelling import fold, split_contacts

ABSENT = re.compile(r"0([.,]0+)?|[xх×]|dn[ps]|abs(ent)?|н|н/я|не (был|играл)а?", re.I)
PIVOT = re.compile(
    r"(sum|count|min|max|average) (of|-) |(сумма|количество|минимум|максимум|среднее) по полю ", re.I
)
SAMPLE_ROWS = 2500
"""Enough to hold the winner of the largest night."""
CONTACTS = (Column.EMAIL, Column.PHONE, Column.ID)
Cells = dict[str, str]
"""One row's cells, by the `Column` that each holds."""


def is_words(cell: str) -> bool:
    rest = split_contacts(cell)[0]
    return bool(re.search(r"[^\W\d]|[№#]", rest)) and not (is_number(rest) or is_date(rest))


def is_name(cell: str) -> bool:
    return is_words(cell) and not (parse_place(cell) or fold(cell) in games_by_word())


class Layout(NamedTuple):
    above: list[Row]
    """The rows of titles above the headings."""
    headings: list[Row]
    body: list[Row]
    titles: list[str]
    """Each column's heading. Where there are two rows of headings it is “lower / upper”."""
    columns: list[str]
    """A `Column` for each. Several may be the name, which is then joined in the file's order."""

    @property
    def pivot_title(self) -> str:
        """A pivot table's own title, such as “Sum of Place”. Empty for any other sheet."""
        cells = (cell for row in (*self.above, *self.headings) for cell in row.filled)
        return next(filter(PIVOT.match, cells), "")

    def record(self, row: Row, indexes: Iterable[int] | None = None) -> Cells:
        record: Cells = {}
        for index in range(len(self.columns)) if indexes is None else indexes:
            if (kind := self.columns[index]) != Column.IGNORED and (cell := row.cell(index)):
                record[kind] = f"{record[kind]} {cell}" if kind in record else cell
        return record

    def is_data(self, row: Row, knows: Callable[[str], object]) -> bool:
        """Whether the row is an entry, not totals, a remark or repeated headings."""
        record, filled = self.record(row), row.filled
        name = record.get(Column.NAME, "")
        contacts = re.search(r"[\d@]", "".join(record.get(kind, "") for kind in CONTACTS))
        if name and contacts:
            return True
        if not record or is_totals(filled) or filled in [heading.filled for heading in self.headings]:
            return False
        if is_label(name):
            return " " not in name and bool(knows(name))
        is_footnote = name.startswith("* ") and len(filled) == 1 < len(self.columns)
        return not (is_footnote or (is_remark(filled) and not (contacts or knows(name))))

    def ends_with_totals(self, rows: Sequence[Row]) -> bool:
        """Whether the last row adds up its columns or counts a grid's players, whatever it calls itself."""
        *above, last = rows
        if (record := self.record(last)).keys() in ({Column.CHIPS}, {Column.POINTS}):
            [(kind, total)] = record.items()
            cells = [cell for row in above if not is_blank(cell := self.record(row).get(kind, ""))]
            mark = find_decimal_mark([*cells, total], kind == Column.CHIPS)
            with suppress(Refused):
                return read_number(total, mark) == sum(read_number(cell, mark) for cell in cells)
        grid = [i for i, kind in enumerate(self.columns) if kind == Column.PLACE]
        places = {
            i: found for i in grid if (found := [p for row in above if (p := parse_place(row.cell(i)))])
        }
        return len(places) > 1 and all(
            parse_place(last.cell(i)) == len(found) == max(found)
            or parse_place(last.cell(i)) == sum(found) > 3
            for i, found in places.items()
        )

    def night_heading(self, row: Row) -> Cells:
        """The date, game and title, if the row only introduces a night or is a pivot's subtotal."""
        record, text = self.record(row), ", ".join(row.filled)
        if is_date(name := record.get(Column.NAME, "")):
            return lines.describe_night(name)
        is_result = Column.DATE in self.columns or parse_place(record.get(Column.PLACE, ""))
        names_night = len(row.filled) == 1 or is_date(text) or not is_result
        return lines.describe_night(text) if names_night and not is_totals(row.filled) else {}

    def grid_groups(self) -> list[tuple[Cells, list[int]]]:
        """A grid's columns, grouped by the date, place or name that their heading implies."""
        groups: dict[object, tuple[Cells, list[int]]] = {}
        seen: Counter[object] = Counter()
        lacking = {Column.DATE, Column.PLACE, Column.NAME}.difference(self.columns)
        for index, (title, kind) in enumerate(zip(self.titles, self.columns, strict=True)):
            if kind != Column.IGNORED and Column.DATE in lacking and (implied := lines.describe_night(title)):
                night = tuple(implied.values())
                seen[night, kind] += 1
                if (count := seen[night, kind]) > 1:
                    implied[Column.TITLE] = f"{implied.get(Column.TITLE, implied[Column.DATE])} ({count})"
                groups.setdefault((night, count), (implied, []))[1].append(index)
            elif kind == Column.NAME and Column.PLACE in lacking and (place := place_in_heading(title)):
                groups[index] = ({Column.PLACE: str(place)}, [index])
            elif kind == Column.PLACE and Column.NAME in lacking and is_name_heading(title):
                groups[index] = ({Column.NAME: title.split(" / ")[0]}, [index])
        return list(groups.values())

    def results(self, rows: Sequence[Row]) -> Iterator[tuple[Row, Cells]]:
        """A result for each row of a list, or for each filled cell of a grid."""
        groups = self.grid_groups()
        shared = sorted(
            {*range(len(self.columns))} - {index for _implied, group in groups for index in group}
        )
        # A pivot table writes each player's name once, beside the first of their dates.
        leading = [kind for kind in self.columns if kind in (Column.NAME, Column.DATE)]
        unnamed = [Column.NAME not in self.record(row, shared) for row in rows[:SAMPLE_ROWS]]
        names_once = leading == [Column.NAME, Column.DATE] and 3 * sum(unnamed) > len(unnamed)
        common = Cells()
        for row in rows:
            above, common = common.get(Column.NAME), self.record(row, shared)
            if names_once and above and Column.DATE in common:
                common.setdefault(Column.NAME, above)
            if not groups:
                yield row, common
            for implied, group in groups:
                own = self.record(row, group)
                if any(self.columns[index] == Column.NAME for index in group):
                    names = [] if is_blank(name := own.get(Column.NAME, "")) else lines.split_names(name)
                    yield from ((row, common | implied | own | {Column.NAME: name}) for name in names)
                elif not (NOTHING.fullmatch(place := own.get(Column.PLACE, "")) or ABSENT.fullmatch(place)):
                    yield row, common | implied | own


def place_in_heading(title: str) -> int | None:
    parts = (re.sub(r" (name|player|имя|игрок)$", "", part, flags=re.I) for part in title.split(" / "))
    return next(filter(None, map(parse_place, parts)), None)


def is_name_heading(title: str) -> bool:
    name = title.split(" / ")[0]
    return bool(re.search(r"[^\W\d]{3}", name)) and is_name(name) and not is_label(name)
