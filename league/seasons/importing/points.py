"""Importing opening points. They replace a player's earlier ones, so a second import changes nothing."""

from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from league.players.club import lock_club
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.players.roster.layout import NOTHING
from league.players.roster.reading import Problem
from league.refusals import Refused
from league.seasons.importing.cells import read_whole
from league.seasons.importing.headings import Column
from league.seasons.importing.layout import Table
from league.seasons.importing.names import Names, add_newcomers
from league.seasons.importing.plans import ADDED, UNCHANGED, UPDATED, Plan
from league.seasons.models import Season
from league.seasons.opening import Opening, checked, openings_of, set_opening_points
from league.sheets.numbers import read_number


class Step(NamedTuple):
    row: int
    player: Player
    opening: Opening
    before: Opening

    @property
    def outcome(self) -> str:
        return UNCHANGED if self.opening == self.before else UPDATED if any(self.before) else ADDED


@dataclass
class PointsPlan(Plan):
    steps: list[Step] = field(default_factory=list)

    @property
    def players(self) -> list[Player]:
        return [step.player for step in self.steps if step.outcome != UNCHANGED]

    def facts(self) -> object:
        return [(step.player.pk, step.player.name, step.opening, step.before) for step in self.steps]


def plan_points(table: Table, season: Season) -> PointsPlan:
    """Nothing is written."""
    plan, top = PointsPlan(), table.sheet.rows[0].number
    if len(table.where(Column.POINTS)) != 1 or not (table.where(Column.NAME) or table.where(Column.NICKNAME)):
        plan.problems.append(
            Problem(top, _("Say below which column holds the name, and which one the points."))
        )
        return plan
    names, stored, mark = Names(), openings_of(season), table.decimal_mark(Column.POINTS)
    first_row: dict[int, int] = {}
    for row in table.body:
        points, played = table.cell(row, Column.POINTS), table.cell(row, Column.PLAYED)
        if table.is_aside(row) or not points.strip("-–— "):
            plan.passed_over.append(row.number)
            continue
        try:
            table.require_whole(row)
            player = names.in_row(table, row)
            if (twin := first_row.setdefault(id(player), row.number)) != row.number:
                message = _(
                    "Row %(row)s looks like the same person. Delete one row, or give one of them a nickname."
                )
                raise Refused(message % {"row": twin})
            before = stored.get(player.pk, Opening())
            count = before.played if NOTHING.fullmatch(played) else read_whole(played)
            plan.steps.append(
                Step(row.number, player, checked(Opening(read_number(points, mark), count)), before)
            )
        except Refused as refusal:
            plan.problems.append(Problem(row.number, refusal.message))
    if not (plan.steps or plan.problems):
        plan.problems.append(Problem(top, _("There are no results under the headings.")))
    return plan


@transaction.atomic
def import_points(
    table: Table,
    season: Season,
    *,
    by: Actor,
    add_new: bool = False,
    skip_problems: bool = False,
    previewed: str = "",
) -> PointsPlan:
    """`previewed` is the `fingerprint` of the plan that was agreed to."""
    require_role(by, Role.ORGANISER)
    lock_club()
    plan = plan_points(table, season)
    plan.require_agreed(previewed, skip_problems)
    add_newcomers(plan.players, allowed=add_new, by=by)
    set_opening_points(season, {s.player.pk: s.opening for s in plan.steps if s.outcome != UNCHANGED}, by=by)
    return plan
