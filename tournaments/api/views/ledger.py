from typing import Any
from uuid import uuid4

from django.db.models import CharField, Count, Exists, Max, Min, OuterRef, Prefetch, Q, QuerySet, Value
from django.db.models.functions import Cast, Concat
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from rest_framework import serializers as s

from league.ledger import treasury
from league.ledger.accounts import club_balance
from league.ledger.models import Account as AccountRow
from league.ledger.models import Posting as PostingRow
from league.ledger.models import Reason as Why
from league.ledger.models import Transfer as TransferRow
from league.ledger.statements import BY_SORTING, Period, Statement, account_of
from league.players.roles import Role, require_self_or_role
from tournaments.api import querysets
from tournaments.api.fields import DateTimeField, IdField, InputSerializer, PlayerNameSerializer
from tournaments.api.operations import Call, operation
from tournaments.api.pagination import Listing, PagingSerializer
from tournaments.api.permissions import TREASURER, signed_in

OWN_OR_TREASURER = signed_in("the player or the treasurer")
FEW_TRANSFERS = 10_000
"""Fewer than this are quicker to count one by one."""


class AccountSerializer(s.Serializer):
    id = s.IntegerField()
    kind = s.ChoiceField(AccountRow.Kind.values)
    chips = s.CharField(help_text="`club`, or `table:` and a tournament's id. The kinds never mix.")
    player = PlayerNameSerializer(allow_null=True)
    title = s.CharField(source="label", allow_blank=True)
    balance = s.IntegerField()


class AccountFiltersSerializer(PagingSerializer):
    kind = s.ChoiceField(AccountRow.Kind.values)
    chips = s.CharField(max_length=40)
    player = IdField(source="player_id")


class TransferSerializer(s.Serializer):
    id = s.IntegerField()
    posting = s.IntegerField(source="posting_id")
    at = s.DateTimeField(source="posting.at")
    title = s.CharField(source="posting.label")
    from_account = s.IntegerField(source="source_id")
    to_account = s.IntegerField(source="target_id")
    amount = s.IntegerField()
    reason = s.ChoiceField(Why.values)


class TransferFiltersSerializer(PagingSerializer):
    account = IdField(help_text="On either side.")
    chips = s.CharField(source="source__chips", max_length=40)
    reason = s.ChoiceField(Why.values)
    at_from = DateTimeField(source="at__gte")
    at_before = DateTimeField(source="at__lt")


class PostingSerializer(s.Serializer):
    id = s.IntegerField()
    at = s.DateTimeField()
    title = s.CharField(source="label")
    reversed_by = s.IntegerField(source="reversed_by.posting_id", allow_null=True)
    transfers = TransferSerializer(many=True)


class PostingReasonSerializer(InputSerializer):
    reason = s.CharField(max_length=treasury.LONGEST_REASON, help_text="It goes on every statement.")


class OrderSerializer(PostingReasonSerializer):
    kind = s.ChoiceField([str(kind) for kind in treasury.ACTS])
    players = s.ListField(child=IdField(), min_length=1, max_length=5000)
    amount = s.IntegerField(min_value=1, max_value=treasury.MAX_AT_ONCE, help_text="For each player.")
    payer = IdField(required=False, help_text="For `move`: the player who gives. The club, unless given.")

    def validate(self, order: dict[str, Any]) -> dict[str, Any]:
        if "payer" in order and order["kind"] != Why.MOVE:
            raise s.ValidationError({"payer": _("Only a move has a payer. Leave it out.")})
        return order


class BalanceSerializer(s.Serializer):
    balance = s.IntegerField(help_text="Club chips. Below zero, it is a debt.")


class StatementLineSerializer(s.Serializer):
    id = s.IntegerField(source="transfer.pk", help_text="The transfer's.")
    at = s.DateTimeField(source="transfer.posting.at")
    title = s.CharField(source="transfer.posting.label")
    reason = s.ChoiceField(Why.values, source="transfer.reason")
    change = s.IntegerField()
    balance = s.IntegerField(help_text="After this line.")


def _practice_chips() -> QuerySet[Any, Any]:
    return querysets.practice_tournaments().values_list(Concat(Value("table:"), Cast("pk", CharField())))


def accounts() -> QuerySet[AccountRow]:
    """Those of club chips, and of the table chips of tournaments that count."""
    return AccountRow.objects.exclude(chips__in=_practice_chips())


def _in_practice() -> Q:
    return Q(source__in=AccountRow.objects.filter(chips__in=_practice_chips()))


