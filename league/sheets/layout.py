"""Finding a sheet's headings and what each column holds. The cells count for more than their heading."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from league.sheets.files import SPARE_ROWS, Row, Sheet
from league.sheets.headings import (
    FULL_NAME,
    GIVEN_NAME,
    LOOSE,
    NAME_PARTS,
    PATRONYMIC,
    PERSON,
    SURNAME,
    Column,
    count_headings,
    is_label,
    is_remark,
    is_totals,
    recognise,
)
from league.sheets.lines import (
    NIGHT_COLUMNS,
    describe_night,
    end_in_amounts,
    night_rows,
    split_amount,
    split_names,
)
from league.sheets.values import (
    DATE,
    NOTHING,
    SERIAL_DATE,
    games_by_word,
    is_blank,
    is_date,
    is_number,
    place_in,
)
from league.spelling import EMAIL, PHONE, fold, split_contacts

TITLE = re.compile(
    r"\b(список|состав|клуба?|игроки|участники|члены|сезон|турнир|лига|отчет"
    r"|list|roster|club|members|players|season|tournament|league|report|export)\b"
)
ABSENT = re.compile(r"0([.,]0+)?|[xх×]|dn[ps]|abs(ent)?|н|н/я|не (был|играл)а?", re.I)
ROUND = re.compile(r"(round|night|week|game|r|тур|вечер|этап|игра) ?№?\d+|\d+(-?й)? (тур|вечер|этап)", re.I)
PIVOT = re.compile(
    r"(sum|count|min|max|average) (of|-) |(сумма|количество|минимум|максимум|среднее) по полю ", re.I
)
Record = dict[str, str]
"""One person's cells, by `Column`."""


def _is_words(cell: str) -> bool:
    rest = split_contacts(cell)[0]
    return bool(re.search(r"[^\W\d]|[№#]", rest)) and not (is_number(rest) or is_date(rest))


def _is_name(cell: str) -> bool:
    return _is_words(cell) and not (place_in(cell) or fold(cell) in games_by_word())


# A heading is believed only over cells like these. An amount is always believed, so a bad one is a problem.
BELIEVED: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(NAME_PARTS, lambda cell: _is_words(cell) or cell.startswith("?") or "=" in cell),
    Column.NICKNAME: lambda cell: split_contacts(cell)[0],
    Column.EMAIL: lambda cell: "@" in cell,
    Column.PHONE: lambda cell: re.search(r"\d|#", cell) and "@" not in cell,
    Column.DATE: lambda cell: DATE.search(cell) or SERIAL_DATE.fullmatch(cell),
    Column.PLACE: lambda cell: place_in(cell) or is_number(cell),
    Column.GAME: _is_words,
    Column.TITLE: lambda cell: not is_date(cell),
}


