"""A dispute's status, and the holds on prizes that go with it. The caller has locked the tournament."""

from django.utils import translation

from league.live.changes import changed
from league.players.club import current_club
from tournaments.disputes.models import Dispute
from tournaments.events.models import Tournament
from tournaments.payouts.holds import hold, release


def set_status(tournament: Tournament, dispute: Dispute, status: Dispute.Status) -> None:
    dispute.status = status
    dispute.save(update_fields=["status"])
    if dispute.is_open:
        # The reason is stored, and read by others than the one who disputes.
        with translation.override(current_club().language):
            dispute.holds.add(*hold(tournament, dispute.involved.order_by("pk"), str(dispute)))
    else:
        release(dispute.holds.filter(released=False))
    changed(tournament.topic, f"player:{dispute.entry.player_id}")
