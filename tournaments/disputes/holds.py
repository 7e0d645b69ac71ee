"""Whom a dispute involves, and the holds on their prizes while it is open."""

from collections.abc import Collection

from django.utils import translation
from django.utils.translation import gettext as _

from league.live.changes import changed
from league.players.club import current_club
from league.seasons.models import Season
from tournaments.disputes.models import Dispute
from tournaments.events.models import Entry, Round, Tournament
from tournaments.events.pool import pool_of
from tournaments.payouts.holds import hold, release
from tournaments.payouts.payout_sheet import payout_sheet
from tournaments.tables.models import Hand


def set_status(tournament: Tournament, dispute: Dispute, status: Dispute.Status) -> None:
    dispute.status = status
    dispute.save(update_fields=["status"])
    if dispute.is_open:
        # The hold's reason is stored for everyone to read, so it is in the club's language.
        with translation.override(current_club().language):
            dispute.holds.add(*hold(tournament, dispute.involved.order_by("pk"), str(dispute)))
    else:
        release(dispute.holds.filter(released=False))
    told = filter(None, (dispute.entry.player_id, dispute.arbiter_id))
    changed(tournament.topic, *(f"player:{pk}" for pk in told))


def hold_notice(tournament: Tournament, entries: Collection[Entry] | None = None) -> str:
    """A sentence on how a dispute affects these entries' prizes. None means that no table is chosen yet."""
    if tournament.is_open_table:
        return _("An open table has no prizes. A ruling moves the players' club chips.")
    if not pool_of(tournament).total:
        return _("This tournament has no prizes. A ruling can still change the places.")
    if not tournament.is_finished:
        return _("The prizes of the players at this table are held until the referee rules.")
    rows = [row for row in payout_sheet(tournament).rows if entries is None or row.entry in entries]
    if any(row.due > 0 for row in rows):
        return _("Unpaid prizes of the players at this table are held until the referee rules.")
    if any(row.paid for row in rows):
        return _(
            "The prizes have been paid. If a ruling changes them, each player gets or returns the difference."
        )
    return _("Nobody at this table has won a prize, so none is held. A ruling can still change the prizes.")


def entries_at_hand(tournament: Tournament, hand: Hand) -> set[int]:
    dealt_in = tournament.entries.filter(player__hand_seats__hand=hand)
    return {*dealt_in.values_list("pk", flat=True), *tournament.format_rules.tablemates(hand.table)}


def entries_at_same_tables(round: Round | None, entry_ids: Collection[int]) -> set[int]:
    """These entries, and everyone who ended the round at a table with one of them."""
    if round is None:
        return set(entry_ids)
    tables = round.round_entries.filter(entry__in=entry_ids).exclude(table=None).values("table_id")
    return {*entry_ids, *round.round_entries.filter(table__in=tables).values_list("entry_id", flat=True)}


def open_disputes_of(season: Season) -> list[Dispute]:
    """They hold a night's prizes but not a season's, so its closing and its payment warn of them."""
    waiting = Dispute.objects.filter(tournament__season=season, status=Dispute.Status.OPEN)
    return list(waiting.select_related("tournament").order_by("pk"))
