"""Bringing a finished tournament's season results up to date."""

from django.db import transaction

from league.seasons.results import record_night
from tournaments.events.locking import lock_tournament, store
from tournaments.payouts.outcome import outcome


@transaction.atomic
def settle(tournament_id: int) -> None:
    tournament = lock_tournament(tournament_id)
    if not tournament.is_finished or tournament.kind == tournament.Kind.PRACTICE:
        return
    result = outcome(tournament)
    record_night(
        tournament.topic,
        season=tournament.season,
        name=tournament.name,
        game=tournament.game,
        held_at=tournament.starts_at,
        weight=tournament.weight,
        buy_in=tournament.buy_in,
        finishes=[line.finish for line in result.lines],
        matches=result.matches,
    )
    tournament.settle_at = None
    store(tournament)
