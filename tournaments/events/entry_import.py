"""Importing a list straight into a tournament. Whoever is not known to the club becomes a guest."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.formatting import grouped
from league.ledger.accounts import club_balance
from league.membership.guests import add_guests
from league.membership.teams import set_teams
from league.players.club import lock_club_with_plan
from league.players.import_plan import (
    ADDED,
    NEW,
    NO_DECISIONS,
    UNCHANGED,
    UPDATED,
    Decisions,
    ImportPlan,
    Question,
)
from league.players.matching import Identity, MemberMatcher, NameMatch
from league.players.models import Player, Team
from league.players.roles import Actor, Role, require_role
from league.players.team_names import TeamFinder, teams_named
from league.refusals import Refused
from league.sheets.reading import (
    DEFAULT_OPTIONS,
    MemberRow,
    ParsedSheet,
    ReadOptions,
    RowProblem,
    read_roster,
)
from tournaments.events.entries import enter_all, why_entry_is_closed
from tournaments.events.locking import lock_tournament
from tournaments.events.models import Entry, Tournament
from tournaments.events.pool import chips_lacking
from tournaments.events.teams import teams_changed

MAX_ROWS = 1000
"""The list is entered in one transaction."""


class EntryStep(NamedTuple):
    line: MemberRow
    player: Player
    outcome: str
    """`ADDED` for a new guest, and `UPDATED` for someone known who enters or changes club."""
    team: Team | None
    """Whom they play for on this night, if the list says. A new one is not saved yet."""
    enters: bool = True
    waits: bool = False

    @property
    def players(self) -> list[Player]:
        return [self.player]

    @property
    def is_guest(self) -> bool:
        return self.player.pk is None or self.player.is_event_guest

    @property
    def facts(self) -> object:
        return self.line, self.player.pk, self.outcome, self.is_guest, self.enters, self.waits


class ClubMatcher(MemberMatcher):
    """Takes a row's club as evidence, since a visitor may well have a member's name."""

    def __init__(self, clubs: Sequence[Team | None], entries: Mapping[int, Entry]) -> None:
        super().__init__(by_nickname=False, with_guests=True)
        self.clubs, self.entries = clubs, entries

    def match(self, rows: Sequence[Identity]) -> list[NameMatch]:
        matches = super().match(rows)
        members = (club for club, match in zip(self.clubs, matches, strict=True) if _is_member(match))
        # The club's own name in the list is the one that most of its members stand under.
        counts = Counter(club.key for club in members if club).most_common(2)
        home = counts[0][0] if counts and counts[0][1] > (counts[1][1] if len(counts) > 1 else 1) else None
        return [self._by_club(*one, home) for one in zip(rows, matches, self.clubs, strict=True)]

    def _by_club(self, row: Identity, match: NameMatch, club: Team | None, home: str | None) -> NameMatch:
        if club is None:
            return match
        if not match.known:
            named = [one for one in self._named(row) if not one.former and not row.differs(one.identity)]
            fits = [one for one in named if club.pk and club.pk == self._team_id(one.player)]
            return NameMatch(fits[0]) if len(fits) == 1 else match
        player, own = match.known.player, self._team_id(match.known.player)
        is_expected = club.key == home if player.is_member else own is None
        is_sure = is_expected or (club.pk and club.pk == own) or row.agrees(match.known.identity)
        return match if is_sure else NameMatch(None, [player])

    def _team_id(self, player: Player) -> int | None:
        return self.entries.get(player.pk, player).team_id


def _is_member(match: NameMatch) -> bool:
    return match.known is not None and match.known.player.is_member


class EntryPlan(ImportPlan[EntryStep]):
    def ask(self, question: Question) -> str:
        options = [
            one._replace(label=_("New guest")) if one.value == NEW else one for one in question.options
        ]
        return super().ask(question._replace(options=options))


def read_entry_list(data: bytes, choices: ReadOptions = DEFAULT_OPTIONS) -> ParsedSheet[MemberRow]:
    sheet = read_roster(data, choices, knows=MemberMatcher(by_nickname=False, with_guests=True).knows)
    if len(sheet.records) > MAX_ROWS:
        message = _("A list for one tournament may have up to %(most)s players.")
        raise Refused(message % {"most": grouped(MAX_ROWS)}, "too_many")
    return sheet


def plan_entries(
    tournament: Tournament, sheet: ParsedSheet[MemberRow], answers: Mapping[str, str]
) -> EntryPlan:
    """It changes nobody's details and gives no chips, whatever else the list holds."""
    if reason := why_entry_is_closed(tournament, at_desk=True):
        raise Refused(reason, "entry_closed")
    entries, finder = {entry.player_id: entry for entry in tournament.entries.all()}, TeamFinder()
    spellings = Counter(line.team for line in sheet.records if line.team).most_common()
    teams = {name: finder.find(name) for name, _count in spellings}
    clubs = [teams.get(line.team) for line in sheet.records]
    plan = EntryPlan(ClubMatcher(clubs, entries), answers, list(sheet.problems))
    # The ids in another club's export mean nothing here.
    rows = [(line.row, line.person._replace(exported_id="")) for line in sheet.records]
    people = plan.identify(rows, clubs=[club.key if club else "" for club in clubs])
    taken = sum(entry.status in Entry.IN_THE_FIELD for entry in entries.values())
    for line, club, found in zip(sheet.records, clubs, people, strict=True):
        if found is None:
            continue
        player, entry = found.player, entries.get(found.player.pk)
        if entry and (entry.status in Entry.CURRENT or entry.participant_id):
            # A list that is imported again brings back nobody who has played and left.
            moves = club and entry.participant_id is None and (club.pk is None or club.pk != entry.team_id)
            plan.steps.append(EntryStep(line, player, UPDATED if moves else UNCHANGED, club, enters=False))
            continue
        waits = tournament.max_entries is not None and taken >= tournament.max_entries
        if player.pk and (reason := _why_not_enter(tournament, player, entry, pays=not waits)):
            plan.problems.append(RowProblem(line.row, reason))
            continue
        taken += 1
        plan.steps.append(EntryStep(line, player, UPDATED if player.pk else ADDED, club, waits=waits))
    return plan


