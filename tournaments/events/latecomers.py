"""Giving a latecomer a chair in the round in play, at a new table if every chair is taken."""

from collections import Counter
from collections.abc import Mapping
from itertools import combinations
from random import Random
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.formatting import grouped
from league.players.roles import Actor, Role, require_role
from league.previews import fingerprint_of, require_as_previewed
from league.refusals import Refused
from tournaments.events.acts import note_act
from tournaments.events.locked_round import LockedRound, make_requested_moves, to_be_moved
from tournaments.events.locking import lock_entry, open_round, require_running, save_and_wake
from tournaments.events.models import Entry, Round, Tournament
from tournaments.events.reseating import (
    Relocation,
    SeatingPreview,
    about_to_move,
    drop_proposed_results,
    note_carried,
    require_counted,
    seats_in_play,
)
from tournaments.events.seating import teams_to_part
from tournaments.events.teams import teammates_of
from tournaments.tables.models import Seat, Table


class LateSeating(NamedTuple):
    round: Round
    arrivals: list[Entry]
    table: Table | None
    """None for a new one."""
    movers: list[Seat]
    hands: int | None
    """How many a new table plays."""


def without_a_chair(tournament: Tournament, round: Round | None) -> QuerySet[Entry]:
    """Those who have entered since the round began. A format that is all one round seats them by itself."""
    if (
        round is None
        or not round.is_open
        or round.is_after_cut
        or not tournament.format_rules.uses("round_count")
    ):
        return tournament.entries.none()
    return tournament.entries.active().exclude(round_entries__round=round).in_order()


def preview_late_seating(entry: Entry, *, by: Actor) -> SeatingPreview:
    require_role(by, Role.ORGANISER)
    return _describe(entry.tournament, _plan(entry.tournament, entry))


@transaction.atomic
def seat_latecomer(
    entry: Entry, *, by: Actor, chips: Mapping[int, int] | None = None, previewed: str = ""
) -> SeatingPreview:
    """Seat a latecomer now. With no chair free, open a table and move players to it until all are even.

    `chips` is what each of those takes along, by entry id, where the preview asks for it.
    """
    require_role(by, Role.ORGANISER)
    tournament, entry = lock_entry(entry)
    plan = _plan(tournament, entry)
    preview, round, now = _describe(tournament, plan), plan.round, timezone.now()
    require_as_previewed(previewed, preview.fingerprint)
    require_counted(round, preview, chips or {})
    locked = LockedRound(tournament, round, now, whole=True)
    table = next((one for one in locked.tables if one == plan.table), None) or _open_table(locked, plan.hands)
    facts = {
        "table": table.pk,
        "opened": plan.table is None,
        "arrivals": [one.pk for one in plan.arrivals],
        "newcomers": [one.pk for one in plan.arrivals if one.participant_id is None],
        "byes": [one.pk for one in plan.arrivals if one.pk in round.byes],
        "movers": [(seat.participant.entry.pk, seat.table_id, seat.position) for seat in plan.movers],
    }
    _end_byes(round, plan.arrivals)
    for arrival in plan.arrivals:
        chair = locked.free_chair(table)
        assert chair is not None
        locked.sit_down([(arrival, table, chair)])
    movers = {seat.participant.entry.pk: seat.table for seat in plan.movers}
    tournament.entries.filter(pk__in=movers).update(move_to=table)
    make_requested_moves(locked)
    locked.save_changed_tables()
    drop_proposed_results([table])
    carried = [note_carried(round, pk, movers[pk], table, stack).pk for pk, stack in (chips or {}).items()]
    note_act(tournament, "late_seating", by=by, entry=entry, moves=carried, **facts)
    save_and_wake(tournament, now)
    moved = [seat.participant.player_id for seat in plan.movers]
    record(by, gettext_noop("Seated a latecomer"), entry, table=table.number, players=moved or None)
    return preview


def tables_filling_up(tournament: Tournament) -> set[int]:
    """The new tables, by id, whose first hand must wait for players who are on their way."""
    return set(to_be_moved(tournament).filter(move_to__hands_dealt=0).values_list("move_to", flat=True))