class Layout(NamedTuple):
    above: list[Row]
    """Titles."""
    headings: list[Row]
    body: list[Row]
    titles: list[str]
    """Each column's heading. Where there are two rows of headings it is “lower / upper”."""
    columns: list[str]
    """A `Column` for each. Several may be the name, which is then joined in the file's order."""

    def record(self, row: Row, indexes: Iterable[int] | None = None) -> Record:
        record: Record = {}
        for index in range(len(self.columns)) if indexes is None else indexes:
            if (held := self.columns[index]) != Column.IGNORED and (cell := row.cell(index)):
                record[held] = f"{record[held]} {cell}" if held in record else cell
        return record

    def groups(self) -> list[tuple[Record, list[int]]]:
        """The columns of a grid, whose headings are dates, places or names, with what the heading says."""
        groups: dict[object, tuple[Record, list[int]]] = {}
        seen: Counter[object] = Counter()
        for index, (title, held) in enumerate(zip(self.titles, self.columns, strict=True)):
            if held != Column.IGNORED and Column.DATE not in self.columns and (said := describe_night(title)):
                night = tuple(said.values())
                seen[night, held] += 1
                if (count := seen[night, held]) > 1:
                    said[Column.TITLE] = f"{said.get(Column.TITLE, said[Column.DATE])} ({count})"
                groups.setdefault((night, count), (said, []))[1].append(index)
            elif (
                held == Column.NAME and Column.PLACE not in self.columns and (place := _place_heading(title))
            ):
                groups[index] = ({Column.PLACE: str(place)}, [index])
            elif held == Column.PLACE and Column.NAME not in self.columns and _is_name_over_places(title):
                groups[index] = ({Column.NAME: title.split(" / ")[0]}, [index])
        return list(groups.values())

    def results(self, rows: Iterable[Row]) -> Iterator[tuple[Row, Record]]:
        """One for each row of a list, or for each filled cell of a grid."""
        groups = self.groups()
        shared = sorted({*range(len(self.columns))} - {index for _said, group in groups for index in group})
        for row in rows:
            common = self.record(row, shared)
            if not groups:
                yield row, common
            for said, group in groups:
                own = self.record(row, group)
                if any(self.columns[index] == Column.NAME for index in group):
                    names = [] if is_blank(name := own.get(Column.NAME, "")) else split_names(name)
                    yield from ((row, common | said | own | {Column.NAME: name}) for name in names)
                elif not (NOTHING.fullmatch(place := own.get(Column.PLACE, "")) or ABSENT.fullmatch(place)):
                    yield row, common | said | own


def find_layout(sheet: Sheet, wanted: Sequence[Column]) -> Layout:
    """`wanted` is what this kind of sheet may hold. With places among them, it may be a grid."""
    rows, of_nights = sheet.rows, Column.PLACE in wanted
    start, end = _find_headings(rows, of_nights)
    headings, body = rows[start:end], rows[end:]
    width = max(max(index for index, cell in enumerate(row.cells) if cell) for row in rows) + 1
    sample = [row for row in body if not (is_totals(row.filled) or is_remark(row.filled))]
    values = [[c for row in sample if not NOTHING.fullmatch(c := row.cell(index))] for index in range(width)]
    layout = Layout(rows[:start], headings, body, _join_headings(headings, width), [Column.IGNORED] * width)
    is_table = any(len(row.filled) > 1 for row in headings)
    amount = Column.POINTS if Column.POINTS in wanted else Column.CHIPS
    has_places = any(_mostly(cells, place_in) and 1 in map(place_in, cells) for cells in values)
    if of_nights and not (is_table or has_places):
        return Layout([], [], list(night_rows(rows)), [""] * len(NIGHT_COLUMNS), list(NIGHT_COLUMNS))
    # In typed lines a comma is part of a number.
    is_typed = (width == 1 or sheet.separator == ",") and end_in_amounts([row.filled[0] for row in body])
    if not (of_nights or is_table) and (is_typed or (width == 1 and amount == Column.POINTS)):
        body = [Row(row.number, split_amount(",".join(row.filled))) for row in body]
        return Layout(rows[:end], [], body, ["", ""], [Column.NAME, amount])
    _by_headings(layout, values, wanted)
    if of_nights:
        _find_grid(layout, values, sample)
    _by_cells(layout, values, wanted, amount)
    return layout._replace(columns=[Column.NAME]) if width == 1 else layout


def heading_score(cells: Sequence[str], wanted: Sequence[str] = Column.values) -> int:
    """How many kinds of heading a row has. A grid's run of dates or of places counts as two."""
    filled = [cell for cell in cells if cell]
    if Column.PLACE not in wanted:
        return count_headings(filled, wanted)
    dates = sum(is_date(cell) for cell in filled)
    places = [place for cell in filled if (place := place_in(cell))]
    has_places = places[:2] == [1, 2] and not dates and all(place_in(c) or is_label(c) for c in filled)
    return count_headings(filled, wanted) + 2 * (dates > 1 or has_places)