def _why_not_enter(tournament: Tournament, player: Player, entry: Entry | None, *, pays: bool) -> str:
    name = {"player": player.full_label}
    if player.retired:
        return _("%(player)s has retired. Bring them back first.") % name
    if entry and entry.disqualified:
        return _("%(player)s is disqualified from this tournament.") % name
    if pays and player.is_member and chips_lacking(tournament, balance := club_balance(player.pk)):
        message = _("The buy-in is %(buy_in)s, and %(player)s has %(balance)s. Ask the treasurer for chips.")
        return message % (name | {"buy_in": grouped(tournament.buy_in), "balance": grouped(balance)})
    return ""


def import_entries(
    tournament: Tournament, sheet: ParsedSheet[MemberRow], decisions: Decisions = NO_DECISIONS, *, by: Actor
) -> EntryPlan:
    """Enter all of the list or none, in its order."""
    require_role(by, Role.ORGANISER)

    def prepare() -> EntryPlan:
        plan = plan_entries(Tournament.objects.get(pk=tournament.pk), sheet, decisions.answers)
        plan.require_agreed(decisions)
        return plan

    with lock_club_with_plan(prepare) as plan:
        if steps := [step for step in plan.steps if step.outcome != UNCHANGED]:
            add_guests([step.player for step in plan.those(ADDED)], by=by)
            teams = teams_named({step.team.name for step in steps if step.team}, by=by)
            listed = {step.player.pk: teams[step.team.name] for step in steps if step.team}
            guests = {step.player.pk for step in steps if step.is_guest}
            set_teams({pk: team for pk, team in listed.items() if pk in guests}, by=by)
            enter_all(tournament, [step.player for step in steps if step.enters], by=by)
            _play_for(lock_tournament(tournament.pk), listed)
            entered = sum(step.enters for step in steps)
            record(by, gettext_noop("Imported a list of entries"), tournament, players=entered)
    return plan


def _play_for(tournament: Tournament, teams: Mapping[int, Team]) -> None:
    """A member plays for the listed club on this night only, and stays in their own team."""
    entries = tournament.entries.filter(player__in=list(teams), participant=None)
    if moved := [entry for entry in entries if entry.team_id != teams[entry.player_id].pk]:
        for entry in moved:
            entry.team, entry.team_chosen = teams[entry.player_id], True
        tournament.entries.bulk_update(moved, ["team", "team_chosen"], batch_size=500)
        teams_changed(tournament)
