"""Importing a roster: first a plan, which writes nothing, and then the plan carried out."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from more_itertools import chunked

from league.audit.trail import record
from league.formatting import grouped
from league.ledger.models import Account
from league.ledger.opening_balances import (
    already_opened,
    correct_opening_chips,
    give_opening_chips,
    opening_figures,
)
from league.live import jobs
from league.live.models import Job
from league.membership.guests import make_members
from league.membership.joining import give_welcome_chips
from league.membership.teams import set_teams_by_name
from league.players.club import current_club, lock_club, lock_club_with_plan
from league.players.import_plan import (
    ADDED,
    NO_DECISIONS,
    UNCHANGED,
    UPDATED,
    Decisions,
    Identified,
    ImportPlan,
    unsaved_player,
)
from league.players.labels import RELABEL_BATCH_SIZE
from league.players.matching import Identity, MemberMatcher
from league.players.members import DETAILS, add_players, change_players, organiser_or_site
from league.players.models import Player, Team
from league.players.roles import Actor, Role, require_role
from league.players.team_names import TeamFinder
from league.previews import require_as_previewed
from league.refusals import Refused
from league.sheets.reading import MemberRow, ParsedSheet, ReadOptions, RowProblem, read_roster
from league.spelling import fold, phone_key

MAX_MEMBERS_AT_ONCE = 300
DIFFERS = "differs"
"""The outcome of a row in which only the chips are not those that the member started with."""


class Difference(NamedTuple):
    booked: int
    listed: int
    balance: int

    @property
    def amount(self) -> int:
        return self.listed - self.booked


class MemberStep(NamedTuple):
    line: MemberRow
    player: Player
    outcome: str
    changes: dict[str, str] = {}
    opening: int = 0
    """The chips that will be given, which are none if the player's balance is already open."""
    difference: Difference | None = None
    family: Sequence[Player] = ()
    """The members with whom a new one shares a contact."""
    team: Team | None = None
    """The team that they will join, if it is not theirs already. A new one is not saved yet."""

    @property
    def players(self) -> list[Player]:
        return [self.player]

    @property
    def facts(self) -> object:
        difference, team = self.difference and self.difference[:2], self.team and self.team.name
        return self.line, self.player.pk, self.changes, self.opening, difference, team

    @property
    def replaced(self) -> list[tuple[str, str]]:
        """Each detail that changes, as it is and as it will be."""
        return [(getattr(self.player, name), new) for name, new in self.changes.items()]

    def summary(self) -> dict[str, object]:
        details = {name: getattr(self.line.person, name) for name in DETAILS}
        return (
            details | {"chips": self.line.chips or 0} | ({"team": self.line.team} if self.line.team else {})
        )


def read_members(data: bytes, choices: ReadOptions) -> ParsedSheet[MemberRow]:
    return read_roster(data, choices, knows=MemberMatcher(by_nickname=False, with_guests=True).knows)


def plan_roster(roster: ParsedSheet[MemberRow], answers: Mapping[str, str]) -> ImportPlan[MemberStep]:
    plan: ImportPlan[MemberStep] = ImportPlan(
        MemberMatcher(by_nickname=False, with_guests=True), answers, list(roster.problems)
    )
    opened, figures = already_opened(), opening_figures()
    balances = dict(Account.objects.filter(kind=Account.Kind.MEMBER).values_list("player_id", "balance"))
    people = plan.identify([(line.row, line.person) for line in roster.records])
    teams = TeamFinder()
    # A new team takes the spelling that the list uses most.
    named = {
        name: teams.find(name)
        for name, _count in Counter(r.team for r in roster.records).most_common()
        if name
    }
    for line, found in zip(roster.records, people, strict=True):
        if found is None:
            continue
        player, chips, team = found.player, line.chips, named.get(line.team)
        if player.pk is None:
            family = plan.matcher.sharing_a_contact(player)
            plan.steps.append(MemberStep(line, player, ADDED, opening=chips or 0, family=family, team=team))
            continue
        try:
            changes = _changes(unsaved_player(line.person), found, plan.matcher)
        except Refused as refusal:
            plan.problems.append(RowProblem(line.row, refusal.message))
            continue
        opening, difference, balance = 0, None, balances.get(player.pk, 0)
        # A list may give today's balance, as an export does, and must then import with no change.
        if chips is not None and chips != balance and not found.merged_id:
            started = figures[player.pk]
            if player.pk not in opened:
                opening = chips
            elif line.person.exported_id:
                difference = Difference(balance, chips, balance)
            elif not started.agrees_with(chips):
                difference = Difference(started.total, chips, balance)
        if found.merged_id or player.anonymised or (team and team.pk and team.pk == player.team_id):
            team = None
        joins = player.is_event_guest and not player.retired
        outcome = UPDATED if changes or opening or team or joins else DIFFERS if difference else UNCHANGED
        plan.steps.append(MemberStep(line, player, outcome, changes, opening, difference, team=team))
    return plan