def _find_headings(rows: list[Row], of_nights: bool) -> tuple[int, int]:
    """Where the rows of headings start and end. With none, both are where the titles end."""
    known = [column for column in Column if of_nights or column != Column.PLACE]
    scores = [heading_score(row.cells, known) for row in rows[:SPARE_ROWS]]
    titles = _count_titles(rows)
    # A row with one known heading counts only near the top, and only if it is one that the sheet needs.
    needed = [*NAME_PARTS, *(Column.DATE, Column.PLACE) * of_nights]
    lone = [row for row in rows[: titles + 3] if any(_means(cell, needed) for cell in row.filled)]
    if max(scores) > 1:
        start = scores.index(max(scores))
    elif lone:
        start = rows.index(max(lone, key=lambda row: len(row.filled)))
    elif _heads_figures(rows[titles:], of_nights):
        start = titles
    else:
        return titles, titles
    end = start + 1
    while end < min(len(rows), start + 3) and _continues_headings(rows[end]):
        end += 1
    if start and rows[start - 1].number + 1 == rows[start].number:
        dates = sum(len(DATE.findall(cell)) == 1 for cell in rows[start - 1].filled) * of_nights
        repeats = len(set(rows[start].filled)) < len(rows[start].filled)
        heads_blank = (
            _means(c, needed) and not rows[start].cell(i) for i, c in enumerate(rows[start - 1].cells)
        )
        start -= dates > 1 or (len(rows[start - 1].filled) > 1 and (any(heads_blank) or repeats))
    return start, end


def _count_titles(rows: list[Row]) -> int:
    for count, row in enumerate(rows[:-1]):
        first, is_alone = row.filled[0], len(row.filled) == 1
        stands_apart = rows[count + 1].number > row.number + 1 or is_label(first)
        is_dated = is_alone and stands_apart and re.search(r"\b20\d\d\b", first)
        is_title = (
            len(row.filled) <= 2 and TITLE.search(fold(first)) and not EMAIL.search(" ".join(row.filled))
        )
        if not (
            is_dated
            or is_title
            or (is_remark(row.filled) and not re.search(r"\w: [-−\d][\d ,.]*( \w+)?$", first))
        ):
            return count
    return len(rows) - 1


def _heads_figures(rows: list[Row], of_nights: bool) -> bool:
    """Whether the first row is all words or a grid's dates, with one over numbers or addresses."""
    first, rest = rows[0], rows[1:50]
    return all(
        _is_words(c) or (of_nights and i and is_date(c)) for i, c in enumerate(first.cells) if c
    ) and any(
        not NOTHING.fullmatch(cell)
        and _mostly([row.cell(index) for row in rest if row.cell(index)], lambda value: not _is_words(value))
        for index, cell in enumerate(first.cells)
    )


def _continues_headings(row: Row) -> bool:
    """Whether it is the lower of two rows of headings, the headings in another language, or units."""
    filled = row.filled
    if not row.cell(0) and len(filled) > 1 and list(map(place_in, filled)) == [*range(1, len(filled) + 1)]:
        return True
    if any((is_number(cell) or "@" in cell) and not is_date(cell) for cell in filled):
        return False
    dates = sum(map(is_date, filled))
    labels = sum(is_label(cell) or bool(ROUND.fullmatch(cell)) for cell in filled) + dates * (dates > 1)
    return 2 * labels > len(filled) and (len(filled) > 1 or not row.cell(0))


def _join_headings(headings: list[Row], width: int) -> list[str]:
    """A merged cell is stored in its first column, and holds for the lower headings until one comes again."""
    parts: list[list[str]] = [[] for _index in range(width)]
    for row in reversed(headings):
        merged, under = "", list[list[str]]()
        for index, lower in enumerate(parts):
            if row.cell(index) or not lower or lower in under:
                merged, under = row.cell(index) if lower else "", []
            under.append(list(lower))
            lower += filter(None, [row.cell(index) or merged])
    return [" / ".join(lower) for lower in parts]


