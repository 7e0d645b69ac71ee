"""Detecting a sheet's layout: where its headings are, and what each column holds.

The cells under a heading count for more than the heading itself.
"""

import re
from collections.abc import Callable, Sequence

from league.sheets import lines
from league.sheets.files import SPARE_ROWS, Row, Sheet
from league.sheets.headings import (
    LOOSE,
    NAME_PARTS,
    Column,
    count_headings,
    is_label,
    is_remark,
    is_totals,
    match_heading,
)
from league.sheets.layout import (
    ABSENT,
    SAMPLE_ROWS,
    Layout,
    is_name,
    is_name_heading,
    is_words,
    place_in_heading,
)
from league.sheets.values import (
    DATE,
    NOTHING,
    SERIAL_DATE,
    games_by_word,
    is_date,
    is_number,
    parse_place,
    read_date,
)
from league.spelling import EMAIL, PHONE, fold, split_contacts

TITLE = re.compile(
    r"\b(список|состав|клуба?|игроки|участники|члены|сезон|турнир|лига|отчет"
    r"|list|roster|club|members|players|season|tournament|league|report|export)\b"
)
YES_OR_NO = re.compile(r"yes|no|true|false|да|нет|\+", re.I)
ROUND = re.compile(r"(round|night|week|game|r|тур|вечер|этап|игра) ?№?\d+|\d+(-?й)? (тур|вечер|этап)", re.I)


# A heading is accepted only if the cells under it pass its test. Amounts have none: a bad one is reported.
CELL_TESTS: dict[str, Callable[[str], object]] = {
    **dict.fromkeys(NAME_PARTS, lambda cell: is_words(cell) or cell.startswith("?") or "=" in cell),
    Column.NICKNAME: lambda cell: split_contacts(cell)[0],
    Column.EMAIL: lambda cell: "@" in cell,
    Column.PHONE: lambda cell: re.search(r"\d|#", cell) and "@" not in cell,
    Column.DATE: lambda cell: DATE.search(cell) or SERIAL_DATE.fullmatch(cell),
    Column.PLACE: lambda cell: parse_place(cell) or is_number(cell),
    Column.GAME: is_words,
    Column.TEAM: lambda cell: (
        not (is_date(cell) or "@" in cell or PHONE.fullmatch(cell) or YES_OR_NO.fullmatch(cell))
    ),
    Column.TITLE: lambda cell: not is_date(cell),
}


def find_layout(sheet: Sheet, wanted: Sequence[Column]) -> Layout:
    """`wanted` is the columns that this kind of sheet may have. If it has places, it may be a grid."""
    rows, of_nights = sheet.rows, Column.PLACE in wanted
    start, end = _find_headings(rows, of_nights)
    headings, body = rows[start:end], rows[end:]
    width = max(max(index for index, cell in enumerate(row.cells) if cell) for row in rows) + 1
    sample = [row for row in body[:SAMPLE_ROWS] if not (is_totals(row.filled) or is_remark(row.filled))]
    values = [[c for row in sample if not NOTHING.fullmatch(c := row.cell(index))] for index in range(width)]
    layout = Layout(rows[:start], headings, body, _join_headings(headings, width), [Column.IGNORED] * width)
    is_table = any(len(row.filled) > 1 for row in headings)
    amount = Column.POINTS if Column.POINTS in wanted else Column.CHIPS
    has_places = any(_mostly(cells, parse_place) and 1 in map(parse_place, cells) for cells in values)
    if of_nights and not (is_table or has_places):
        columns = list[str](lines.NIGHT_COLUMNS)
        return Layout([], [], list(lines.night_rows(rows)), [""] * len(columns), columns)
    names = body[0].filled if len(body) == 1 and sheet.separator == "," and not headings else []
    if all(map(is_name, names)) and len(lines.split_names(",".join(names))) > 1:
        body = [Row(number, (name,)) for number, name in enumerate(names, body[0].number)]
        return Layout(rows[:end], [], body, [""], [Column.NAME])
    # In typed lines a comma is part of a number.
    is_typed = (width == 1 or sheet.separator == ",") and lines.end_in_amounts([r.filled[0] for r in body])
    if not (of_nights or is_table) and (is_typed or (width == 1 and amount == Column.POINTS)):
        body = [Row(row.number, lines.split_amount(",".join(row.filled))) for row in body]
        return Layout(rows[:end], [], body, ["", ""], [Column.NAME, amount])
    _assign_by_headings(layout, values, wanted)
    if of_nights:
        _find_grid(layout, values, sample)
    _assign_by_cells(layout, values, wanted, amount)
    return layout._replace(columns=[Column.NAME]) if width == 1 else layout


