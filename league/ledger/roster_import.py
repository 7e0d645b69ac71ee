"""Importing a roster: first a plan, which writes nothing, and then the plan carried out."""

from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.figures import grouped
from league.ledger.models import Account
from league.ledger.opening import already_opened, give_opening_chips
from league.ledger.welcome import give_welcome_chips
from league.players.club import current_club, lock_club
from league.players.members import DETAILS, add_players, change_players
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.players.roster.matching import match_lines
from league.players.roster.reading import AS_FOUND, Choices, Line, Problem, Roster, read_roster
from league.previews import fingerprint_of, require_as_previewed
from league.refusals import Refused

OUTCOMES = ("added", "updated", "unchanged")


class Step(NamedTuple):
    line: Line
    player: Player
    """Not yet saved, if new."""
    outcome: str
    """One of `OUTCOMES`."""
    changes: dict[str, str]
    opening: int
    """The chips that will be given, which are none if the player's balance is already open."""

    @property
    def replaced(self) -> list[tuple[str, str]]:
        """Each detail that changes, as it is and as it will be."""
        return [(getattr(self.player, name), new) for name, new in self.changes.items()]

    def summary(self) -> dict[str, object]:
        return {name: getattr(self.line.details, name) for name in DETAILS} | {"chips": self.line.chips}


@dataclass
class Plan:
    problems: list[Problem]
    steps: list[Step] = field(default_factory=list)
    welcome: int = 0

    def those(self, outcome: str) -> list[Step]:
        return [step for step in self.steps if step.outcome == outcome]

    @property
    def chips(self) -> int:
        return sum(step.opening for step in self.steps)

    def in_words(self) -> str:
        counts = {outcome: len(self.those(outcome)) for outcome in OUTCOMES} | {"chips": grouped(self.chips)}
        words = _("New: %(added)s. Updated: %(updated)s. Unchanged: %(unchanged)s. Opening chips: %(chips)s.")
        if not (self.welcome and any(not step.opening for step in self.those("added"))):
            return words % counts
        welcome = _("Welcome chips for each new member who brings none: %(chips)s.")
        return f"{words % counts} {welcome % {'chips': grouped(self.welcome)}}"

    @property
    def fingerprint(self) -> str:
        """Differs whenever carrying the plan out would."""
        steps = [(step.summary(), step.player.pk, step.changes, step.opening) for step in self.steps]
        return fingerprint_of(steps)


def plan_import(roster: Roster) -> Plan:
    matches, problems = match_lines(roster.lines, Player.objects.members())
    plan = Plan(sorted(roster.problems + problems), welcome=current_club().welcome_chips)
    opened = already_opened()
    balances = dict(Account.objects.filter(kind=Account.Kind.MEMBER).values_list("player_id", "balance"))
    for match in matches:
        line, player, changes = match.line, match.player, match.changes
        # An export lists welcome chips as the balance, and must import again with no change.
        stands = player and (player.pk in opened or balances.get(player.pk) == line.chips)
        opening = 0 if stands else line.chips
        outcome = "added" if player is None else "updated" if changes or opening else "unchanged"
        plan.steps.append(Step(line, player or line.details, outcome, changes, opening))
    return plan


@transaction.atomic
def carry_out(roster: Roster, *, by: Actor, skip_problems: bool = False, previewed: str = "") -> Plan:
    """Save all of the roster or none. `previewed` is the fingerprint of the plan that was agreed to."""
    require_role(by, Role.ORGANISER)
    lock_club()
    plan = plan_import(roster)
    if plan.problems and not (skip_problems and plan.steps):
        message = _("Nothing was saved. Row %(row)s: %(message)s")
        raise Refused(message % plan.problems[0]._asdict(), "roster_problems")
    require_as_previewed(previewed, plan.fingerprint)
    added, updated = plan.those("added"), plan.those("updated")
    change_players([(step.player, step.changes) for step in updated], by=by)
    add_players([step.player for step in added], by=by)
    give_opening_chips({step.player.pk: step.opening for step in plan.steps}, by=by)
    give_welcome_chips([step.player.pk for step in added if not step.opening], by=by)
    if added or updated:
        skipped = len(plan.problems)
        record(by, gettext_noop("Imported a roster"), added=len(added), updated=len(updated), skipped=skipped)
    return plan


def import_roster(
    data: bytes, *, by: Actor, skip_problems: bool = False, choices: Choices = AS_FOUND
) -> list[Player]:
    """Import a file, and return its players, new or not, in the file's order."""
    plan = carry_out(read_roster(data, choices), by=by, skip_problems=skip_problems)
    saved = Player.objects.in_bulk([step.player.pk for step in plan.steps])
    return [saved[step.player.pk] for step in plan.steps]
