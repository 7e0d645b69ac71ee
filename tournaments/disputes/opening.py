"""Opening a dispute, and ending one without a ruling."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.players.roles import Actor, Role, require_self_or_role
from league.refusals import Forbidden, Refused
from tournaments.disputes.holds import entries_at_hand, entries_at_same_tables, set_status
from tournaments.disputes.models import Dispute, clean_text
from tournaments.events.locking import lock_entry, lock_tournament
from tournaments.events.models import Entry, Round, Tournament
from tournaments.events.organiser_actions import cancel
from tournaments.payouts.settlement import settle
from tournaments.tables.models import Hand

MAX_WITHDRAWN = 5


def why_no_dispute(tournament: Tournament, entry: Entry, hand: Hand | None = None) -> Refused | None:
    if tournament.is_practice or tournament.status == Tournament.Status.CANCELLED:
        return Refused(_("This game counts for nothing, so there is nothing to dispute."), "does_not_count")
    if entry.participant_id is None:
        return Refused(_("You can open a dispute once you have sat at a table."), "never_sat")
    if tournament.disputes_until is not None and timezone.now() >= tournament.disputes_until:
        return Refused(_("The time for disputes is over. Speak to the referee."), "too_late")
    if hand is not None:
        if hand.table.tournament_id != tournament.pk or entry.player_id not in hand.players:
            return Refused(_("You can dispute only a hand that you sat in."), "not_in_hand")
        if hand.ended_at is None:
            return Refused(_("This hand has not been played to its end."), "hand_not_over")
    if entry.disputes.filter(status=Dispute.Status.OPEN).exists():
        message = _("You have a dispute open in this tournament. Wait for its ruling, or withdraw it.")
        return Refused(message, "already_open")
    if entry.disputes.filter(status=Dispute.Status.WITHDRAWN).count() >= MAX_WITHDRAWN:
        message = _("You have withdrawn %(most)s disputes in this tournament. Speak to the referee.")
        return Refused(message % {"most": MAX_WITHDRAWN}, "too_many")
    return None


@transaction.atomic
def open_dispute(
    entry: Entry, *, by: Actor, complaint: str = "", hand: Hand | None = None, round: Round | None = None
) -> Dispute:
    """Dispute a hand, or else the result in a round: by default the last that the player sat in.

    The organiser may open one for a player who has no phone. A referee may not: it would show them cards.
    """
    require_self_or_role(by, entry.player_id, Role.ORGANISER)
    tournament, entry = lock_entry(entry)
    complaint = clean_text(complaint)
    if refusal := why_no_dispute(tournament, entry, hand):
        raise refusal
    table_id: int | None
    if hand is not None:
        round, table_id, involved = hand.table.round, hand.table_id, entries_at_hand(tournament, hand)
    else:
        played = entry.round_entries.exclude(table=None) or entry.round_entries.all()
        round = round or played.latest("round__number").round
        if round.tournament_id != tournament.pk or round.started_at is None:
            raise Refused(_("Choose a round of this tournament that has started."), "bad_round")
        table_id = entry.round_entries.filter(round=round).values_list("table_id", flat=True).first()
        involved = _involved_in_result(tournament, round, entry)
    dispute = Dispute.objects.create(
        tournament=tournament, entry=entry, round=round, table_id=table_id, hand=hand, complaint=complaint
    )
    dispute.involved.set(involved)
    set_status(tournament, dispute, Dispute.Status.OPEN)
    record(by, gettext_noop("Opened a dispute"), dispute)
    return dispute


def _involved_in_result(tournament: Tournament, round: Round, entry: Entry) -> set[int]:
    if hand := tournament.format_rules.deciding_hand(entry):
        return entries_at_hand(tournament, hand)
    return entries_at_same_tables(round, [entry.pk])


@transaction.atomic
def withdraw_dispute(dispute: Dispute, *, by: Actor) -> None:
    """Only its player may. Staff who want it gone dismiss it, with a reason."""
    if by is not None and by.player_id != dispute.entry.player_id:
        raise Forbidden(_("Only the player who opened a dispute can withdraw it."))
    tournament = lock_tournament(dispute.tournament_id)
    dispute.refresh_from_db()
    if not dispute.is_open:
        raise Refused(_("This dispute is closed."), "dispute_closed")
    set_status(tournament, dispute, Dispute.Status.WITHDRAWN)
    record(by, gettext_noop("Withdrew a dispute"), dispute)
    settle(tournament.pk)


@transaction.atomic
def cancel_tournament(tournament: Tournament, *, by: Actor, reason: str = "") -> None:
    """Call a tournament off, which leaves its open disputes with nothing to decide."""
    cancel(tournament, by=by, reason=reason)
    for dispute in tournament.disputes.filter(status=Dispute.Status.OPEN):
        set_status(tournament, dispute, Dispute.Status.CANCELLED)