def heading_score(cells: Sequence[str], wanted: Sequence[str] = Column.values) -> int:
    """How many kinds of heading a row has. A grid's run of dates or of places counts as two."""
    filled = [cell for cell in cells if cell]
    if Column.PLACE not in wanted:
        return count_headings(filled, wanted)
    dates = sum(is_date(cell) for cell in filled)
    places = [place for cell in filled if (place := parse_place(cell))]
    has_places = places[:2] == [1, 2] and not dates and all(parse_place(c) or is_label(c) for c in filled)
    return count_headings(filled, wanted) + 2 * (dates > 1 or has_places)


def _find_headings(rows: list[Row], of_nights: bool) -> tuple[int, int]:
    """Where the rows of headings start and end. With none, both are where the titles end."""
    known = [column for column in Column if of_nights or column != Column.PLACE]
    scores = [heading_score(row.cells, known) for row in rows[:SPARE_ROWS]]
    titles = _count_titles(rows)
    # A row with one known heading counts only near the top, and only if it is one that the sheet needs.
    needed = [*NAME_PARTS, *(Column.DATE, Column.PLACE) * of_nights]
    lone = [row for row in rows[: titles + 3] if any(_is_heading_for(cell, needed) for cell in row.filled)]
    if max(scores) > 1:
        start = scores.index(max(scores))
    elif lone:
        start = rows.index(max(lone, key=lambda row: len(row.filled)))
    elif _looks_like_headings(rows[titles:], of_nights):
        start = titles
    else:
        return titles, titles
    end = start + 1
    while end < min(len(rows), start + 3) and _continues_headings(rows[end]):
        end += 1
    if start and rows[start - 1].number + 1 == rows[start].number and len(rows[start - 1].filled) > 1:
        upper, lower = rows[start - 1], rows[start]
        has_dates = of_nights and sum(len(DATE.findall(cell)) == 1 for cell in upper.filled) > 1
        fills_gap = any(
            _is_heading_for(cell, needed) and not lower.cell(i) for i, cell in enumerate(upper.cells)
        )
        if has_dates or fills_gap or len(set(lower.filled)) < len(lower.filled):
            start -= 1
    return start, end


def _count_titles(rows: list[Row]) -> int:
    for count, row in enumerate(rows[:-1]):
        first, filled = row.filled[0], row.filled
        stands_apart = rows[count + 1].number > row.number + 1 or is_label(first)
        is_dated = len(filled) == 1 and stands_apart and re.search(r"\b20\d\d\b", first)
        is_title = len(filled) <= 2 and TITLE.search(fold(first)) and not EMAIL.search(" ".join(filled))
        is_entry = re.search(r"\w: [-−\d][\d ,.]*( \w+)?$", first)
        if not (is_dated or is_title or (is_remark(filled) and not is_entry)):
            return count
    return len(rows) - 1


def _looks_like_headings(rows: list[Row], of_nights: bool) -> bool:
    """Whether the first row is all words or dates, with numbers or addresses under one of them."""
    cells = {index: cell for index, cell in enumerate(rows[0].cells) if not NOTHING.fullmatch(cell)}
    under = ([row.cell(index) for row in rows[1:50] if row.cell(index)] for index in cells)
    are_words = all(is_words(cell) or (of_nights and i and is_date(cell)) for i, cell in cells.items())
    return are_words and any(_mostly(column, lambda cell: not is_words(cell)) for column in under)


def _continues_headings(row: Row) -> bool:
    """Whether it is the lower of two rows of headings, the headings in another language, or units."""
    filled = row.filled
    if not row.cell(0) and len(filled) > 1 and list(map(parse_place, filled)) == [*range(1, len(filled) + 1)]:
        return True
    if any((is_number(cell) or "@" in cell) and not is_date(cell) for cell in filled):
        return False
    dates = sum(map(is_date, filled))
    labels = sum(is_label(cell) or bool(ROUND.fullmatch(cell)) for cell in filled) + dates * (dates > 1)
    return 2 * labels > len(filled) and (len(filled) > 1 or not row.cell(0))


