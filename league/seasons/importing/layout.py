"""Finding the headings of a sheet of results, and deciding what each column holds."""

import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.players.roster.files import likeliest_sheet, read_sheets
from league.players.roster.headings import FULL_NAME, GIVEN_NAME, PATRONYMIC, PERSON, SURNAME
from league.players.roster.layout import NOTHING, is_name_heading
from league.refusals import Refused
from league.seasons.importing.cells import PLACE, game_named
from league.seasons.importing.dates import looks_like_date
from league.seasons.importing.headings import VOCABULARY, Column
from league.seasons.importing.lines import split_night_line, split_points_line
from league.sheets.columns import is_remark, is_totals
from league.sheets.numbers import find_decimal_mark, looks_like_number
from league.sheets.sheet import SPARE_ROWS, Row, Sheet

TOTAL_WORDS = ("итого", "всего", "сумма", "total")


class Choices(NamedTuple):
    """What the organiser has said. Whatever is left empty is worked out."""

    sheet: int | None = None
    encoding: str = ""
    decimal_mark: str = ""
    date_order: str = ""
    columns: Sequence[str] = ()


class Table(NamedTuple):
    sheets: list[Sheet]
    sheet: Sheet
    choices: Choices
    headings: Row | None
    body: list[Row]
    columns: list[str]

    def where(self, column: Column) -> list[int]:
        return [index for index, held in enumerate(self.columns) if held == column]

    def cell(self, row: Row, column: Column) -> str:
        found = [row.cell(index) for index in self.where(column)]
        return found[0] if len(found) == 1 else " ".join(filter(None, found))

    def decimal_mark(self, column: Column) -> str:
        cells = (self.cell(row, column) for row in self.body)
        whole = column != Column.POINTS
        return self.choices.decimal_mark or find_decimal_mark(
            cells, whole=whole, separator=self.sheet.separator
        )

    def is_aside(self, row: Row) -> bool:
        """Totals, a remark, or the headings again."""
        return (
            is_totals(row)
            or is_remark(row)
            or (self.headings is not None and row.cells == self.headings.cells)
        )

    def require_whole(self, row: Row) -> None:
        if self.headings and self.sheet.separator == "," and any(row.cells[len(self.headings.cells) :]):
            message = _("There are more cells than headings. Put quotation marks round a value with a comma.")
            raise Refused(message)


def read_table(data: bytes, wanted: Sequence[Column], choices: Choices | None = None) -> Table:
    choices = choices or Choices()
    sheets = read_sheets(data, VOCABULARY, choices.encoding)
    chosen = choices.sheet is not None and choices.sheet < len(sheets)
    sheet = sheets[choices.sheet or 0 if chosen else likeliest_sheet(sheets, VOCABULARY)]
    rows, of_nights = sheet.rows, Column.DATE in wanted
    split = split_night_line if of_nights else split_points_line
    if _is_typed(sheet, split):
        headings, body = None, [Row(row.number, split(",".join(row.filled))) for row in rows]
        columns = [Column.DATE, Column.NAME, Column.PLACE] if of_nights else [Column.NAME, Column.POINTS]
        held = [column.value for column in columns]
    else:
        headings = _find_headings(rows, of_nights)
        body = rows[rows.index(headings) + 1 :] if headings else rows
        held = _columns(headings, body, wanted)
    if len(choices.columns) == len(held) and set(choices.columns) <= set(wanted):
        held = list(choices.columns)
    return Table(sheets, sheet, choices, headings, body, held)


def _is_typed(sheet: Sheet, split: Callable[[str], tuple[str, ...]]) -> bool:
    """Lines of text, in which a comma is part of a date or of a number."""
    whole = [row.filled[0] for row in sheet.rows if len(row.filled) == 1]
    if len(whole) == len(sheet.rows):
        return True
    narrow = sheet.separator == "," and all(len(row.filled) <= 2 for row in sheet.rows)
    return narrow and not VOCABULARY.find_headings(sheet.rows) and sum(bool(split(w)[-1]) for w in whole) > 1


def _find_headings(rows: list[Row], of_nights: bool) -> Row | None:
    def heads(row: Row) -> bool:
        dates = of_nights and sum(map(looks_like_date, row.filled)) > 1
        return dates or (len(row.filled) > 1 and any(map(is_name_heading, row.cells)))

    return VOCABULARY.find_headings(rows) or next(filter(heads, rows[:SPARE_ROWS]), None)


def _columns(headings: Row | None, body: list[Row], wanted: Sequence[Column]) -> list[str]:
    sample = [row for row in body[:500] if len(row.filled) > 1 and not is_totals(row)]
    width = max(index + 1 for row in (*body, headings) if row for index, cell in enumerate(row.cells) if cell)
    values = [[c for row in sample if not NOTHING.fullmatch(c := row.cell(index))] for index in range(width)]
    columns = _by_headings(headings, values, wanted) if headings else [Column.IGNORED.value] * width

    def free(test: Callable[[str], object]) -> list[int]:
        open_ = (index for index, column in enumerate(columns) if column == Column.IGNORED)
        return [i for i in open_ if 2 * sum(bool(test(value)) for value in values[i]) > len(values[i])]

    def take(column: Column, found: list[int]) -> None:
        """Two columns that both fit are left for the organiser to choose from."""
        if column in wanted and column not in columns and len(found) == 1:
            columns[found[0]] = column.value

    if Column.NIGHT not in columns:
        take(Column.DATE, free(looks_like_date))
        take(Column.GAME, free(game_named))
    if Column.NICKNAME not in columns:
        take(Column.NAME, free(lambda cell: re.search(r"[^\W\d]{2}", cell) and not PLACE.fullmatch(cell))[:1])
    if not headings:
        take(Column.PLACE, free(PLACE.fullmatch))
        take(Column.POINTS, free(looks_like_number))
    return columns


def _by_headings(headings: Row, values: list[list[str]], wanted: Sequence[Column]) -> list[str]:
    found = [
        # Beside “Points” for one night, “Total” is the season's.
        (not values[index], not headings.cell(index).casefold().startswith(TOTAL_WORDS), heading.doubt, index)
        for index in range(len(values))
        if (heading := VOCABULARY.recognise(headings.cell(index)))
    ]
    best: dict[str, int] = {}
    for *_order, index in sorted(found):
        if heading := VOCABULARY.recognise(headings.cell(index)):
            best.setdefault(heading.meaning, index)
    names = next(
        n for n in ([FULL_NAME], [SURNAME, GIVEN_NAME, PATRONYMIC], [PERSON], []) if not n or best.keys() & n
    )
    columns = [Column.IGNORED.value] * len(values)
    for meaning, index in best.items():
        if meaning in names or meaning in wanted:
            columns[index] = str(Column.NAME if meaning in names else meaning)
    dated = [index for index in range(len(values)) if looks_like_date(headings.cell(index))]
    if dated and Column.NIGHT in wanted and Column.DATE not in columns:
        # In a grid with a column for each night, “Place” is the place in the season.
        columns = [Column.IGNORED.value if held == Column.PLACE else held for held in columns]
        for index in dated:
            columns[index] = Column.NIGHT.value
    return columns
