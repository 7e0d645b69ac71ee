"""Two players changing chairs during play, each with their own chips."""

from collections.abc import Mapping
from datetime import datetime

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.players.roles import Actor, Role, require_role
from league.previews import fingerprint_of, require_as_previewed
from league.refusals import Refused
from tournaments.events.acts import note_act
from tournaments.events.chair_changes import last_chairs, note_chair_changes
from tournaments.events.locked_round import LockedRound
from tournaments.events.locking import lock_entry, open_round, require_running, save_and_wake
from tournaments.events.models import Entry, KeepApart, Round, Tournament
from tournaments.events.reseating import (
    Relocation,
    SeatingPreview,
    about_to_move,
    note_carried,
    require_counted,
    seats_in_play,
)
from tournaments.events.teams import teammates_of
from tournaments.tables.models import Seat, Table


def swappable_seats(tournament: Tournament, entry: Entry) -> tuple[Round, Seat, list[Seat]]:
    """The open round, the player's seat, and the seats that they could swap it for."""
    require_running(tournament)
    if (round := open_round(tournament)) is None:
        raise Refused(_("No round is being played. Swap seats for the next in the seating plan."), "no_round")
    seats = {seat.participant.entry.pk: seat for seat in seats_in_play(round) if _plays_on(seat.table)}
    if entry.pk not in seats:
        raise Refused(_("%(name)s is not at a table that is still playing.") % {"name": entry}, "not_playing")
    moving = about_to_move(round)
    if entry.pk in moving:
        message = _("%(name)s is already changing chairs after the hand in play. Wait until it is over.")
        raise Refused(message % {"name": entry}, "already_moving")
    return round, seats.pop(entry.pk), [seat for pk, seat in seats.items() if pk not in moving]


def _plays_on(table: Table) -> bool:
    return table.real_cards or table.has_hands_left(timezone.now())


def preview_swap(first: Entry, second: Entry, *, by: Actor) -> SeatingPreview:
    require_role(by, Role.ORGANISER)
    return _plan(first.tournament, first, second)[0]


def _plan(tournament: Tournament, first: Entry, second: Entry) -> tuple[SeatingPreview, Round, list[Seat]]:
    if first.pk == second.pk or first.tournament_id != second.tournament_id:
        raise Refused(_("Choose two different players of this tournament."), "bad_pair")
    round, one, _others = swappable_seats(tournament, first)
    round, other, _others = swappable_seats(tournament, second)
    counted = tournament.takes_table_results and one.table_id != other.table_id
    relocations, said = [], []
    for entry, old, new in ((first, one, other), (second, other, one)):
        relocations.append(Relocation(entry, old.table.number, new.table.number, counted))
        values = {"name": entry.player.full_label, "table": new.table.number, "seat": new.position + 1}
        said.append(_("%(name)s goes to table %(table)s, seat %(seat)s.") % values)
    if counted:
        said.append(_("Count their chips between hands. These leave one table's total and join the other's."))
    elif tournament.real_cards:
        said.append(_("Each keeps their own chips."))
    else:
        said.append(_("They move between hands, with their chips. Their pages follow them."))
        if one.table_id != other.table_id:
            said.append(_("The table that finishes its hand first waits for the other."))
    said += [*_kept_apart_at(first, other, one), *_kept_apart_at(second, one, other)]
    chairs = [(seat.participant_id, seat.table_id, seat.position) for seat in (one, other)]
    return SeatingPreview(said, fingerprint_of(chairs), relocations), round, [one, other]


def _kept_apart_at(entry: Entry, new: Seat, old: Seat) -> list[str]:
    if new.table_id == old.table_id:
        return []
    there = Entry.objects.filter(participant__seat__table=new.table_id).exclude(participant=new.participant)
    pairs = KeepApart.objects.filter(Q(first=entry, second__in=there) | Q(second=entry, first__in=there))
    message = _("You asked to keep %(first)s and %(second)s apart. They will share a table.")
    of_a_team = _("%(first)s and %(second)s are teammates. They will share a table.")
    return [
        of_a_team % {"first": entry.player.full_label, "second": mate.player.full_label}
        for mate in teammates_of(entry).filter(pk__in=there).order_by("pk")
    ] + [
        message % {"first": pair.first.player.full_label, "second": pair.second.player.full_label}
        for pair in pairs.order_by("pk")
    ]


@transaction.atomic
def swap_chairs(
    first: Entry, second: Entry, *, by: Actor, chips: Mapping[int, int] | None = None, previewed: str = ""
) -> SeatingPreview:
    """Have two players change chairs: at once if neither is in a hand, and otherwise when neither is.

    `chips` is what each takes along, by entry id, where the preview asks for it.
    """
    require_role(by, Role.ORGANISER)
    tournament, first = lock_entry(first)
    preview, round, (one, other) = _plan(tournament, first, second)
    require_as_previewed(previewed, preview.fingerprint)
    require_counted(round, preview, chips or {})
    now, carried = timezone.now(), []
    swap_id = request_swap(tournament, round, first.pk, second.pk, now)
    if chips:
        carried.append(note_carried(round, first.pk, one.table, other.table, chips[first.pk]).pk)
        carried.append(note_carried(round, second.pk, other.table, one.table, chips[second.pk]).pk)
    save_and_wake(tournament, now)
    chairs = [[seat.table_id, seat.position] for seat in (one, other)]
    note_act(
        tournament, "swap", by=by, entry=first, other=second.pk, swap=swap_id, chairs=chairs, moves=carried
    )
    record(by, gettext_noop("Swapped two players' chairs"), first, player=second.player_id)
    return preview


def request_swap(tournament: Tournament, round: Round, first_id: int, second_id: int, now: datetime) -> int:
    """Under the tournament's lock, make the swap if it can be made now. Returns the request's id."""
    swap = round.chair_swaps.create(first_id=first_id, second_id=second_id)
    locked, before = LockedRound(tournament, round, now, whole=True), last_chairs(round)
    make_swaps(locked)
    locked.save_changed_tables()
    if tournament.reports_eliminations:
        note_chair_changes(round, before, now, is_final_draw=False)
    return swap.pk


def make_swaps(locked: LockedRound) -> set[int]:
    """Make the swaps for which both tables are idle. Returns the tables that must wait for the other.

    A swap is dropped if either player has left, or either table has played its last hand.
    """
    held: set[int] = set()
    idle = {table.pk for table in locked.idle_tables()}
    for swap in locked.round.chair_swaps.order_by("pk"):
        seats = seats_in_play(locked.round).filter(participant__entry__in=[swap.first_id, swap.second_id])
        pair = [seat for seat in seats if _plays_on(seat.table)]
        if len(pair) == 2 and (busy := [seat.table for seat in pair if seat.table_id not in idle]):
            # A paused hand may not end for a long time, so nobody waits for it.
            if all(table.paused_at is None for table in busy):
                held.update(seat.table_id for seat in pair)
            continue
        if len(pair) == 2:
            chairs = [(seat.table_id, seat.position) for seat in reversed(pair)]
            locked.put_in_chairs(dict(zip((seat.participant.entry.pk for seat in pair), chairs, strict=True)))
        swap.delete()
    return held
