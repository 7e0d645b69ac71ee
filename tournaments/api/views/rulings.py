from django.db.models import Q, QuerySet
from django.shortcuts import get_object_or_404
from rest_framework import serializers as s

from tournaments.api import querysets
from tournaments.api.operations import Call, operation
from tournaments.api.pagination import PagingSerializer
from tournaments.api.permissions import signed_in
from tournaments.api.serializers import IdField, InputSerializer, PlayerNameSerializer, ScoreField
from tournaments.api.views import disputes
from tournaments.api.views.rounds import StackSerializer, chips_by_entry
from tournaments.disputes import rulings
from tournaments.disputes.drafts import RulingDraft
from tournaments.disputes.models import MAX_TEXT_LENGTH, Ruling
from tournaments.disputes.querysets import rulings_about
from tournaments.events.models import Tournament
from tournaments.events.models.tournament import MAX_CHIPS
from tournaments.events.querysets import played_hands

CONCERNED = signed_in("staff, and the players whom it concerns")
JUDGES = signed_in("a referee, or the member named for the dispute")


class ScoreChangeSerializer(s.Serializer):
    entry = s.IntegerField(source="entry_id")
    amount = s.IntegerField()


class RulingSerializer(s.Serializer):
    id = s.IntegerField()
    tournament = s.IntegerField(source="tournament_id")
    dispute = s.IntegerField(source="dispute_id", allow_null=True)
    kind = s.ChoiceField(Ruling.Kind.values)
    reason = s.CharField()
    at = s.DateTimeField()
    round = s.IntegerField(source="round.number", allow_null=True)
    hand = s.IntegerField(source="hand_id", allow_null=True)
    entry = s.IntegerField(source="entry_id", allow_null=True, help_text="Disqualified, or reinstated.")
    changes = ScoreChangeSerializer(source="adjustment.lines", many=True, default=list)
    undoes = s.IntegerField(source="undoes_id", allow_null=True)
    undone_by = s.IntegerField(source="undone_by.pk", allow_null=True)
    void = s.BooleanField(source="is_void", help_text="It fell with the play when the start was taken back.")


class RulingFiltersSerializer(PagingSerializer):
    tournament = IdField(source="tournament_id")
    dispute = IdField(source="dispute_id")
    kind = s.ChoiceField(Ruling.Kind.values)


class RulingDraftSerializer(InputSerializer):
    tournament = IdField()
    kind = s.ChoiceField(Ruling.Kind.values)
    dispute = IdField(required=False, help_text="The one that it answers. `dismiss` needs it.")
    hand = IdField(required=False, help_text="For `void`. The dispute's, unless given.")
    round = IdField(required=False, help_text="Its number, for `move` and `penalty`.")
    entry = IdField(required=False, help_text="For `move` (who gives), `penalty`, `disqualify`, `swap`.")
    receiver = IdField(required=False, help_text="For `move` and `swap`: the other entry.")
    amount = s.IntegerField(min_value=0, max_value=MAX_CHIPS, default=0, help_text="For `move`, `penalty`.")
    table = IdField(required=False, help_text="For `correct`.")
    stacks = StackSerializer(
        many=True, required=False, help_text="For `correct`: what each seat really ended with."
    )
    accept_difference = s.BooleanField(default=False, help_text="For `correct`, if they do not add up.")
    undoes = IdField(required=False, help_text="For `undo`: a ruling.")


class NewRulingSerializer(RulingDraftSerializer):
    reason = s.CharField(max_length=MAX_TEXT_LENGTH)
    previewed = s.CharField(default="", help_text="A preview's `fingerprint`: refuse if it no longer holds.")


class PositionSerializer(s.Serializer):
    stack = s.IntegerField(allow_null=True)
    score = ScoreField()
    semi_final = ScoreField(allow_null=True)
    final = ScoreField(allow_null=True)
    place = s.IntegerField(allow_null=True)
    prize = s.IntegerField()
    points = ScoreField(allow_null=True, help_text="In the season.")


class ConsequenceSerializer(s.Serializer):
    entry = s.IntegerField(source="entry.pk")
    player = PlayerNameSerializer(source="entry.player")
    before = PositionSerializer()
    after = PositionSerializer()
    difference = s.IntegerField(help_text="Club chips that would be posted, since a prize was paid.")


class RulingPreviewSerializer(s.Serializer):
    fingerprint = s.CharField()
    changes = ConsequenceSerializer(source="lines", many=True)


def visible(call: Call) -> QuerySet[Ruling]:
    found = Ruling.objects.select_related("round", "undone_by", "void").prefetch_related("adjustment__lines")
    if call.has_role():
        return found
    concerning = rulings_about(call.player_id or 0).values("pk")
    return found.filter(Q(dispute__in=disputes.visible(call)) | Q(pk__in=concerning))


def read_draft(call: Call) -> tuple[Tournament, RulingDraft]:
    body = call.body
    tournament = querysets.get_for_field(querysets.with_open_tables(), "tournament", body["tournament"])
    return tournament, RulingDraft(
        body["kind"],
        dispute=querysets.get_for_optional_field(disputes.visible(call), "dispute", body),
        hand=querysets.get_for_optional_field(played_hands(), "hand", body),
        round=disputes.round_from_body(tournament.pk, body),
        entry=querysets.get_for_optional_field(tournament.entries.all(), "entry", body),
        receiver=querysets.get_for_optional_field(tournament.entries.all(), "receiver", body),
        amount=body["amount"],
        table=querysets.get_for_optional_field(querysets.tables(), "table", body),
        chips=chips_by_entry(body.get("stacks", [])),
        accept_difference=body["accept_difference"],
        undoes=querysets.get_for_optional_field(visible(call).filter(tournament=tournament), "undoes", body),
    )


@operation(CONCERNED, response_item=RulingSerializer, filters=RulingFiltersSerializer)
def list_rulings(call: Call) -> QuerySet[Ruling]:
    """Rulings, oldest first. A player sees those that concern them or their disputes."""
    return visible(call).filter(**call.filters).order_by("pk")


@operation(JUDGES, request=RulingDraftSerializer, response=RulingPreviewSerializer)
def preview_ruling(call: Call) -> rulings.RulingPreview:
    """What a ruling would change in stacks, places, prizes and season points. Nothing is written."""
    return rulings.preview(*read_draft(call), by=call.by)


@operation(JUDGES, request=NewRulingSerializer, response=RulingSerializer, creates=True, needs_key=True)
def make_ruling(call: Call) -> Ruling:
    """Make a ruling, which closes its dispute and posts the differences in any prizes that were paid."""
    body = call.body
    return rulings.rule(*read_draft(call), reason=body["reason"], previewed=body["previewed"], by=call.by)


@operation(CONCERNED, response=RulingSerializer)
def get_ruling(call: Call, ruling_id: int) -> Ruling:
    """One ruling."""
    return get_object_or_404(visible(call), pk=ruling_id)
