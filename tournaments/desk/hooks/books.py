"""What tournaments add to the treasurer's books and to the audit trail."""

from collections.abc import Collection
from typing import Any

from django.db.models import OuterRef, Q, QuerySet, Subquery, Sum
from django.urls import reverse
from django.utils.translation import gettext as _

from league import hooks
from league.audit.models import AuditEntry
from league.hooks import Link
from league.ledger.models import Account, Reason
from league.players.models import Player
from league.progress import progress
from tournaments.desk.views.payouts import tournaments_with_pools
from tournaments.disputes.models import Dispute, Ruling
from tournaments.disputes.querysets import affecting_players
from tournaments.events.models import Entry, Tournament
from tournaments.events.open_tables.accounts import open_table_problems
from tournaments.events.open_tables.querysets import open_tables
from tournaments.payouts.models import SeasonPayment, Settlement
from tournaments.payouts.payout_sheet import tournaments_of
from tournaments.payouts.verify import pool_problems, season_prize_problems
from tournaments.tables.models import Hand
from tournaments.tables.verify import all_hands


@hooks.posting_causes.register
def posting_causes(posting_ids: Collection[int]) -> dict[int, Link]:
    """By posting, the page of the tournament, season, hand or ruling that made it."""
    seasons = SeasonPayment.objects.filter(posting__in=posting_ids).values_list("posting", "season")
    hands = Hand.objects.filter(posting__in=posting_ids).values_list("posting", "pk")
    paid_for = tournaments_of(posting_ids)
    casual = set(open_tables().filter(pk__in=paid_for.values()).values_list("pk", flat=True))
    kinds = [
        (_("Pool and prizes"), "payouts:payout", paid_for),
        (_("Open table"), "lobby:open_table", {key: pk for key, pk in paid_for.items() if pk in casual}),
        (_("Season"), "lobby:season", dict(seasons)),
        (_("The hand"), "lobby:hand", dict(hands)),
        (_("The ruling"), "admin:disputes_ruling_change", _rulings(posting_ids)),
    ]
    return {
        posting: Link(label, reverse(page, args=[pk]))
        for label, page, found in kinds
        for posting, pk in found.items()
    }


def _rulings(posting_ids: Collection[int]) -> dict[int, int]:
    """By posting, the ruling that moved stacks or, for a change to paid prizes, the last one before."""
    stacks = Ruling.objects.filter(adjustment__posting__in=posting_ids).values_list(
        "adjustment__posting", "pk"
    )
    before = Ruling.objects.filter(tournament=OuterRef("tournament"), at__lte=OuterRef("posting__at"))
    changes = Settlement.objects.filter(posting__in=posting_ids, posting__transfers__reason=Reason.RULING)
    prizes = changes.values_list("posting", Subquery(before.order_by("-pk").values("pk")[:1]))
    return {posting: pk for posting, pk in (*stacks, *prizes) if posting and pk}


@hooks.check_hands_and_pools.register
def check_hands_and_pools() -> tuple[int, list[str]]:
    """How many hands were replayed, and the problems found."""
    hands = Hand.objects.count()
    faults = [fault for _hand, fault in progress(all_hands(), _("Hands"), hands) if fault]
    return hands, [*faults, *pool_problems(), *open_table_problems(), *season_prize_problems()]


@hooks.guests_who_may_buy_chips.register
def guests_who_may_buy_chips() -> QuerySet[Player]:
    selling = Tournament.objects.filter(Q(max_rebuys__gt=0) | Q(add_on_price__gt=0), finished_at=None)
    return Player.objects.guests().filter(entries__tournament__in=selling)


@hooks.table_chips_in_play.register
def table_chips_in_play() -> list[tuple[Link, int]]:
    """For each running tournament, a link to its accounts and the chips on its tables."""
    running = list(tournaments_with_pools().filter(status=Tournament.Status.RUNNING))
    stacks = Account.objects.filter(chips__in=[one.chips for one in running]).exclude(
        kind=Account.Kind.ISSUER
    )
    totals = dict(stacks.values_list("chips").annotate(total=Sum("balance")))
    return [
        (Link(str(one), reverse("payouts:tournament_accounts", args=[one.pk])), totals.get(one.chips, 0))
        for one in running
    ]


@hooks.search_trail_subjects.register
def search_trail_subjects(pattern: str, players: QuerySet[Player]) -> list[QuerySet[Any]]:
    """The tournaments whose names match, with their and these players' entries, disputes and rulings."""
    tournaments = Tournament.objects.filter(name__regex=pattern)
    # Entries are many, so only those that the trail mentions are read.
    mentioned = AuditEntry.objects.filter(subject_type=Entry._meta.label_lower).values("subject_id")
    entries = Entry.objects.filter(Q(player__in=players) | Q(tournament__in=tournaments), pk__in=mentioned)
    cases = (
        Q(entry__player__in=players) | Q(entry__tournament__in=tournaments) | Q(tournament__in=tournaments)
    )
    return [
        tournaments,
        entries,
        Dispute.objects.filter(cases),
        Ruling.objects.filter(cases | affecting_players(players)),
    ]