def transfers() -> QuerySet[TransferRow]:
    return TransferRow.objects.exclude(_in_practice())


def _journal(which: Q, when: Q) -> Listing:
    """Of `transfers`, those that fit `which` and whose postings fit `when`.

    To look at each one's account and posting would take half a second for a million. So all that lie between
    the first posting and the last are counted, and the few from practice or from another time are taken off.
    """
    postings, fitting = PostingRow.objects.filter(when), TransferRow.objects.filter(which)
    ends = {"first": Min("pk", default=0), "last": Max("pk", default=0)}
    near, strays = fitting, fitting.none()
    if when:
        span = tuple(postings.aggregate(**ends).values())
        near = fitting.filter(posting__id__range=span)
        strays = fitting.filter(posting__in=PostingRow.objects.filter(~when, pk__range=span))
        fitting = fitting.filter(Exists(postings.filter(pk=OuterRef("posting"))))
    if which or when:
        count, first, last = near.aggregate(count=Count("*"), **ends).values()
        # Without its ends, the search for a page would start at the ledger's first transfer.
        fitting = fitting.filter(pk__range=(first, last))
    else:
        count = near.count()
    rows = fitting.exclude(_in_practice()).prefetch_related("posting").order_by("pk")
    if count < FEW_TRANSFERS:
        return Listing(rows.order_by(BY_SORTING))
    left_out = fitting.filter(_in_practice()).values("pk").union(strays.values("pk"), all=True)
    return Listing(rows, total=count - left_out.count())


def find_posting(posting_id: int) -> PostingRow:
    counted = transfers().filter(posting=posting_id)
    postings = PostingRow.objects.filter(Exists(counted)).select_related("reversed_by")
    in_order = Prefetch("transfers", TransferRow.objects.order_by("pk"))
    return get_object_or_404(postings.prefetch_related(in_order), pk=posting_id)


@operation(OWN_OR_TREASURER, gives=BalanceSerializer)
def get_balance(call: Call, player_id: int) -> dict[str, int]:
    """A member's club chips."""
    require_self_or_role(call.by, player_id, Role.TREASURER)
    return {"balance": club_balance(get_object_or_404(querysets.players(), pk=player_id).pk)}


@operation(OWN_OR_TREASURER, lists=StatementLineSerializer)
def list_statement(call: Call, player_id: int) -> Listing:
    """Every change to a member's club chips, oldest first."""
    require_self_or_role(call.by, player_id, Role.TREASURER)
    statement = Statement(account_of(get_object_or_404(querysets.players(), pk=player_id).pk), Period())
    return Listing(range(statement.count), lambda page: statement.part(page[0], len(page)) if page else [])


@operation(TREASURER, lists=AccountSerializer, filters=AccountFiltersSerializer)
def list_accounts(call: Call) -> QuerySet[AccountRow]:
    """The accounts. A member's is opened when their chips first move."""
    return accounts().filter(**call.filters).select_related("player").order_by("pk")


@operation(TREASURER, lists=TransferSerializer, filters=TransferFiltersSerializer)
def list_transfers(call: Call) -> Listing:
    """The journal, oldest first."""
    when = Q(*((name, call.filters.pop(name)) for name in ("at__gte", "at__lt") if name in call.filters))
    account = call.filters.pop("account", None)
    either_side = Q(source=account) | Q(target=account) if account else Q()
    return _journal(either_side & Q(**call.filters), when)


@operation(TREASURER, takes=OrderSerializer, gives=PostingSerializer, creates=True, needs_key=True)
def post_order(call: Call) -> PostingRow:
    """Issue, take back or move club chips: for all the players or for none."""
    body = call.body
    players = querysets.all_named(querysets.players(), "players", body["players"])
    payer = querysets.named_if_given(querysets.players(), "payer", body)
    order = treasury.ChipOrder(Why(body["kind"]), players, body["amount"], body["reason"], payer)
    # The request's own key, stored in this transaction, is what keeps it from posting twice.
    return find_posting(treasury.carry_out(order, key=uuid4().hex, by=call.by).pk)


@operation(TREASURER, gives=PostingSerializer)
def get_posting(call: Call, posting_id: int) -> PostingRow:
    """Transfers that happened together."""
    return find_posting(posting_id)


@operation(TREASURER, takes=PostingReasonSerializer, gives=PostingSerializer, creates=True, needs_key=True)
def reverse_posting(call: Call, posting_id: int) -> PostingRow:
    """Put a treasurer's entry right with the opposite transfers."""
    return find_posting(treasury.reverse_posting(find_posting(posting_id), by=call.by, **call.body).pk)