def _plan(tournament: Tournament, entry: Entry) -> LateSeating:
    require_running(tournament)
    round = open_round(tournament)
    waiting = without_a_chair(tournament, round)
    if round is None or not waiting.filter(pk=entry.pk).exists():
        message = _("%(name)s is not waiting for a chair in a round that is being played.")
        raise Refused(message % {"name": entry}, "not_waiting")
    now = timezone.now()
    tables = [
        t for t in tournament.unclosed_tables.defer("record").order_by("number") if t.has_hands_left(now)
    ]
    if not tables:
        raise Refused(_("This round is nearly over, so it is too late to join it."), "round_ending")
    sizes = Counter(Seat.objects.filter(table__in=tables).values_list("table_id", flat=True))
    sizes.update(to_be_moved(tournament).values_list("move_to", flat=True))
    if with_room := [table for table in tables if 0 < sizes[table.pk] < table.chairs]:
        mates = Counter(teammates_of(entry).values_list("participant__seat__table", flat=True))
        table = min(with_room, key=lambda table: (mates[table.pk], sizes[table.pk]))
        return LateSeating(round, [entry], table, [], None)
    movers, arrivals = _pick_movers(round, entry, {table.pk: sizes[table.pk] for table in tables}), [entry]
    if not movers:
        resting = tournament.entries.active().filter(pk__in=round.byes)
        if (opponent := waiting.exclude(pk=entry.pk).first() or resting.first()) is None:
            message = _("Every table is full, and nobody is free to play %(name)s at a new one.")
            raise Refused(message % {"name": entry}, "no_opponent")
        arrivals.append(opponent)
    sources = [seat.table for seat in movers] or tables
    hands = min((t.hands_planned - t.hands_dealt for t in sources if t.hands_planned), default=None)
    return LateSeating(round, arrivals, None, movers, hands)


def _pick_movers(round: Round, latecomer: Entry, sizes: dict[int, int]) -> list[Seat]:
    """By lot from the fullest tables. Last come those with no chips, and pairs that are to be kept apart."""
    moving = about_to_move(round)
    free = [s for s in seats_in_play(round) if s.table_id in sizes and s.participant.entry.pk not in moving]
    lot = Random(f"{round.tournament.seed}:{round.number}:{latecomer.pk}")
    lot.shuffle(free)
    apart = {frozenset(pair) for pair in round.tournament.kept_apart.values_list("first_id", "second_id")}
    teams = teams_to_part(round.tournament, [latecomer, *(seat.participant.entry for seat in free)])
    apart.update(frozenset(pair) for team in teams for pair in combinations(team, 2))
    movers: list[Seat] = []
    together = [latecomer.pk]

    def reluctance(seat: Seat) -> tuple[int, bool, bool]:
        clashes = any({seat.participant.entry.pk, pk} in apart for pk in together)
        return -sizes[seat.table_id], clashes, seat.account.balance == 0

    while candidates := [seat for seat in free if sizes[seat.table_id] - len(together) >= 2]:
        seat = min(candidates, key=reluctance)
        free.remove(seat)
        sizes[seat.table_id] -= 1
        movers.append(seat)
        together.append(seat.participant.entry.pk)
    return movers


def _describe(tournament: Tournament, plan: LateSeating) -> SeatingPreview:
    table = plan.table or _unused_table(plan.round)
    number = table.number if table else plan.round.tables.count() + 1
    relocations = [Relocation(entry, None, number) for entry in plan.arrivals]
    relocations += [
        Relocation(seat.participant.entry, seat.table.number, number, tournament.takes_table_results)
        for seat in plan.movers
    ]
    said = (
        [] if plan.table else [_("Every chair is taken, so table %(table)s is opened.") % {"table": number}]
    )
    for one in relocations:
        message = _("%(name)s moves from table %(source)s to table %(table)s.")
        if one.from_table is None:
            message = _("%(name)s sits at table %(table)s, with a stack of %(chips)s.")
        if one.entry.pk in plan.round.byes:
            message = _("%(name)s plays at table %(table)s, with a stack of %(chips)s, instead of a bye.")
        values = {"name": one.entry.player.full_label, "source": one.from_table, "table": number}
        said.append(message % (values | {"chips": grouped(tournament.starting_chips)}))
    if plan.movers and tournament.real_cards:
        said.append(_("Count their chips between hands. These leave one table's total and join the other's."))
    elif plan.movers:
        said.append(_("They move between hands, with their chips. Their pages follow them."))
    if plan.hands and not tournament.real_cards:
        said.append(_("The new table plays only the hands that are left of the round."))
    said.append(_("The round counts for the latecomer as one that they played."))
    facts = [(one.entry.pk, one.from_table, one.to_table) for one in relocations]
    return SeatingPreview(said, fingerprint_of(plan.round.pk, facts), relocations)


def _unused_table(round: Round) -> Table | None:
    """One that was opened for a latecomer whose seating was then undone."""
    return round.tables.filter(closed=True, hands_dealt=0, round_entries=None).order_by("number").first()


def _open_table(locked: LockedRound, hands: int | None) -> Table:
    unused = _unused_table(locked.round)
    table = locked.reopen(unused.pk) if unused else locked.add_tables(1)[0]
    table.hands_planned = hands
    if paused_at := locked.tournament.paused_at:
        table.paused_with_all, table.paused_at = True, paused_at
        table.next_deal_at = table.next_deal_at and paused_at
    return table


def _end_byes(round: Round, entries: list[Entry]) -> None:
    if seated := {entry.pk for entry in entries} & set(round.byes):
        round.round_entries.filter(entry__in=seated).delete()
        round.byes = [pk for pk in round.byes if pk not in seated]
        round.save(update_fields=["byes"])
