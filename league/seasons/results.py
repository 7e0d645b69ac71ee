"""How results reach a season. Whatever runs or imports a night reports it here."""

from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from decimal import Decimal
from typing import NamedTuple

from django.db import transaction

from league.live.changes import changed
from league.seasons.models import MatchRank, Night, Result, Season


class Finish(NamedTuple):
    player_id: int
    place: int | None
    """None for whoever has no place. They earn nothing, and are no part of the field."""
    chips_won: int = 0
    """Club chips won less club chips paid."""


@transaction.atomic
def record_night(
    source: str,
    *,
    season: Season | None,
    name: str,
    game: str,
    held_at: datetime,
    weight: Decimal,
    buy_in: int,
    finishes: Sequence[Finish],
    matches: Sequence[Sequence[tuple[int, int]]],
) -> Night:
    """Replace all that `source` reported before. A match is its `(player id, rank)` pairs.

    A closed season takes the results too, but its table shows them only once it is reopened.
    """
    seasons = {season.pk} if season else set()
    seasons |= set(Season.objects.filter(nights__source=source).values_list("pk", flat=True))
    list(Season.objects.filter(pk__in=seasons).order_by("pk").select_for_update(no_key=True))

    sharing = Counter(finish.place for finish in finishes if finish.place is not None)
    night, _ = Night.objects.update_or_create(
        source=source,
        defaults={
            "season": season,
            "name": name,
            "game": game,
            "held_at": held_at,
            "weight": weight,
            "buy_in": buy_in,
            "field_size": sharing.total(),
        },
    )
    night.results.all().delete()
    night.match_ranks.all().delete()
    Result.objects.bulk_create(
        Result(night=night, player_id=player_id, place=place, shared_by=sharing[place], chips_won=chips_won)
        for player_id, place, chips_won in finishes
        if place is not None
    )
    MatchRank.objects.bulk_create(
        MatchRank(night=night, match=number, player_id=player_id, rank=rank)
        for number, match in enumerate(matches)
        for player_id, rank in match
    )
    changed(*(f"season:{pk}" for pk in seasons))
    return night
