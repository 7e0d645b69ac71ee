"""The organiser's changes to the seating plan: publishing it, keeping pairs apart and swapping seats."""

from collections.abc import Sequence

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.live.changes import changed
from league.players.roles import Actor, Role, require_role
from league.previews import fingerprint_of
from league.refusals import Refused
from tournaments.events.cut import blank_round
from tournaments.events.locking import lock_tournament, require_not_over
from tournaments.events.models import Entry, KeepApart, Round, Tournament
from tournaments.events.seating import (
    byes_of,
    clear_plan,
    placed_ids,
    plan_is_current,
    planned_round,
    ready_entries,
)


def why_no_plan(tournament: Tournament) -> str:
    """A sentence, or "" if the seating of a round to come can be known now."""
    if tournament.is_over:
        return _("This tournament is over.")
    if tournament.round_number >= tournament.last_round:
        return _("No round is left to seat.")
    if blank_round(tournament, tournament.round_number + 1).is_semi_final:
        return _("The semi-finals are seeded by the standings when they start.")
    if tournament.round_number >= tournament.format_rules.round_count:
        return _("The final table is seated by lot when it starts.")
    if reason := tournament.format_rules.why_no_plan():
        return reason
    if len(ready_entries(tournament)) < 2:
        return _("The plan appears once two players are entered and, where it is asked for, checked in.")
    return ""


def coming_rounds(tournament: Tournament) -> list[Round]:
    """The rounds as they would be seated now. Writes nothing, so a plan that is not fixed has no ids."""
    if why_no_plan(tournament):
        return []
    field = ready_entries(tournament)
    if fixed := _fixed_rounds(tournament, field):
        return fixed
    plan = enumerate(tournament.format_rules.plan_seating(field), tournament.round_number + 1)
    return [
        Round(tournament=tournament, number=n, seating=tables, byes=byes_of(tables, field))
        for n, tables in plan
    ]


def fingerprint(round: Round) -> str:
    """Tells whether a round is still seated as a page showed it."""
    return fingerprint_of(round.seating, round.byes)


def fix_plan(tournament: Tournament, *, by: Actor) -> None:
    """Store the plan, which lets the players see it. It holds until the field changes."""
    require_role(by, Role.ORGANISER)
    # The search is cached, so running it now keeps it out of the lock.
    coming_rounds(tournament)
    with transaction.atomic():
        tournament = _lock_with_plan(tournament)
        record(by, gettext_noop("Showed the seating plan"), tournament)


def swap_seats(
    tournament: Tournament, number: int, first: int, second: int, *, by: Actor, seen: str | None = None
) -> None:
    """Exchange two entries, by id, in a round that has not started. `seen` is its `fingerprint`."""
    require_role(by, Role.ORGANISER)
    coming_rounds(tournament)
    with transaction.atomic():
        tournament = _lock_with_plan(tournament)
        round = tournament.rounds.filter(number=number, started_at=None).first()
        if round is None or not round.seating:
            raise Refused(_("Seats can be swapped only in a planned round that has not started."), "no_plan")
        if seen not in (None, fingerprint(round)):
            raise Refused(_("The plan has changed since you opened it. Look at it again."), "stale")
        if first == second or not {first, second} <= placed_ids(round):
            raise Refused(_("Choose two different players of this round."), "bad_pair")
        other = {first: second, second: first}
        round.seating = [[other.get(pk, pk) for pk in table] for table in round.seating]
        round.byes = [other.get(pk, pk) for pk in round.byes]
        round.save()
        record(by, gettext_noop("Swapped two seats"), tournament, round=number, entries=[first, second])


def keep_apart(first: Entry, second: Entry, *, by: Actor, apart: bool = True) -> None:
    """Name a pair to seat at different tables, or let them meet again, and plan the coming rounds anew."""
    require_role(by, Role.ORGANISER)
    if first.pk == second.pk or first.tournament_id != second.tournament_id:
        raise Refused(_("Choose two different players of this tournament."), "bad_pair")
    low, high = sorted([first.pk, second.pk])
    with transaction.atomic():
        tournament = lock_tournament(first.tournament_id)
        require_not_over(tournament)
        pair = KeepApart.objects.filter(first_id=low, second_id=high)
        if pair.exists() == apart:
            return
        if apart:
            KeepApart.objects.create(tournament=tournament, first_id=low, second_id=high)
        else:
            pair.delete()
        was_fixed = bool(_fixed_rounds(tournament, ready_entries(tournament)))
        clear_plan(tournament)
        changed(tournament.topic)
        act = gettext_noop("Kept two players apart") if apart else gettext_noop("Let two players meet")
        record(by, act, tournament, entries=[low, high])
    if was_fixed and not why_no_plan(tournament):
        fix_plan(tournament, by=by)


def _fixed_rounds(tournament: Tournament, field: Sequence[Entry]) -> list[Round]:
    return [round for round in tournament.rounds.filter(started_at=None) if plan_is_current(round, field)]


def _lock_with_plan(tournament: Tournament) -> Tournament:
    tournament = lock_tournament(tournament.pk)
    if reason := why_no_plan(tournament):
        raise Refused(reason, "no_plan")
    planned_round(tournament, ready_entries(tournament))
    changed(tournament.topic)
    return tournament
