from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from league.seasons.awards import HeldAward, awards_of_player, awards_of_season
from league.seasons.models import AwardKind, Season
from tournaments.api import querysets
from tournaments.api.operations import Call, operation
from tournaments.api.permissions import ANYONE
from tournaments.api.serializers import PlayerNameSerializer


class AwardNightSerializer(s.Serializer):
    name = s.CharField()
    held_at = s.DateTimeField()


class AwardSerializer(s.Serializer):
    season = s.IntegerField(source="award.season.pk")
    award = s.ChoiceField(AwardKind.values, source="award.kind")
    title = s.CharField(source="award.title")
    counted_as = s.CharField(source="award.counted_as")
    value = s.IntegerField(source="award.value", help_text="Trikons, hands, places or nights.")
    player = PlayerNameSerializer()
    night = AwardNightSerializer(allow_null=True, help_text="Null for an award of the whole season.")
    final = s.BooleanField(source="award.season.is_closed", help_text="False while the season is open.")


def _by_holder(awards: list[HeldAward]) -> list[dict[str, Any]]:
    return [{"award": award, **holder._asdict()} for award in awards for holder in award.holders]


@operation(ANYONE, response_item=AwardSerializer)
def list_season_awards(call: Call, season_id: int) -> list[dict[str, Any]]:
    """A season's awards, with an item for each player who holds or shares one."""
    return _by_holder(awards_of_season(get_object_or_404(Season, pk=season_id)))


@operation(ANYONE, response_item=AwardSerializer)
def list_player_awards(call: Call, player_id: int) -> list[dict[str, Any]]:
    """A player's awards, latest season first."""
    return _by_holder(awards_of_player(get_object_or_404(querysets.players(), pk=player_id)))
