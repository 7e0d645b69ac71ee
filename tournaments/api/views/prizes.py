from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers as s

from league.refusals import Refused
from tournaments.api import querysets
from tournaments.api.operations import Call, operation
from tournaments.api.permissions import ANYONE, TREASURER
from tournaments.api.serializers import IdField, InputSerializer, PlayerNameSerializer, ScoreField
from tournaments.api.views.tournaments import find
from tournaments.events.pool import pool_of
from tournaments.payouts import settlement
from tournaments.payouts.payout_sheet import fingerprint, payout_sheet
from tournaments.payouts.prizes import prospects


class PrizeSerializer(s.Serializer):
    place = s.IntegerField()
    amount = s.IntegerField()
    bounties = s.IntegerField(default=0, help_text="The part of the amount that is bounties.")
    player = PlayerNameSerializer(allow_null=True, help_text="Null until the tournament has finished.")


class PrizesSerializer(s.Serializer):
    pool = s.IntegerField()
    bounties = s.IntegerField(help_text="They are paid beside the pool.")
    teams = s.IntegerField(help_text="The part of the pool that goes to teams.")
    prizes = PrizeSerializer(many=True)


class PayoutSerializer(s.Serializer):
    entry = s.IntegerField(source="entry.pk")
    player = PlayerNameSerializer(source="entry.player")
    place = s.IntegerField(allow_null=True)
    share = ScoreField(help_text="Per cent of the pool.")
    prize = s.IntegerField()
    bounties = s.IntegerField(help_text="The part of the prize that is bounties.")
    team_prize = s.IntegerField(help_text="The part of the prize that comes from their team's.")
    paid = s.IntegerField(allow_null=True, help_text="Null until this entry's first payment.")
    due = s.IntegerField()
    holds = s.ListField(child=s.CharField(), help_text="Why it cannot be paid yet.")


class PayoutSheetSerializer(s.Serializer):
    pool = s.IntegerField()
    payable = s.IntegerField(help_text="What paying everyone would move now.")
    held = s.IntegerField()
    fingerprint = s.CharField(help_text="Send it as `previewed` when paying everyone.")
    payouts = PayoutSerializer(many=True)


class PaymentSerializer(InputSerializer):
    entries = s.ListField(child=IdField(), required=False, min_length=1, help_text="Everyone, unless given.")
    previewed = s.CharField(required=False, help_text="Refuse if the sheet has changed since.")

    def validate(self, payment: dict[str, Any]) -> dict[str, Any]:
        if {"entries", "previewed"} <= payment.keys():
            raise s.ValidationError({"previewed": _("This is for paying everyone. Leave it out.")})
        return payment


class PaidSerializer(s.Serializer):
    paid = s.IntegerField()


@operation(ANYONE, response=PrizesSerializer)
def get_prizes(call: Call, tournament_id: int) -> dict[str, Any]:
    """The pool and its prizes: for the present field, or as they were won."""
    tournament = find(tournament_id)
    pool = pool_of(tournament)
    prizes: list[dict[str, Any]]
    if tournament.is_finished:
        won = (row for row in payout_sheet(tournament).rows if row.prize)
        prizes = [
            {"place": row.place, "amount": row.prize, "bounties": row.bounties, "player": row.entry.player}
            for row in won
        ]
    else:
        offered = prospects(tournament, pool) if pool.total else []
        prizes = [{"place": place, "amount": amount, "player": None} for place, amount in offered]
    return {"pool": pool.total, "bounties": pool.bounties, "teams": pool.teams, "prizes": prizes}


@operation(TREASURER, response=PayoutSheetSerializer)
def get_payouts(call: Call, tournament_id: int) -> dict[str, Any]:
    """A finished tournament's prizes, beside what has been paid."""
    tournament = find(tournament_id)
    if not tournament.is_finished:
        raise Refused(_("Prizes can be paid once the tournament has finished."), "not_finished")
    sheet = payout_sheet(tournament)
    totals = {"pool": sheet.pool.total, "payable": sheet.payable, "held": sheet.held}
    return totals | {"fingerprint": fingerprint(sheet.rows), "payouts": sheet.rows}


@operation(TREASURER, request=PaymentSerializer, response=PaidSerializer, creates=True, needs_key=True)
def pay_prizes(call: Call, tournament_id: int) -> dict[str, int]:
    """Pay the prizes that are due and not held."""
    tournament = find(tournament_id)
    if "entries" in call.body:
        call.body["entries"] = querysets.get_all_for_field(
            tournament.entries.all(), "entries", call.body["entries"]
        )
    return {"paid": settlement.pay(tournament, by=call.by, **call.body)}
