from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from tournaments.api import finding
from tournaments.api.protocol.access import signed_in
from tournaments.api.protocol.fields import Figure, Id, Input, PlayerName
from tournaments.api.protocol.operations import Call, operation
from tournaments.api.protocol.paging import Paging
from tournaments.api.resources import disputes
from tournaments.api.resources.real_cards import Stack, chips_by_entry
from tournaments.disputes import rulings
from tournaments.disputes.drafts import Draft
from tournaments.disputes.listing import rulings_about
from tournaments.disputes.models import MOST_LETTERS
from tournaments.disputes.models import Ruling as RulingRow
from tournaments.events.models import Tournament
from tournaments.events.models.tournament import MOST_CHIPS
from tournaments.events.played_hands import played_hands

CONCERNED = signed_in("staff, and the players whom it concerns")
JUDGES = signed_in("a referee, or the member named for the dispute")


class ScoreChange(s.Serializer):
    entry = s.IntegerField(source="entry_id")
    amount = s.IntegerField()


class Ruling(s.Serializer):
    id = s.IntegerField()
    tournament = s.IntegerField(source="tournament_id")
    dispute = s.IntegerField(source="dispute_id", allow_null=True)
    kind = s.ChoiceField(RulingRow.Kind.values)
    reason = s.CharField()
    at = s.DateTimeField()
    round = s.IntegerField(source="round.number", allow_null=True)
    hand = s.IntegerField(source="hand_id", allow_null=True)
    entry = s.IntegerField(source="entry_id", allow_null=True, help_text="Disqualified, or reinstated.")
    changes = ScoreChange(source="adjustment.lines", many=True, default=list)
    undoes = s.IntegerField(source="undoes_id", allow_null=True)
    undone_by = s.IntegerField(source="undone_by.pk", allow_null=True)


class RulingFilters(Paging):
    tournament = Id(source="tournament_id")
    dispute = Id(source="dispute_id")
    kind = s.ChoiceField(RulingRow.Kind.values)


class RulingDraft(Input):
    tournament = Id()
    kind = s.ChoiceField(RulingRow.Kind.values)
    dispute = Id(required=False, help_text="The one that it answers. `dismiss` needs it.")
    hand = Id(required=False, help_text="For `void`. The dispute's, unless given.")
    round = Id(required=False, help_text="Its number, for `move` and `penalty`.")
    entry = Id(required=False, help_text="For `move` (who gives), `penalty` and `disqualify`.")
    receiver = Id(required=False, help_text="For `move`: an entry.")
    amount = s.IntegerField(min_value=0, max_value=MOST_CHIPS, default=0, help_text="For `move`, `penalty`.")
    table = Id(required=False, help_text="For `correct`.")
    stacks = Stack(many=True, required=False, help_text="For `correct`: what each seat really ended with.")
    accept_difference = s.BooleanField(default=False, help_text="For `correct`, if they do not add up.")
    undoes = Id(required=False, help_text="For `undo`: a ruling.")


class NewRuling(RulingDraft):
    reason = s.CharField(max_length=MOST_LETTERS)
    previewed = s.CharField(default="", help_text="A preview's `fingerprint`: refuse if it no longer holds.")


class Position(s.Serializer):
    stack = s.IntegerField(allow_null=True)
    score = Figure()
    final = Figure(allow_null=True)
    place = s.IntegerField(allow_null=True)
    prize = s.IntegerField()
    points = Figure(allow_null=True, help_text="In the season.")


class Consequence(s.Serializer):
    entry = s.IntegerField(source="entry.pk")
    player = PlayerName(source="entry.player")
    before = Position()
    after = Position()
    difference = s.IntegerField(help_text="Club chips that would be posted, since a prize was paid.")


class RulingPreview(s.Serializer):
    fingerprint = s.CharField()
    changes = Consequence(source="lines", many=True)


def visible(call: Call) -> QuerySet[RulingRow]:
    found = RulingRow.objects.select_related("round", "undone_by").prefetch_related("adjustment__lines")
    if call.holds():
        return found
    concerning = rulings_about(call.player_id or 0).values("pk")
    return found.filter(Q(dispute__in=disputes.visible(call)) | Q(pk__in=concerning))


def read_draft(call: Call) -> tuple[Tournament, Draft]:
    body = call.body
    tournament = finding.named(finding.tournaments(), "tournament", body["tournament"])
    return tournament, Draft(
        body["kind"],
        dispute=finding.named_if_given(disputes.visible(call), "dispute", body),
        hand=finding.named_if_given(played_hands(), "hand", body),
        round=disputes.round_named(tournament.pk, body),
        entry=finding.named_if_given(tournament.entries.all(), "entry", body),
        receiver=finding.named_if_given(tournament.entries.all(), "receiver", body),
        amount=body["amount"],
        table=finding.named_if_given(finding.tables(), "table", body),
        chips=chips_by_entry(body.get("stacks", [])),
        accept_difference=body["accept_difference"],
        undoes=finding.named_if_given(visible(call).filter(tournament=tournament), "undoes", body),
    )


@operation(CONCERNED, lists=Ruling, filters=RulingFilters)
def list_rulings(call: Call) -> QuerySet[RulingRow]:
    """Rulings, oldest first. A player sees those that concern them or their disputes."""
    return visible(call).filter(**call.filters).order_by("pk")


@operation(JUDGES, takes=RulingDraft, gives=RulingPreview)
def preview_ruling(call: Call) -> rulings.Preview:
    """What a ruling would change in stacks, places, prizes and season points. Nothing is written."""
    return rulings.preview(*read_draft(call), by=call.by)


@operation(JUDGES, takes=NewRuling, gives=Ruling, creates=True, needs_key=True)
def make_ruling(call: Call) -> RulingRow:
    """Make a ruling, which closes its dispute and posts the differences in any prizes that were paid."""
    body = call.body
    return rulings.rule(*read_draft(call), reason=body["reason"], previewed=body["previewed"], by=call.by)


@operation(CONCERNED, gives=Ruling)
def get_ruling(call: Call, ruling_id: int) -> RulingRow:
    """One ruling."""
    return get_object_or_404(visible(call), pk=ruling_id)
