"""The hidden cards of a hand under dispute. Nothing else gives them out."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record_repeatable
from league.players.roles import Actor
from league.refusals import Refused
from tournaments.disputes.models import Dispute
from tournaments.disputes.permissions import why_not_rule
from tournaments.tables.locking import lock_tables, store
from tournaments.tables.models import Notice, Seat, Table
from tournaments.tables.presence import add_notice
from tournaments.tables.visibility import OpenedHand, open_hand

LOOKED = gettext_noop("Looked at hidden cards")
DOWNLOADED = gettext_noop("Downloaded a hand record")


def why_cards_are_hidden(by: Actor, dispute: Dispute) -> Refused | None:
    if refusal := why_not_rule(by, dispute.tournament, dispute):
        return refusal
    if dispute.hand_id is None or not dispute.is_open:
        return Refused(_("Hidden cards are shown only while a hand is under dispute."), "not_disputed")
    return None


def look_at_cards(dispute: Dispute, *, by: Actor) -> OpenedHand:
    return _open(dispute, by, LOOKED)


def hand_record(dispute: Dispute, *, by: Actor) -> dict[str, Any]:
    """The hand's record. It holds the decks, so it needs the same permission as the cards."""
    return _open(dispute, by, DOWNLOADED).record


@transaction.atomic
def _open(dispute: Dispute, by: Actor, act: str) -> OpenedHand:
    dispute = Dispute.objects.select_related("tournament", "hand").get(pk=dispute.pk)
    if refusal := why_cards_are_hidden(by, dispute):
        raise refusal
    assert dispute.hand is not None
    opened = open_hand(dispute.hand)
    record_repeatable(by, act, dispute, hand=dispute.hand_id)
    _notify_players(dispute.tournament_id, dispute.hand.players)
    return opened


def _notify_players(tournament_id: int, player_ids: list[int | None]) -> None:
    """While play goes on, each of the hand's players is told at whichever table they sit."""
    seats = Seat.objects.filter(
        table__tournament=tournament_id, table__closed=False, participant__player__in=player_ids
    )
    for table in lock_tables(Table.objects.filter(pk__in=seats.values("table_id"))):
        add_notice(table, Notice.CARDS_SHOWN)
        store(table)