def _by_headings(layout: Layout, values: list[list[str]], wanted: Sequence[Column]) -> None:
    # What an export holds was typed on purpose, however odd it looks.
    is_export = any(_means(title, [Column.ID]) for title in layout.titles)
    found = []
    for index, (title, cells) in enumerate(zip(layout.titles, values, strict=True)):
        if (heading := recognise(title, wanted)) and not (Column.PLACE in wanted and describe_night(title)):
            doubt, meaning = heading
            if meaning == Column.GAME and _mostly(cells, is_number):
                meaning = Column.TITLE
            if is_export or not cells or _mostly(cells, BELIEVED.get(meaning, bool), share=0.25):
                # Beside “Points” for one night, “Total” is the season's.
                found.append(
                    (not cells, not re.search("total|итог|всего|сумма", fold(title)), doubt, index, meaning)
                )
    best = {meaning: index for *_order, index, meaning in sorted(found, reverse=True)}
    name = [SURNAME, GIVEN_NAME, PATRONYMIC]
    if FULL_NAME in best and (values[best[FULL_NAME]] or SURNAME not in best):
        name = [FULL_NAME]
    elif not best.keys() & {SURNAME, GIVEN_NAME}:
        name = [PERSON]
    for meaning, index in best.items():
        if meaning in name or meaning not in NAME_PARTS:
            layout.columns[index] = Column.NAME if meaning in name else meaning


def _find_grid(layout: Layout, values: list[list[str]], sample: list[Row]) -> None:
    """Columns for each night, for each place or for each player. Any other place is the season's."""
    columns, titles = layout.columns, list(enumerate(layout.titles))
    days = next((cells for cells in values if _mostly(cells, is_date)), [])
    grid: dict[int, str] = {}
    if not days and (dated := [index for index, title in titles if describe_night(title)]):
        said = {i: found.meaning for i in dated if (found := recognise(layout.titles[i]))}
        grid = {
            i: held for i, held in said.items() if held in (Column.PLACE, Column.BUY_IN, Column.CHIPS_WON)
        }
        grid |= {
            i: Column.NAME
            for i in dated
            if _mostly(values[i], _is_name) and said.get(i, PERSON) in NAME_PARTS
        }
        plain = [i for i in dated if said.get(i) in (None, Column.DATE, Column.TITLE) and i not in grid]
        if Column.PLACE not in grid.values() and _holds_places(layout, values, sample, plain):
            grid |= dict.fromkeys(plain, Column.PLACE)
    elif (
        len(named := [i for i, title in titles if _place_heading(title) and _mostly(values[i], _is_name)]) > 1
    ):
        grid = dict.fromkeys(named, Column.NAME)
        columns[:] = [Column.IGNORED if held == Column.PLACE else held for held in columns]
    elif not {Column.NAME, Column.PLACE} & {*columns} and 2 * len(set(days)) > len(days):
        players = [i for i, title in titles if _is_name_over_places(title) and _mostly(values[i], _is_mark)]
        grid = dict.fromkeys(players if len(players) > 1 else (), Column.PLACE)
    for index, held in enumerate(columns):
        is_displaced = held in grid.values() or (held == Column.DATE and grid and not values[index])
        columns[index] = grid.get(index, Column.IGNORED if is_displaced else held)


def _holds_places(layout: Layout, values: list[list[str]], sample: list[Row], nights: list[int]) -> bool:
    """Whether the numbers under bare dates are places. A club's grid may as well hold points."""
    labels = [cell for row in (*layout.above, *layout.headings) for cell in row.filled]
    if pivot := next(filter(PIVOT.match, labels), ""):
        return bool(recognise(pivot, [Column.PLACE]))
    sums = [str(sum(place_in(row.cell(index)) or 0 for index in nights)) for row in sample]
    for index, title in enumerate(layout.titles):
        if len(set(sums)) > 1 and _means(title, [Column.POINTS]) and [r.cell(index) for r in sample] == sums:
            # A total of places puts the least first.
            return is_totals([title]) and sums != sorted(sums, key=int, reverse=True)
    played = [values[index] for index in nights if any(map(place_in, values[index]))]
    return bool(played) and 2 * sum(1 in map(place_in, cells) for cells in played) >= len(played)


