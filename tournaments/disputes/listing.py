"""Disputes and rulings, read with all that it takes to show them."""

from django.db.models import Prefetch, Q, QuerySet

from tournaments.disputes.models import Dispute, Ruling
from tournaments.events.models import AdjustmentLine


def rulings_to_show() -> QuerySet[Ruling]:
    """For `disputes/ruling.html`, oldest first."""
    lines = AdjustmentLine.objects.select_related("entry__player").order_by("pk")
    related = ("tournament", "by__player", "round", "hand", "entry__player", "adjustment", "undone_by")
    rulings = Ruling.objects.select_related(*related).defer("hand__record").order_by("pk")
    return rulings.prefetch_related(Prefetch("adjustment__lines", lines))


def disputes_to_show() -> QuerySet[Dispute]:
    """For `disputes/subject.html`."""
    related = ("tournament", "entry__player", "round", "table", "hand", "arbiter")
    return Dispute.objects.select_related(*related).defer("hand__record", "table__record")


def rulings_about(player_id: int) -> QuerySet[Ruling]:
    """Those that changed a player's chips, score or place directly, newest first."""
    touching = Q(entry__player=player_id) | Q(adjustment__lines__entry__player=player_id)
    return rulings_to_show().filter(pk__in=Ruling.objects.filter(touching).values("pk")).order_by("-pk")


def void_hands() -> QuerySet[Ruling, int | None]:
    return Ruling.objects.filter(kind=Ruling.Kind.VOID, undone_by=None).values_list("hand_id", flat=True)
