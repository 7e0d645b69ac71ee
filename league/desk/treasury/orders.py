"""Issuing, taking back and moving chips: the form, what it would do, and then the posting."""

import uuid
from contextlib import suppress
from typing import Any

from django import forms
from django.contrib import messages
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from league import hooks
from league.formatting import ChipsField, grouped
from league.ledger.accounts import club_balance_subquery
from league.ledger.models import Account, Reason
from league.ledger.posting import bad_amount
from league.ledger.treasury import MAX_ORDER_AMOUNT, MAX_REASON_LENGTH, ChipOrder, post_order
from league.players.admin_base import actor, admin_page, is_confirmed
from league.players.forms import LongSelect
from league.players.models import Player, PlayerQuerySet
from league.previews import fingerprint_of
from league.refusals import Refused

HOUSE = "house"
MAX_NAMED = 5
TITLES = {
    Reason.ISSUE: gettext_lazy("Issue chips"),
    Reason.TAKE_BACK: gettext_lazy("Take chips back"),
    Reason.MOVE: gettext_lazy("Move chips"),
}


def members_with_balances() -> PlayerQuerySet:
    """With the guests who hold chips, or who may need some for a rebuy."""
    listed = Q(is_event_guest=False) | ~Q(balance=0) | Q(pk__in=hooks.guests_who_may_buy_chips())
    people = Player.objects.people().annotate(balance=club_balance_subquery())
    return people.filter(listed).order_by("name_key", "pk")


class AmountField(ChipsField):
    def clean(self, value: Any) -> int:
        with suppress(forms.ValidationError):
            if (amount := super().clean(value)) <= MAX_ORDER_AMOUNT:
                return int(amount)
        raise forms.ValidationError(bad_amount(MAX_ORDER_AMOUNT).message)


class ReasonForm(forms.Form):
    reason = forms.CharField(
        label=gettext_lazy("Reason"),
        max_length=MAX_REASON_LENGTH,
        help_text=gettext_lazy(
            "Players see it on their statements. It is kept for ever, so leave names out."
        ),
    )


