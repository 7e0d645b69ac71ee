"""Setting aside all that was played since a start.

Hands and moves are never deleted. They go, with their round and tables, to a cancelled copy of the
tournament that is in no list. So no standings, statistics or seating of the real one can count them.
"""

from copy import copy
from datetime import datetime

from django.db.models import Model, QuerySet

from league.ledger.accounts import issuer
from league.ledger.models import Account, Reason
from league.ledger.posting import Leg, post
from league.players.roles import Actor
from tournaments.disputes.holds import set_status
from tournaments.disputes.models import Dispute, VoidRuling
from tournaments.events.models import AdjustmentLine, Bounty, Entry, Round, RoundEntry, Start, Tournament
from tournaments.events.models.chair_swap import ChairSwap
from tournaments.events.models.elimination import ChairChange, Elimination
from tournaments.tables.dealing import close
from tournaments.tables.locking import lock_tables, seats_at
from tournaments.tables.models import Hand, Seat


def close_tables(tournament: Tournament) -> None:
    """A hand in play is dropped, and moves no chip."""
    tables = lock_tables(tournament.unclosed_tables)
    seats = seats_at(table.pk for table in tables)
    for table in tables:
        close(table, seats[table.pk])
    Seat.objects.filter(table__tournament=tournament).delete()


def stacks_of(tournament: Tournament) -> QuerySet[Account]:
    return Account.objects.filter(chips=tournament.chips, kind=Account.Kind.STACK, balance__gt=0)


def set_play_aside(tournament: Tournament, start: Start, now: datetime, by: Actor) -> Tournament:
    """The caller has closed the tables. Returns the copy."""
    sink = issuer(tournament.chips).pk
    legs = [Leg(stack.pk, sink, stack.balance, Reason.REVERSAL) for stack in stacks_of(tournament)]
    post(f"start-taken-back:{start.pk}", tournament.name, legs, by=by)
    Hand.objects.filter(table__tournament=tournament, voided_at=None).update(voided_at=now)
    _end_cases(tournament)
    for model in (Bounty, ChairChange, Elimination):
        model.objects.filter(entry__tournament=tournament).delete()
    ChairSwap.objects.filter(round__tournament=tournament).delete()

    void = _void_copy(tournament, now)
    copies = _copy_entries(tournament, void)
    for rows, field in _rows_of_play(tournament):
        for row in list(rows):
            setattr(row, field, copies.get(getattr(row, field)))
            row.save(update_fields=[field])
    for round in tournament.rounds.exclude(started_at=None):
        _move_round(round, void, copies, now)
    tournament.tables.update(tournament=void)
    tournament.adjustments.update(tournament=void, waiting=False)
    return void


def _rows_of_play(tournament: Tournament) -> list[tuple[QuerySet[Model], str]]:
    """The rows that go over to the entries' copies, each with the column that names the entry."""
    return [
        (RoundEntry.objects.filter(round__tournament=tournament), "entry_id"),
        (AdjustmentLine.objects.filter(adjustment__tournament=tournament), "entry_id"),
    ]


def _end_cases(tournament: Tournament) -> None:
    for dispute in tournament.disputes.filter(status=Dispute.Status.OPEN):
        set_status(tournament, dispute, Dispute.Status.VOID)
    VoidRuling.objects.bulk_create(VoidRuling(ruling=one) for one in tournament.rulings.filter(void=None))


def _void_copy(tournament: Tournament, now: datetime) -> Tournament:
    settings = {f.name: getattr(tournament, f.name) for f in Tournament._meta.fields if f.editable}
    return Tournament.objects.create(
        **settings | {"id": None, "season": None},
        kind=Tournament.Kind.VOID,
        status=Tournament.Status.CANCELLED,
        round_number=tournament.round_number,
        started_at=tournament.started_at,
        finished_at=now,
    )


def _copy_entries(tournament: Tournament, void: Tournament) -> dict[int, int]:
    """The copies' ids, by the originals'. The copies take the participants, to which the moves refer."""
    played = list(tournament.entries.exclude(participant=None))
    tournament.entries.update(participant=None, move_to=None)
    copies = [copy(entry) for entry in played]
    for one in copies:
        one.pk, one.tournament, one.status, one.move_to = None, void, Entry.Status.CANCELLED, None
    Entry.objects.bulk_create(copies)
    return {entry.pk: one.pk for entry, one in zip(played, copies, strict=True)}


def _move_round(round: Round, void: Tournament, copies: dict[int, int], now: datetime) -> None:
    round.tournament, round.ended_at = void, round.ended_at or now
    round.seating = [[copies[pk] for pk in table if pk in copies] for table in round.seating]
    round.byes = [copies[pk] for pk in round.byes if pk in copies]
    round.save()
    for result in round.results.all():
        result.stacks = [[copies[pk], chips] for pk, chips in result.stacks if pk in copies]
        result.save(update_fields=["stacks"])