def _join_headings(headings: list[Row], width: int) -> list[str]:
    """Each column's full heading. A merged cell covers the lower headings to its right until one repeats."""
    parts: list[list[str]] = [[] for _index in range(width)]
    for row in reversed(headings):
        merged, under = "", list[list[str]]()
        for index, lower in enumerate(parts):
            if row.cell(index) or not lower or lower in under:
                merged, under = row.cell(index) if lower else "", []
            under.append(list(lower))
            if part := row.cell(index) or merged:
                lower.append(str(read_date(part)) if SERIAL_DATE.fullmatch(part) else part)
    return [" / ".join(lower) for lower in parts]


def _assign_by_headings(layout: Layout, values: list[list[str]], wanted: Sequence[Column]) -> None:
    # Trikon's own export is trusted, however odd its cells look.
    is_export = any(_is_heading_for(title, [Column.ID]) for title in layout.titles)
    found = []
    for index, (title, cells) in enumerate(zip(layout.titles, values, strict=True)):
        if (heading := match_heading(title, wanted)) and not (Column.PLACE in wanted and DATE.search(title)):
            looseness, meaning = heading
            if meaning == Column.GAME and _mostly(cells, is_number):
                meaning = Column.TITLE
            if meaning == Column.TEAM and len(set(cells)) == len(cells) and _mostly(cells, is_number):
                # “Club no.” is each member's own number.
                continue
            if is_export or not cells or _mostly(cells, CELL_TESTS.get(meaning, bool), share=0.25):
                # Beside “Points” for one night, “Total” is the season's.
                is_total = re.search("total|итог|всего|сумма", fold(title))
                found.append((not cells, not is_total, looseness, index, meaning))
    best = {meaning: index for *_order, index, meaning in sorted(found, reverse=True)}
    full_name, surname, given_name, patronymic, person = NAME_PARTS
    name = [surname, given_name, patronymic] if best.keys() & {surname, given_name} else [person]
    if full_name in best and (values[best[full_name]] or surname not in best):
        name = [full_name]
    for meaning, index in best.items():
        if meaning in name or meaning not in NAME_PARTS:
            layout.columns[index] = Column.NAME if meaning in name else meaning


def _find_grid(layout: Layout, values: list[list[str]], sample: list[Row]) -> None:
    """Find columns for each night, place or player. Any other column of places is the season's ranking."""
    columns, titles = layout.columns, list(enumerate(layout.titles))
    days = next((cells for cells in values if _mostly(cells, is_date)), [])
    dated = [index for index, title in titles if lines.describe_night(title)]
    names = [index for index, _title in titles if _mostly(values[index], is_name)]
    grid: dict[int, str] = {}
    if len(dated) > bool(days):
        implied = {index: found.meaning for index in dated if (found := match_heading(layout.titles[index]))}
        grid = {i: it for i, it in implied.items() if it in (Column.PLACE, Column.BUY_IN, Column.CHIPS_WON)}
        # Words under a bare date are names, but beside a night's places they are remarks unless so headed.
        over_names = NAME_PARTS if grid else (*NAME_PARTS, None)
        grid |= {i: Column.NAME for i in dated if i in names and implied.get(i) in over_names}
        plain = [i for i in dated if implied.get(i) in (None, Column.DATE, Column.TITLE) and i not in grid]
        if Column.PLACE not in grid.values() and _holds_places(layout, values, sample, plain):
            grid |= dict.fromkeys(plain, Column.PLACE)
        given = [*grid.values(), Column.DATE]
    elif len(placed := [index for index in names if place_in_heading(layout.titles[index])]) > 1:
        grid, given = dict.fromkeys(placed, Column.NAME), [Column.NAME, Column.PLACE]
    elif not {Column.NAME, Column.PLACE} & {*columns} and 2 * len(set(days)) > len(days):
        players = [
            i for i, title in titles if is_name_heading(title) and _mostly(values[i], _is_place_or_absent)
        ]
        grid, given = dict.fromkeys(players if len(players) > 1 else (), Column.PLACE), []
    if grid:
        columns[:] = [grid.get(i, Column.IGNORED if it in given else it) for i, it in enumerate(columns)]


