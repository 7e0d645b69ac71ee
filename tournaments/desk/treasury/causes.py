"""Where to look for why chips moved."""

from collections.abc import Collection

from django.urls import reverse
from django.utils.translation import gettext as _

from league.ledger.models import Reversal
from tournaments.desk.topic import Link
from tournaments.events.models import Adjustment
from tournaments.payouts.causes import tournaments_of
from tournaments.tables.models import Hand


def causes(posting_ids: Collection[int]) -> dict[int, Link]:
    """A treasurer's entry is its own cause, and is left out."""
    links = {
        posting: Link(_("Pool and prizes"), reverse("treasury:payout", args=[pk]))
        for posting, pk in tournaments_of(posting_ids).items()
    }
    for posting, pk in Hand.objects.filter(posting__in=posting_ids).values_list("posting", "pk"):
        links[posting] = Link(_("The hand"), reverse("lobby:hand", args=[pk]))
    for posting, pk in Adjustment.objects.filter(posting__in=posting_ids).values_list(
        "posting", "tournament"
    ):
        links[posting] = Link(_("The ruling"), reverse("lobby:tournament", args=[pk]))
    for posting, pk in Reversal.objects.filter(posting__in=posting_ids).values_list("posting", "original"):
        links[posting] = Link(_("The posting that was reversed"), reverse("treasury:posting", args=[pk]))
    return links