def _changes(listed: Player, found: Identified, matcher: MemberMatcher) -> dict[str, str]:
    """An empty cell erases nothing, and another spelling of the same thing is no change."""
    player = found.player
    if found.merged_id or player.anonymised:
        return {}
    renames = found.was_asked and not matcher.is_called(player, Identity.of(listed))
    return {
        field: new
        for field in DETAILS
        if (renames or field != "name")
        and (new := getattr(listed, field))
        and _comparable(field, new) != _comparable(field, getattr(player, field))
    }


def _comparable(field: str, value: str) -> str:
    return (field == "phone" and phone_key(value)) or fold(value)


def missing_members(plan: ImportPlan[MemberStep]) -> list[Player]:
    """Members missing from the list. None are reported if it is less than half the club's size."""
    members = list(Player.objects.active().filter(is_bot=False).order_by("name_key", "pk"))
    if 2 * (len(plan.steps) + len(plan.unsettled)) < len(members):
        return []
    listed = {str(step.player.pk) for step in plan.steps}
    listed |= {option.value for question in plan.unanswered for option in question.options}
    return [member for member in members if str(member.pk) not in listed]


def summary_text(plan: ImportPlan[MemberStep]) -> str:
    words = _("New: %(added)s. Updated: %(updated)s. Unchanged: %(unchanged)s. Chips given: %(chips)s.")
    figures = plan.counts | {"chips": sum(step.opening for step in plan.steps)}
    words %= {name: grouped(figure) for name, figure in figures.items()}
    welcome = current_club().welcome_chips
    if welcome and any(not step.opening for step in plan.those(ADDED)):
        said = _("Welcome chips for each new member who brings none: %(chips)s.")
        words += " " + said % {"chips": grouped(welcome)}
    if new_teams := Counter(step.team.name for step in plan.steps if step.team and not step.team.pk):
        listed = ", ".join(f"{name} ({count})" for name, count in sorted(new_teams.items()))
        words += " " + _("New teams: %(teams)s.") % {"teams": listed}
    if differing := sum(bool(step.difference) for step in plan.steps):
        words += " " + _("Balances that differ from the list and were left: %(count)s.") % {
            "count": differing
        }
    return words


def save_roster(
    roster: ParsedSheet[MemberRow], decisions: Decisions, *, by: Actor, in_batches: bool = True
) -> ImportPlan[MemberStep]:
    """Save all of the roster or none. A long one is saved by jobs, and the plan's newcomers get no ids."""
    require_role(by, Role.ORGANISER)

    def prepare() -> ImportPlan[MemberStep]:
        plan = plan_roster(roster, decisions.answers)
        plan.require_agreed(decisions)
        return plan

    with lock_club_with_plan(prepare) as plan:
        added, updated = plan.those(ADDED), plan.those(UPDATED)
        if in_batches and len(added) + len(updated) > MAX_MEMBERS_AT_ONCE:
            for batch in chunked(_rows([*updated, *added]), RELABEL_BATCH_SIZE):
                jobs.add_job(Job.Kind.ROSTER, by=by and by.pk, rows=batch)
        else:
            _save([(step.player, _details(step), step.opening) for step in (*updated, *added)], by)
        if due := _ticked_differences(plan, decisions):
            correct_opening_chips(due, by=by)
            plan.steps = [
                step._replace(difference=None) if step.player.pk in due else step for step in plan.steps
            ]
        if added or updated:
            skipped = len(roster.records) - len(plan.steps) + len(roster.problems)
            act = gettext_noop("Imported a roster")
            record(by, act, added=len(added), updated=len(updated), skipped=skipped)
    return plan


