"""From the rows of a sheet to nights, each with its players and their places."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from functools import cache
from typing import NamedTuple

from django.utils.translation import gettext as _

from league.players.models import Player
from league.players.roster.layout import NOTHING
from league.players.roster.reading import Problem
from league.refusals import Refused
from league.seasons.importing.cells import read_game, read_place, read_whole
from league.seasons.importing.dates import find_order, looks_like_date, read_date
from league.seasons.importing.headings import Column
from league.seasons.importing.layout import Table
from league.seasons.importing.names import Names
from league.seasons.importing.plans import Plan
from league.seasons.models import MOST_POINTS
from league.seasons.past_nights import check_day
from league.sheets.sheet import MAX_ROWS, Row
from league.spelling import fold


class Mark(NamedTuple):
    """One player's place on one night, as written."""

    row: Row
    day: str
    game: str
    title: str
    place: str


class Placed(NamedTuple):
    row: int
    player: Player
    place: int
    chips_won: int | None


@dataclass
class Draft:
    day: date
    game: str
    title: str
    buy_in: int | None = None
    placed: list[Placed] = field(default_factory=list)
    spoiled: bool = False
    """A row of it has a problem. Points depend on the whole field, so no part of it may be saved."""


def read_drafts(table: Table, usual_game: str, plan: Plan) -> list[Draft]:
    """Problems, and the rows that are passed over, go into the plan."""
    marks = list(_down_the_grid(table, plan) if table.where(Column.NIGHT) else _down_the_list(table, plan))
    order, names = table.choices.date_order or find_order(mark.day for mark in marks), Names()
    marks_of = {column: table.decimal_mark(column) for column in (Column.BUY_IN, Column.CHIPS_WON)}
    drafts: dict[tuple[date, str, str], Draft] = {}

    @cache
    def draft_for(day: str, game: str, title: str) -> Draft | str:
        try:
            if not day:
                raise Refused(_("There is no date. Type it, or delete the row."))
            check_day(when := read_date(day, order))
            game = read_game(game) if game else usual_game
        except Refused as refusal:
            return refusal.message
        return drafts.setdefault((when, game, fold(title)), Draft(when, game, title))

    def amount(row: Row, column: Column, least: int) -> int | None:
        cell = table.cell(row, column)
        return None if NOTHING.fullmatch(cell) else read_whole(cell, marks_of[column], least=least)

    found = [draft_for(mark.day, mark.game, mark.title) for mark in marks]
    times, told = Counter(mark[1:4] for mark in marks), set()
    for index, (mark, draft) in enumerate(zip(marks, found, strict=True)):
        if isinstance(draft, str):
            if (mark.day, draft) not in told:
                plan.problems.append(Problem(mark.row.number, draft))
            told.add((mark.day, draft))
            # A slip in one row: it belongs to the night above or to the one below.
            for near in found[max(index - 1, 0) : index + 2] if times[mark[1:4]] == 1 else ():
                if isinstance(near, Draft):
                    near.spoiled = True
            continue
        try:
            table.require_whole(mark.row)
            player, place = names.in_row(table, mark.row), read_place(mark.place)
            draft.placed.append(
                Placed(mark.row.number, player, place, amount(mark.row, Column.CHIPS_WON, -MOST_POINTS))
            )
            if draft.buy_in is None:
                draft.buy_in = amount(mark.row, Column.BUY_IN, 0)
        except Refused as refusal:
            plan.problems.append(Problem(mark.row.number, refusal.message))
            draft.spoiled = True
    return sorted(drafts.values(), key=lambda draft: draft.day)


def _down_the_list(table: Table, plan: Plan) -> Iterator[Mark]:
    """A date, game or title that is written once holds for the rows under it."""
    day = game = title = ""
    for row in table.body:
        own_day, own_game, own_title = (table.cell(row, c) for c in (Column.DATE, Column.GAME, Column.TITLE))
        place = table.cell(row, Column.PLACE)
        if len(row.filled) == 1 and looks_like_date(row.filled[0]):
            day, game, title = row.filled[0], "", ""
        elif table.is_aside(row) or (not day and len(row.filled) == 1):
            plan.passed_over.append(row.number)
        else:
            if own_day and own_day != day:
                day, game, title = own_day, "", ""
            game, title = own_game or game, own_title or title
            if place or table.cell(row, Column.NAME) or table.cell(row, Column.NICKNAME):
                yield Mark(row, day, game, title, place)


def _down_the_grid(table: Table, plan: Plan) -> Iterator[Mark]:
    """A row for each player and a column for each night."""
    nights = [(i, table.headings.cell(i) if table.headings else "") for i in table.where(Column.NIGHT)]
    count = 0
    for row in table.body:
        if table.is_aside(row):
            plan.passed_over.append(row.number)
            continue
        for index, day in nights:
            if not NOTHING.fullmatch(place := row.cell(index)) and place != "0":
                if (count := count + 1) > MAX_ROWS:
                    raise Refused(_("This sheet has more than 20,000 results. Split it into smaller files."))
                yield Mark(row, day, table.cell(row, Column.GAME), "", place)
