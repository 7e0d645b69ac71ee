from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from league.seasons.models import Season
from tournaments.api.operations import Call, operation
from tournaments.api.permissions import ANYONE, ORGANISER, TREASURER
from tournaments.api.serializers import InputSerializer, PlayerNameSerializer
from tournaments.api.views.prizes import PaidSerializer
from tournaments.payouts import season_prizes as prizes
from tournaments.payouts.models import SeasonPool


class SeasonPoolSerializer(InputSerializer, s.ModelSerializer):
    fee_share = s.DecimalField(5, 2, min_value=0, max_value=100, coerce_to_string=False, required=False)

    class Meta:
        model = SeasonPool
        fields = ["added_chips", "fee_share", "shares", "team_share", "team_shares"]


class SeasonPrizeSerializer(s.Serializer):
    player = PlayerNameSerializer()
    division = s.IntegerField(source="division.number", allow_null=True)
    place = s.IntegerField(allow_null=True)
    amount = s.IntegerField()
    team_prize = s.IntegerField(help_text="The part of the amount that comes from their team's prize.")
    paid = s.IntegerField()


class SeasonPrizesSerializer(s.Serializer):
    pool = s.IntegerField()
    added = s.IntegerField(help_text="The part of the pool that is the fixed sum.")
    teams = s.IntegerField(source="for_teams", help_text="The part of the pool that goes to teams.")
    fingerprint = s.CharField(help_text="Send it as `previewed` when paying.")
    prizes = SeasonPrizeSerializer(many=True)


class SeasonPaymentSerializer(InputSerializer):
    previewed = s.CharField(required=False, help_text="Refuse if the prizes have changed since.")


@operation(ANYONE, response=SeasonPrizesSerializer)
def get_season_prizes(call: Call, season_id: int) -> prizes.SeasonPrizes:
    """A season's own prizes, as its table stands."""
    return prizes.season_prizes(get_object_or_404(Season, pk=season_id))


@operation(ORGANISER, response=SeasonPoolSerializer)
def get_season_pool(call: Call, season_id: int) -> SeasonPool:
    """How a season's prizes are raised and split."""
    season = get_object_or_404(Season, pk=season_id)
    return SeasonPool.objects.filter(season=season).first() or SeasonPool()


@operation(ORGANISER, request=SeasonPoolSerializer, response=SeasonPoolSerializer)
def set_season_pool(call: Call, season_id: int) -> SeasonPool:
    """Replace an open season's prize settings. One that is left out is cleared."""
    prizes.set_season_pool(get_object_or_404(Season, pk=season_id), by=call.by, **call.body)
    return SeasonPool.objects.get(season=season_id)


@operation(TREASURER, request=SeasonPaymentSerializer, response=PaidSerializer, creates=True, needs_key=True)
def pay_season_prizes(call: Call, season_id: int) -> dict[str, Any]:
    """Pay a closed season's prizes, or what has changed in them. `paid` is net of what is taken back."""
    sheet = prizes.pay_season_prizes(get_object_or_404(Season, pk=season_id), by=call.by, **call.body)
    return {"paid": sum(prize.due for prize in sheet.prizes)}
