"""Querysets of disputes and rulings, with the related rows that pages need."""

from collections.abc import Collection, Iterable

from django.db.models import OuterRef, Prefetch, Q, QuerySet, Subquery

from league.players.models import Player
from tournaments.disputes.models import Dispute, Ruling, RulingEffect
from tournaments.events.models import AdjustmentLine
from tournaments.payouts.models import Payout


def rulings_with_related() -> QuerySet[Ruling]:
    """For `disputes/ruling.html`, oldest first."""
    lines = AdjustmentLine.objects.select_related("entry__player").order_by("pk")
    related = ("tournament", "by__player", "round__tournament", "hand", "entry__player", "adjustment")
    rulings = (
        Ruling.objects.select_related(*related, "undone_by", "void").defer("hand__record").order_by("pk")
    )
    return rulings.prefetch_related(Prefetch("adjustment__lines", lines))


def disputes_with_related() -> QuerySet[Dispute]:
    """For `disputes/subject.html`."""
    related = ("tournament", "entry__player", "round__tournament", "table", "hand", "arbiter")
    return Dispute.objects.select_related(*related).defer("hand__record", "table__record")


def rulings_about(player_id: int) -> QuerySet[Ruling]:
    """The rulings that changed a player's chips, score, place or prize, newest first."""
    return (
        with_own_effect(rulings_with_related(), player_id)
        .filter(affecting_players([player_id]))
        .order_by("-pk")
    )


def with_own_effect(rulings: QuerySet[Ruling], player_id: int) -> QuerySet[Ruling]:
    own = RulingEffect.objects.filter(entry__player=player_id)
    return rulings.prefetch_related(Prefetch("effects", own, to_attr="own_effects"))


def affecting_players(players: Iterable[Player | int]) -> Q:
    """A filter for the rulings that changed anything for one of these players."""
    return (
        Q(entry__player__in=players)
        | Q(adjustment__in=AdjustmentLine.objects.filter(entry__player__in=players).values("adjustment"))
        | Q(pk__in=RulingEffect.objects.filter(entry__player__in=players).values("ruling"))
    )


def rulings_by_posting(player_id: int, posting_ids: Collection[int]) -> dict[int, Ruling]:
    """For each posting that changed a player's paid prize, the latest ruling that had changed it.

    A ruling on an open table has a posting of its own.
    """
    payouts = Payout.objects.filter(entry__player=player_id, settlement__posting__in=posting_ids)
    effects = RulingEffect.objects.exclude(prize_change=0).filter(
        entry=OuterRef("entry"), ruling__at__lte=OuterRef("settlement__posting__at")
    )
    found = dict(
        payouts.values_list("settlement__posting", Subquery(effects.order_by("-pk").values("ruling")[:1]))
    )
    found |= dict(
        Ruling.objects.filter(adjustment__posting__in=posting_ids).values_list("adjustment__posting", "pk")
    )
    rulings = Ruling.objects.in_bulk([pk for pk in found.values() if pk])
    return {posting: rulings[pk] for posting, pk in found.items() if pk}
