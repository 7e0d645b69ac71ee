"""Where to look for why chips moved."""

from collections.abc import Collection

from django.db.models import OuterRef, Subquery
from django.urls import reverse
from django.utils.translation import gettext as _

from league.ledger.models import Reason, Reversal
from tournaments.desk.topic import Link
from tournaments.disputes.models import Ruling
from tournaments.payouts.causes import tournaments_of
from tournaments.payouts.models import SeasonPayment, Settlement
from tournaments.tables.models import Hand


def causes(posting_ids: Collection[int]) -> dict[int, Link]:
    """A treasurer's entry is its own cause, and is left out."""
    seasons = SeasonPayment.objects.filter(posting__in=posting_ids).values_list("posting", "season")
    hands = Hand.objects.filter(posting__in=posting_ids).values_list("posting", "pk")
    reversals = Reversal.objects.filter(posting__in=posting_ids).values_list("posting", "original")
    kinds = [
        (_("Pool and prizes"), "treasury:payout", tournaments_of(posting_ids)),
        (_("Season"), "lobby:season", dict(seasons)),
        (_("The hand"), "lobby:hand", dict(hands)),
        (_("The ruling"), "admin:disputes_ruling_change", _rulings(posting_ids)),
        (_("The posting that was reversed"), "treasury:posting", dict(reversals)),
    ]
    return {
        posting: Link(label, reverse(page, args=[pk]))
        for label, page, found in kinds
        for posting, pk in found.items()
    }


def _rulings(posting_ids: Collection[int]) -> dict[int, int]:
    """Those that moved stacks, and for a change to paid prizes the last ruling before it."""
    stacks = Ruling.objects.filter(adjustment__posting__in=posting_ids).values_list(
        "adjustment__posting", "pk"
    )
    before = Ruling.objects.filter(tournament=OuterRef("tournament"), at__lte=OuterRef("posting__at"))
    changes = Settlement.objects.filter(posting__in=posting_ids, posting__transfers__reason=Reason.RULING)
    prizes = changes.values_list("posting", Subquery(before.order_by("-pk").values("pk")[:1]))
    return {posting: pk for posting, pk in (*stacks, *prizes) if posting and pk}