def _save(rows: list[tuple[Player, dict[str, str], int]], by: Actor) -> None:
    """Each row is a player, the changes to their details and team, and their opening chips."""
    teams = [(player, changes.pop("team", "")) for player, changes, _opening in rows]
    new = list({id(player): player for player, _changes, _opening in rows if player.pk is None}.values())
    change_players([(player, changes) for player, changes, _opening in rows if player.pk], by=by)
    listed = Player.objects.guests().filter(
        retired=False, pk__in=[player.pk for player, *_rest in rows if player.pk]
    )
    joining = set(listed.values_list("pk", flat=True))
    add_players(new, by=by)
    set_teams_by_name({player.pk: name for player, name in teams if name}, by=by)
    openings = {player.pk: opening for player, _changes, opening in rows if opening}
    make_members(joining - openings.keys(), by=by)
    make_members(joining & openings.keys(), by=by, welcome=False)
    give_opening_chips(openings, by=by)
    give_welcome_chips([player.pk for player in new if player.pk not in openings], by=by)


def _details(step: MemberStep) -> dict[str, str]:
    return step.changes | ({"team": step.team.name} if step.team else {})


def _rows(steps: list[MemberStep]) -> Iterable[tuple[int | None, dict[str, str], int]]:
    """For a job: a member's id with their changes, or None with a newcomer's details."""
    rows: dict[int, tuple[int | None, dict[str, str], int]] = {}
    for step in steps:
        player = step.player
        details = _details(step) | {name: getattr(player, name) for name in DETAILS if not player.pk}
        _pk, earlier, opening = rows.get(id(player), (None, {}, 0))
        rows[id(player)] = (player.pk, earlier | details, step.opening or opening)
    return rows.values()


def run_import_job(job: Job) -> Iterator[None]:
    rows: list[tuple[Player, dict[str, str], int]] = [
        (Player(pk=pk), details, opening)
        if pk
        else (Player(**{name: details[name] for name in DETAILS}), details, opening)
        for pk, details, opening in job.arguments["rows"]
    ]
    with transaction.atomic():
        lock_club()
        if jobs.finish(job):
            _save(rows, organiser_or_site(job.arguments["by"]))
    yield


@transaction.atomic
def post_differences(roster: ParsedSheet[MemberRow], decisions: Decisions, *, by: Actor) -> None:
    """Bring the ticked members' opening balances to the list's figures, and save nothing else of it."""
    require_role(by, Role.TREASURER)
    lock_club()
    plan = plan_roster(roster, decisions.answers)
    require_as_previewed(decisions.previewed, plan.fingerprint)
    if not (due := _ticked_differences(plan, decisions)):
        raise Refused(_("Tick at least one member."), "no_players")
    correct_opening_chips(due, by=by)


def _ticked_differences(plan: ImportPlan[MemberStep], decisions: Decisions) -> dict[int, int]:
    return {
        step.player.pk: step.difference.amount
        for step in plan.steps
        if step.difference and str(step.player.pk) in decisions.differences
    }


def import_roster(data: bytes, decisions: Decisions = NO_DECISIONS, *, by: Actor) -> list[Player]:
    """Import a file in one transaction, and return its players, each once and in the file's order."""
    plan = save_roster(read_members(data, ReadOptions()), decisions, by=by, in_batches=False)
    listed = dict.fromkeys(step.player.pk for step in plan.steps)
    saved = Player.objects.in_bulk(listed)
    return [saved[pk] for pk in listed]
