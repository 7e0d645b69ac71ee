"""Finding a roster's headings, and deciding what each column holds."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from league.players.roster.headings import (
    FULL_NAME,
    GIVEN_NAME,
    NAMES,
    PATRONYMIC,
    PERSON,
    SURNAME,
    VOCABULARY,
    Column,
)
from league.sheets.columns import LOOSE, is_remark, is_totals
from league.sheets.numbers import looks_like_number
from league.sheets.sheet import Row
from league.spelling import fold

TITLE = re.compile(
    r"\b(список|состав|клуба?|игроки|участники|члены|сезон|турнир|лига|отчет"
    r"|list|roster|club|members|players|season|tournament|league|report|export)\b"
)
NOTHING = re.compile(r"[-–—?. ]*|n/?a|#n/a|#н/д|н/д|нет|null|none|nan|\\n|не указан[ао]?", re.I)


class Layout(NamedTuple):
    headings: Row | None
    above: list[Row]
    body: list[Row]
    columns: list[str]
    """A `Column` for each. Several may be the name, which is then joined in the file's order."""


def find_layout(rows: list[Row]) -> Layout:
    headings = VOCABULARY.find_headings(rows) or _lone_heading(rows)
    start = rows.index(headings) + 1 if headings else _count_titles(rows)
    if headings is None and _heads_figures(rows[start:]):
        headings, start = rows[start], start + 1
    body = rows[start:]
    sample = [row for row in body[:500] if not is_totals(row) and not is_remark(row)]
    width = max(max(index for index, cell in enumerate(row.cells) if cell) for row in rows) + 1
    values = [
        [row.cell(index) for row in sample if not NOTHING.fullmatch(row.cell(index))]
        for index in range(width)
    ]
    columns = _by_headings(headings, values) if headings else [Column.IGNORED.value] * width
    _by_content(columns, values, headings)
    if width == 1:
        columns = [Column.NAME.value]
    return Layout(headings, [row for row in rows[:start] if row is not headings], body, columns)


def is_name_heading(cell: str) -> bool:
    heading = VOCABULARY.recognise(cell)
    return heading is not None and heading.meaning in NAMES and heading.doubt < LOOSE


def _lone_heading(rows: list[Row]) -> Row | None:
    """A row with one known heading counts only near the top, and only if that heading is the name's."""
    found = [row for row in rows[: _count_titles(rows) + 3] if any(map(is_name_heading, row.cells))]
    return max(found, key=lambda row: len(row.filled), default=None)


def _count_titles(rows: list[Row]) -> int:
    for count, row in enumerate(rows[:-1]):
        stands_apart = len(row.filled) == 1 and rows[count + 1].number > row.number + 1
        is_dated = stands_apart and re.search(r"\b20\d\d\b", row.filled[0])
        if not (is_remark(row) or is_dated or (len(row.filled) <= 2 and TITLE.search(fold(row.filled[0])))):
            return count
    return len(rows) - 1


def _heads_figures(rows: list[Row]) -> bool:
    """Whether the first row is all words, with one of them over a column of numbers or addresses."""
    first, rest = rows[0], rows[1:50]
    return all(map(_is_text, first.filled)) and any(
        not NOTHING.fullmatch(cell)
        and _mostly([row.cell(index) for row in rest if row.cell(index)], lambda value: not _is_text(value))
        for index, cell in enumerate(first.cells)
    )


def _by_headings(headings: Row, values: list[list[str]]) -> list[str]:
    found = [
        (not values[index], heading.doubt, index, heading.meaning)
        for index in range(len(values))
        if (heading := VOCABULARY.recognise(headings.cell(index)))
    ]
    best: dict[str, int] = {}
    for _empty, _doubt, index, meaning in sorted(found):
        # “Player” may head a column of membership numbers.
        if meaning != PERSON or not _mostly(values[index], str.isdigit):
            best.setdefault(meaning, index)
    if FULL_NAME in best and (values[best[FULL_NAME]] or SURNAME not in best):
        name = [FULL_NAME]
    elif PERSON in best and not best.keys() & {SURNAME, GIVEN_NAME}:
        name = [PERSON]
    else:
        name = [SURNAME, GIVEN_NAME, PATRONYMIC]
    columns = [Column.IGNORED.value] * len(values)
    for meaning, index in best.items():
        if meaning in name or meaning not in NAMES:
            columns[index] = str(Column.NAME if meaning in name else meaning)
    return columns


def _by_content(columns: list[str], values: list[list[str]], headings: Row | None) -> None:
    """Fill in what the headings left open. A heading that is not known never gives chips."""

    def free(test: Callable[[str], object]) -> list[int]:
        return [
            i for i, column in enumerate(columns) if column == Column.IGNORED and _mostly(values[i], test)
        ]

    for column, test in ((Column.EMAIL, _is_email), (Column.PHONE, _is_phone)):
        if column not in columns and (found := free(test)):
            columns[found[0]] = column.value
    if Column.NAME not in columns and (words := free(_is_text)):
        first, *others = sorted(words, key=lambda index: len(values[index]) < 0.8 * max(map(len, values)))
        columns[first] = Column.NAME.value
        if others and not headings:
            pair = values[first], values[others[0]]
            is_split = len(pair[0]) == len(pair[1]) and _mostly(pair[0], lambda cell: " " not in cell)
            columns[others[0]] = str(Column.NAME if is_split else Column.NICKNAME)
            if is_split and others[1:]:
                is_patronymic = _mostly(values[others[1]], lambda cell: fold(cell).endswith(("ич", "на")))
                columns[others[1]] = str(Column.NAME if is_patronymic else Column.NICKNAME)
    if not headings:
        figures = [index for index in free(looks_like_number) if not _counts_rows(values[index])]
        if len(figures) == 1:
            columns[figures[0]] = Column.CHIPS.value


def _mostly(values: Sequence[str], test: Callable[[str], object]) -> bool:
    return 2 * sum(bool(test(value)) for value in values) > len(values)


def _is_email(cell: str) -> bool:
    return bool(re.search(r"\w@\w", cell))


def _is_phone(cell: str) -> bool:
    return bool(re.fullmatch(r"\+?(?:[ ()-]*\d){10,15}", cell))


def _is_text(cell: str) -> bool:
    return bool(re.search(r"[^\W\d]|[№#]", cell)) and not _is_email(cell) and not looks_like_number(cell)


def _counts_rows(values: list[str]) -> bool:
    numbers = [int(digits) for value in values if (digits := value.rstrip(".)")[:9]).isdecimal()]
    return len(numbers) == len(values) and numbers == sorted(set(numbers)) and numbers[-1] <= 2 * len(numbers)
