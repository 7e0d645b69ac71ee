"""Importing past nights. Each is known again by its date, game and name, so none is added twice."""

from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _

from league.players.club import lock_club, remembering_club
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.players.roster.reading import Problem
from league.refusals import Refused
from league.seasons.importing.headings import Column
from league.seasons.importing.layout import Table
from league.seasons.importing.names import add_newcomers
from league.seasons.importing.night_rows import Draft, Placed, read_drafts
from league.seasons.importing.plans import ADDED, UNCHANGED, UPDATED, Plan
from league.seasons.models import Night, Result, Season
from league.seasons.past_nights import (
    PastNight,
    check_places,
    club_zone,
    past_nights,
    save_past_nights,
    usual_name,
)
from league.seasons.results import Finish
from league.spelling import fold

MOST_NIGHTS_AT_ONCE = 1000


class Step(NamedTuple):
    night: PastNight
    """Its finishes are left empty, since new players have no ids yet."""
    placed: list[Placed]
    outcome: str


@dataclass
class NightsPlan(Plan):
    steps: list[Step] = field(default_factory=list)

    @property
    def players(self) -> list[Player]:
        return [one.player for step in self.steps for one in step.placed]

    def facts(self) -> object:
        return [
            (s.night, s.outcome, [(p.player.pk, p.player.name, *p[2:]) for p in s.placed]) for s in self.steps
        ]


def plan_nights(table: Table, season: Season | None, game: str) -> NightsPlan:
    """`game` is for rows that name none. Nothing is written."""
    plan = NightsPlan()
    has_name = table.where(Column.NAME) or table.where(Column.NICKNAME)
    if not (has_name and (table.where(Column.PLACE) or table.where(Column.NIGHT))):
        message = _("Say below which columns hold the date, the name and the place.")
        plan.problems.append(Problem(table.sheet.rows[0].number, message))
        return plan
    with remembering_club():
        drafts = read_drafts(table, game, plan)
        if len(drafts) > MOST_NIGHTS_AT_ONCE:
            raise Refused(
                _("This sheet has more than 1,000 nights. Split it into smaller files."), "too_many"
            )
        stored = _Stored()
        for draft in drafts:
            try:
                if not draft.spoiled:
                    plan.steps.append(stored.step_for(draft, season))
            except Refused as refusal:
                plan.problems.append(Problem(draft.placed[0].row, f"{draft.day:%d.%m.%Y}: {refusal.message}"))
    if not (plan.steps or plan.problems):
        plan.problems.append(
            Problem(table.sheet.rows[0].number, _("There are no results under the headings."))
        )
    plan.problems = sorted(set(plan.problems))
    return plan


def in_order(placed: list[Placed]) -> list[Placed]:
    """Best first, with each player once. Places written as 1, 2, 2, 3 become 1, 2, 2, 4."""
    seen: set[int] = set()
    for one in placed:
        if id(one.player) in seen:
            message = _("%(player)s is listed twice in one night. Delete a row, or tell the two apart.")
            raise Refused(message % {"player": one.player.name})
        seen.add(id(one.player))
    placed = sorted(placed, key=lambda one: one.place)
    written = [one.place for one in placed]
    # With two winners, 1, 1, 2, 2 is more likely two tournaments on one day.
    if written.count(1) == 1 and len(set(written)) == written[-1]:
        placed = [one._replace(place=written.index(one.place) + 1) for one in placed]
    check_places([one.place for one in placed])
    return placed


class _Stored:
    """The past nights that are here already."""

    def __init__(self) -> None:
        zone = club_zone()
        self.nights: defaultdict[tuple[date, str], list[Night]] = defaultdict(list)
        for night in past_nights().select_related("season"):
            self.nights[night.held_at.astimezone(zone).date(), night.game].append(night)
        self.results: defaultdict[int, dict[int, tuple[int, int]]] = defaultdict(dict)
        rows = Result.objects.filter(night__in=past_nights())
        for night_id, pk, place, chips_won in rows.values_list("night_id", "player_id", "place", "chips_won"):
            self.results[night_id][pk] = (place, chips_won)
        self.claimed: set[int] = set()

    def step_for(self, draft: Draft, season: Season | None) -> Step:
        """What the sheet does not say is kept as it is."""
        placed, old = in_order(draft.placed), self._find(draft)
        if old is None:
            name = draft.title[:200] or usual_name(draft.game)
            return Step(
                PastNight(draft.day, draft.game, (), season, name, Decimal(1), draft.buy_in or 0),
                placed,
                ADDED,
            )
        if old.season not in (None, season):
            raise Refused(_("This night already counts in “%(season)s”.") % {"season": old.season})
        had = self.results[old.pk]
        placed = [
            one._replace(chips_won=had.get(one.player.pk, (0, 0))[1]) if one.chips_won is None else one
            for one in placed
        ]
        buy_in = old.buy_in if draft.buy_in is None else draft.buy_in
        now = {one.player.pk: (one.place, one.chips_won) for one in placed}
        same = (now, buy_in, season) == (had, old.buy_in, old.season)
        night = PastNight(draft.day, draft.game, (), season, old.name, old.weight, buy_in, old)
        return Step(night, placed, UNCHANGED if same else UPDATED)

    def _find(self, draft: Draft) -> Night | None:
        """By its name or, if it was renamed here since, by its players."""
        title = fold(draft.title[:200] or usual_name(draft.game))
        players = {one.player.pk for one in draft.placed}
        same_day = [night for night in self.nights[draft.day, draft.game] if night.pk not in self.claimed]
        found = [night for night in same_day if fold(night.name) == title]
        if not (found or draft.title):
            found = [night for night in same_day if self.results[night.pk].keys() & players]
        if not found:
            return None
        night = max(found, key=lambda night: len(self.results[night.pk].keys() & players))
        self.claimed.add(night.pk)
        return night


def finishes(placed: list[Placed]) -> list[Finish]:
    return [Finish(one.player.pk, one.place, one.chips_won or 0) for one in placed]


@transaction.atomic
def import_nights(
    table: Table,
    season: Season | None,
    game: str,
    *,
    by: Actor,
    add_new: bool = False,
    skip_problems: bool = False,
    previewed: str = "",
) -> NightsPlan:
    """`previewed` is the `fingerprint` of the plan that was agreed to."""
    require_role(by, Role.ORGANISER)
    lock_club()
    plan = plan_nights(table, season, game)
    plan.require_agreed(previewed, skip_problems)
    add_newcomers(plan.players, allowed=add_new, by=by)
    nights = [s.night._replace(finishes=finishes(s.placed)) for s in plan.steps if s.outcome != UNCHANGED]
    save_past_nights(nights, by=by)
    return plan
