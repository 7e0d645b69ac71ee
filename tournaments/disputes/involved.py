"""Who counts as being at the table that a dispute or a ruling is about. All are entry ids."""

from collections.abc import Collection

from tournaments.events.models import Round, Tournament
from tournaments.tables.models import Hand


def at_the_hand(tournament: Tournament, hand: Hand) -> set[int]:
    dealt_in = tournament.entries.filter(player__hand_seats__hand=hand)
    found = set(dealt_in.values_list("pk", flat=True))
    # A knockout's players pass through many tables, so only the hand says who was there.
    if not tournament.is_knockout:
        found.update(hand.table.sittings.values_list("entry_id", flat=True))
    return found


def at_their_tables(round: Round | None, entry_ids: Collection[int]) -> set[int]:
    """These entries, and all who sat last where one of them did."""
    if round is None:
        return set(entry_ids)
    tables = round.sittings.filter(entry__in=entry_ids).exclude(table=None).values("table_id")
    return {*entry_ids, *round.sittings.filter(table__in=tables).values_list("entry_id", flat=True)}