class OrderForm(ReasonForm):
    payer = forms.ChoiceField(label=pgettext_lazy("chips", "From whom"))
    amount = AmountField(label=gettext_lazy("Chips for each player"), min_value=1)
    field_order = ["payer", "amount", "reason"]

    def __init__(self, kind: Reason, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.kind = kind
        members: QuerySet[Any] = members_with_balances()
        # An unbound form needs only these values, which load far faster than Player objects.
        rows = members.values_list("pk", "full_label", "balance")
        self.rows = [(str(pk), label, balance) for pk, label, balance in rows]
        self.members = {str(player.pk): player for player in members} if self.is_bound else {}
        choices = [(pk, label) for pk, label, _balance in self.rows]
        self.fields["players"] = MembersField(self.members)
        if kind == Reason.MOVE:
            first = [("", "—"), (HOUSE, str(Account.Kind.HOUSE.label))]
            self.fields["payer"] = forms.ChoiceField(
                label=self.fields["payer"].label, choices=first + choices, widget=LongSelect
            )
        else:
            del self.fields["payer"]
        if kind == Reason.TAKE_BACK:
            self.fields["amount"].label = _("Chips from each player")

    @property
    def ticks(self) -> list[tuple[str, str, int, bool]]:
        """Each member's id, label, balance and tick. Those who are ticked come first."""
        ticked = set(self["players"].value() or ())
        rows = [(pk, label, balance, pk in ticked) for pk, label, balance in self.rows]
        return sorted(rows, key=lambda row: not row[-1])

    def order(self) -> ChipOrder:
        asked = self.cleaned_data
        payer = self.members.get(asked.get("payer", ""))
        return ChipOrder(self.kind, asked["players"], asked["amount"], asked["reason"], payer)

    def changes(self) -> list[tuple[str, int, int]]:
        """Each account's name, with its balance now and afterwards."""
        order = self.order()
        each = -order.amount if order.kind == Reason.TAKE_BACK else order.amount
        rows = [(player.full_label, vars(player)["balance"], each) for player in order.players]
        if order.kind == Reason.MOVE:
            house = Account.objects.filter(kind=Account.Kind.HOUSE).values_list("balance", flat=True)
            name = order.payer.full_label if order.payer else str(Account.Kind.HOUSE.label)
            held = vars(order.payer)["balance"] if order.payer else house.first() or 0
            rows.insert(0, (name, held, -each * len(order.players)))
        return [(name, held, held + change) for name, held, change in rows]

    def check_balances(self) -> None:
        """An early check for the preview. The ledger checks again, under its locks."""
        order = self.order()
        if order.payer in order.players:
            return self.add_error("players", _("Choose two different accounts."))
        if short := [f"{name} ({grouped(now)})" for name, now, then in self.changes() if then < min(0, now)]:
            names = ", ".join(short[:MAX_NAMED])
            if (more := len(short) - MAX_NAMED) > 0:
                names = _("%(names)s and %(count)s more") % {"names": names, "count": more}
            self.add_error("amount", _("Not enough chips: %(names)s.") % {"names": names})
        return None


class JoinedIdsInput(forms.HiddenInput):
    """Ids may be joined by commas, since a request may carry only so many fields."""

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[str]:
        return [pk for ids in data.getlist(name) for pk in ids.split(",") if pk]

    def format_value(self, value: Any) -> str:
        return ",".join(value or ())


class MembersField(forms.Field):
    """Django's MultipleChoiceField searches all its choices for each tick, which is slow in a large club."""

    widget = hidden_widget = JoinedIdsInput

    def __init__(self, members: dict[str, Player]) -> None:
        super().__init__()
        self.members = members

    def clean(self, value: Any) -> list[Player]:
        ticked = set(value or ())
        if not ticked or ticked - self.members.keys():
            raise forms.ValidationError(_("Tick at least one member."))
        return [player for pk, player in self.members.items() if pk in ticked]


def order_page(request: HttpRequest, kind: Reason) -> HttpResponse:
    if request.method != "POST" or "chosen" in request.POST:
        chosen = request.POST or request.GET
        initial = {name: chosen.get(name) for name in ("payer", "amount")}
        form = OrderForm(kind, initial={"players": chosen.getlist("players"), **initial})
        return admin_page(request, "club_desk/treasury/order.html", TITLES[kind], form=form)
    form = OrderForm(kind, request.POST)
    if form.is_valid() and is_confirmed(request) and _balances_have_changed(request, form):
        messages.warning(request, gettext_lazy("The preview has changed. Look it over and confirm again."))
    elif form.is_valid() and is_confirmed(request) and (key := _posted_key(request)):
        try:
            posting = post_order(form.order(), key=key, by=actor(request))
        except Refused as refusal:
            form.add_error("amount" if refusal.code == "not_enough_chips" else None, refusal.message)
        else:
            messages.success(request, gettext_lazy("The chips have moved."))
            return redirect("treasury:posting", posting.pk)
    if form.is_valid():
        form.check_balances()
    if not form.is_valid() or "edit" in request.POST:
        return admin_page(request, "club_desk/treasury/order.html", TITLES[kind], form=form)
    order = form.order()
    # Each preview has a key of its own, so going back and changing a figure makes a new entry.
    context = {"order": order, "total": order.amount * len(order.players), "key": uuid.uuid4().hex}
    context["previewed"] = fingerprint_of(form.changes())
    return admin_page(request, "club_desk/treasury/order_preview.html", TITLES[kind], form=form, **context)


def _balances_have_changed(request: HttpRequest, form: OrderForm) -> bool:
    """Another treasurer may just have made the same entry."""
    return request.POST.get("previewed") not in (None, fingerprint_of(form.changes()))


def _posted_key(request: HttpRequest) -> str:
    try:
        return uuid.UUID(request.POST.get("key", "")).hex
    except ValueError:
        return ""