def _by_cells(layout: Layout, values: list[list[str]], wanted: Sequence[Column], amount: Column) -> None:
    """Fill in what the headings left open. Under a heading that is not known, a number is never an amount."""
    columns, titles = layout.columns, layout.titles

    def free(test: Callable[[str], object]) -> list[int]:
        return [i for i, held in enumerate(columns) if held == Column.IGNORED and _mostly(values[i], test)]

    def take(column: Column, found: list[int]) -> None:
        """Two columns that both fit are left for the organiser to choose from."""
        if column in wanted and column not in columns and len(found) == 1:
            columns[found[0]] = column

    take(Column.EMAIL, free(lambda cell: EMAIL.search(cell) and not _is_words(cell))[:1])
    take(Column.PHONE, free(PHONE.fullmatch)[:1])
    take(Column.EMAIL, free(lambda cell: EMAIL.fullmatch(cell) or PHONE.fullmatch(cell))[:1])
    take(Column.GAME, free(lambda cell: fold(cell) in games_by_word()))
    if not any(Column.DATE in said for said, _group in layout.groups()):
        take(Column.DATE, free(is_date))
    is_grid = Column.PLACE in wanted and any(Column.NAME in said for said, _group in layout.groups())
    words = [i for i in free(_is_name) if not is_label(titles[i]) or recognise(titles[i]) or not i]
    if words and not (
        is_grid or Column.NAME in columns or (Column.NICKNAME in columns and Column.CHIPS not in wanted)
    ):
        first, *others = sorted(words, key=lambda index: len(values[index]) < 0.8 * max(map(len, values)))
        columns[first] = Column.NAME
        if others and not layout.headings and Column.PLACE not in wanted:
            is_split = len(values[first]) == len(values[others[0]]) and _mostly(
                values[first], lambda c: " " not in c
            )
            columns[others[0]] = Column.NAME if is_split else Column.NICKNAME
            if is_split and others[1:]:
                is_patronymic = _mostly(values[others[1]], lambda cell: fold(cell).endswith(("ич", "на")))
                columns[others[1]] = Column.NAME if is_patronymic else Column.NICKNAME
    # “№” beside a list of names may only count the rows, but beside a column for each night it is the place.
    has_nights = Column.PLACE in wanted and any(Column.DATE in said for said, _group in layout.groups())
    places = [i for i in free(place_in) if 1 in map(place_in, values[i]) and not DATE.search(titles[i])]
    if has_nights or not any(_place_heading(title) for title in titles):
        take(
            Column.PLACE,
            [i for i in places if has_nights or not titles[i] or _is_name_over_places(titles[i])],
        )
    if not layout.headings:
        take(amount, [index for index in free(is_number) if not _counts_rows(values[index])])


def _mostly(cells: Sequence[str], test: Callable[[str], object], share: float = 0.5) -> bool:
    return sum(bool(test(cell)) for cell in cells[:200]) > share * len(cells[:200])


def _means(cell: str, meanings: Sequence[str]) -> bool:
    heading = recognise(cell)
    return heading is not None and heading.doubt < LOOSE and heading.meaning in meanings


def _place_heading(title: str) -> int | None:
    parts = (re.sub(r" (name|player|имя|игрок)$", "", part, flags=re.I) for part in title.split(" / "))
    return next(filter(None, map(place_in, parts)), None)


def _is_name_over_places(title: str) -> bool:
    name = title.split(" / ")[0]
    return bool(re.search(r"[^\W\d]{3}", name)) and _is_name(name) and not is_label(name)


def _is_mark(cell: str) -> bool:
    return bool(place_in(cell) or ABSENT.fullmatch(cell))


def _counts_rows(cells: list[str]) -> bool:
    numbers = [int(digits) for cell in cells if (digits := cell.rstrip(".)")[:9]).isdecimal()]
    return len(numbers) == len(cells) and numbers == sorted(set(numbers)) and numbers[-1] <= 2 * len(numbers)