def _holds_places(layout: Layout, values: list[list[str]], sample: list[Row], nights: list[int]) -> bool:
    """Whether the numbers under bare dates are places. A club's grid may as well hold points."""
    if layout.pivot_title:
        return bool(match_heading(layout.pivot_title, [Column.PLACE]))
    sums = [str(sum(parse_place(row.cell(index)) or 0 for index in nights)) for row in sample]
    for index, title in enumerate(layout.titles):
        if (
            len(set(sums)) > 1
            and _is_heading_for(title, [Column.POINTS])
            and [r.cell(index) for r in sample] == sums
        ):
            # A total of places puts the least first.
            return is_totals([title]) and sums != sorted(sums, key=int, reverse=True)
    played = [values[index] for index in nights if any(map(parse_place, values[index]))]
    return bool(played) and 2 * sum(1 in map(parse_place, cells) for cells in played) >= len(played)


def _assign_by_cells(
    layout: Layout, values: list[list[str]], wanted: Sequence[Column], amount: Column
) -> None:
    """Guess the remaining columns from their cells. A number under an unknown heading is never an amount."""
    columns, titles = layout.columns, layout.titles

    def free(test: Callable[[str], object]) -> list[int]:
        return [i for i, kind in enumerate(columns) if kind == Column.IGNORED and _mostly(values[i], test)]

    def take(column: Column, found: list[int]) -> None:
        """Two columns that both fit are left for the organiser to choose from."""
        if column in wanted and column not in columns and len(found) == 1:
            columns[found[0]] = column

    take(Column.EMAIL, free(lambda cell: EMAIL.search(cell) and not is_words(cell))[:1])
    take(Column.PHONE, free(PHONE.fullmatch)[:1])
    take(Column.EMAIL, free(lambda cell: EMAIL.fullmatch(cell) or PHONE.fullmatch(cell))[:1])
    take(Column.GAME, free(lambda cell: fold(cell) in games_by_word()))
    in_headings = {
        kind for implied, _group in layout.grid_groups() for kind in implied if Column.PLACE in wanted
    }
    if Column.DATE not in in_headings:
        take(Column.DATE, free(is_date))
    words = [i for i in free(is_name) if not is_label(titles[i]) or match_heading(titles[i]) or not i]
    if Column.NICKNAME in columns:
        # The nickname can stand for the name, so a town or a team must not be taken for it.
        words = [i for i in words if Column.CHIPS in wanted and _mostly(values[i], lambda cell: " " in cell)]
    if words and Column.NAME not in {*columns, *in_headings}:
        first, *others = sorted(words, key=lambda index: len(values[index]) < 0.8 * max(map(len, values)))
        columns[first] = Column.NAME
        if others and not layout.headings and Column.PLACE not in wanted:
            is_full = len(values[first]) == len(values[others[0]])
            is_split = is_full and _mostly(values[first], lambda cell: " " not in cell)
            columns[others[0]] = Column.NAME if is_split else Column.NICKNAME
            if is_split and others[1:]:
                is_patronymic = _mostly(values[others[1]], lambda cell: fold(cell).endswith(("ич", "на")))
                columns[others[1]] = Column.NAME if is_patronymic else Column.NICKNAME
    places = [i for i in free(parse_place) if 1 in map(parse_place, values[i]) and not DATE.search(titles[i])]
    if Column.DATE not in in_headings:
        # “№” beside a list of names may only count the rows. Beside a column for each night it is the place.
        places = [i for i in places if not titles[i] or is_name_heading(titles[i])]
    if Column.PLACE not in in_headings:
        take(Column.PLACE, places)
    if not layout.headings:
        take(amount, [index for index in free(is_number) if not _is_row_numbers(values[index])])


def _mostly(cells: Sequence[str], test: Callable[[str], object], share: float = 0.5) -> bool:
    return sum(bool(test(cell)) for cell in cells[:200]) > share * len(cells[:200])


def _is_heading_for(cell: str, meanings: Sequence[str]) -> bool:
    heading = match_heading(cell)
    return heading is not None and heading.looseness < LOOSE and heading.meaning in meanings


def _is_place_or_absent(cell: str) -> bool:
    return bool(parse_place(cell) or ABSENT.fullmatch(cell))


def _is_row_numbers(cells: list[str]) -> bool:
    numbers = [int(digits) for cell in cells if (digits := cell.rstrip(".)")[:9]).isdecimal()]
    return len(numbers) == len(cells) and numbers == sorted(set(numbers)) and numbers[-1] <= 2 * len(numbers)
