"""Queries that pages and the API share: a tournament's field, and the hands that are on record."""

from collections.abc import Collection

from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce

from league.players.models import Player
from tournaments.events.models import Entry, Tournament
from tournaments.tables.models import Hand, HandSeat, Table
from tournaments.tables.presence import Device, claim_seat

_FIELD = Entry.objects.filter(tournament=OuterRef("pk"), status__in=Entry.IN_THE_FIELD)
FIELD_SIZE = Coalesce(Subquery(_FIELD.values("tournament").annotate(size=Count("pk")).values("size")), 0)
"""The size of the field, for `annotate`. A join would count every tournament's entries for one page."""


def played_hands() -> QuerySet[Hand]:
    """Finished, and not dealt at a practice table or after a start that was taken back.

    They are found by leaving out the others, so that a long list need not read each hand's row. What is left
    out is kept short, because PostgreSQL stops hashing a `NOT IN` that outgrows its working memory.
    """
    return Hand.objects.exclude(pk__in=_unfinished()).exclude(table__in=_unlisted_tables())


def count_played_hands() -> int:
    """Quicker than `played_hands().count()`, which has to see every hand's table."""
    left_out = _unfinished().values("pk").union(_unlisted_hands().values("pk")).count()
    return Hand.objects.count() - left_out


def played_hand_ids(player_id: int, **hand_filters: object) -> QuerySet[HandSeat, int]:
    """One player's, in order of dealing. Slice or paginate it, and pass that to `hands_with_ids`."""
    seats = HandSeat.objects.filter(player=player_id)
    unlisted = seats.filter(hand__in=_unlisted_hands()).values("hand")
    if hand_filters:
        seats = seats.filter(hand__in=Hand.objects.filter(**hand_filters))
    played = seats.exclude(hand__in=_unfinished()).exclude(hand__in=unlisted)
    return played.order_by("hand_id").values_list("hand_id", flat=True)


def hands_with_ids(ids: list[int]) -> list[Hand]:
    """In the order given."""
    hands = Hand.objects.in_bulk(ids)
    return [hands[pk] for pk in ids]


def tables_hidden_from(device: Device | None, table_ids: Collection[int]) -> set[int]:
    """Those at which the device may not see its player's own cards: it does not hold the seat in a
    tournament that is still being played.
    """
    if device is None:
        return set()
    entries = Entry.objects.filter(
        player=device.login.player_id,
        tournament__finished_at=None,
        tournament__in=Table.objects.filter(pk__in=table_ids).values("tournament"),
    )
    shut = [
        entry.tournament_id
        for entry in entries.select_related("participant")
        if entry.participant and not claim_seat(entry.participant, device)
    ]
    return set(Table.objects.filter(pk__in=table_ids, tournament__in=shut).values_list("pk", flat=True))


def _unfinished() -> QuerySet[Hand]:
    return Hand.objects.filter(ended_at=None)


def _unlisted_hands() -> QuerySet[Hand]:
    return Hand.objects.filter(table__in=_unlisted_tables())


def _unlisted_tables() -> QuerySet[Table]:
    unlisted = Tournament.objects.filter(kind__in=Tournament.OFF_THE_RECORD)
    return Table.objects.filter(tournament__in=unlisted)


def nights_open_to(guest: Player) -> QuerySet[Tournament]:
    """What a guest's sign-in is for. After withdrawing, that lasts only as long as the sign-up link."""
    kept = ~Q(status=Entry.Status.CANCELLED) | Q(tournament__sign_up_link__isnull=False)
    return Tournament.objects.listed().filter(pk__in=guest.entries.filter(kept).values("tournament"))
