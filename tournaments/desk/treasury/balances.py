"""Every member's club chips."""

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop, pgettext_lazy

from league.audit.trail import record
from league.ledger.accounts import each_club_balance
from league.players.admin_base import actor, admin_page
from league.players.models import Player, PlayerQuerySet
from league.sheets.writing import sheet_response

SHOWN = {
    "chips": Q(balance__gt=0),
    "none": Q(balance=0),
    "debt": Q(balance__lt=0),
    "retired": Q(retired=True),
}


def members_with_balances() -> PlayerQuerySet:
    return Player.objects.members().annotate(balance=each_club_balance()).order_by("name_key", "pk")


class BalanceFilter(forms.Form):
    q = forms.CharField(label=_("Find a player"), required=False, max_length=200, widget=forms.SearchInput)
    show = forms.ChoiceField(
        label=pgettext_lazy("balances", "Show"),
        required=False,
        choices=[
            ("", pgettext_lazy("balances", "Everyone")),
            ("chips", _("With chips")),
            ("none", _("With no chips")),
            ("debt", _("In debt")),
            ("retired", pgettext_lazy("members", "Retired")),
        ],
    )
    order = forms.ChoiceField(
        label=pgettext_lazy("balances", "Order"),
        required=False,
        choices=[
            ("", _("By name")),
            ("-balance", _("Most chips first")),
            ("balance", _("Fewest chips first")),
        ],
    )

    def players(self) -> QuerySet[Player]:
        asked = self.cleaned_data if self.is_valid() else {}
        players = (
            members_with_balances().search(asked.get("q", "")).filter(SHOWN.get(asked.get("show", ""), Q()))
        )
        return players.order_by(asked.get("order") or "name_key", "name_key", "pk")


def balances_page(request: HttpRequest) -> HttpResponse:
    form = BalanceFilter(request.GET)
    players = form.players()
    page = Paginator(players, 100).get_page(request.GET.get("page"))
    total = players.aggregate(total=Sum("balance", default=0))["total"]
    return admin_page(
        request, "desk/treasury/balances.html", _("Balances"), form=form, page=page, total=total
    )


def export_balances(request: HttpRequest, extension: str) -> HttpResponse:
    players = BalanceFilter(request.GET).players()
    rows = [(player.full_label, player.nickname, vars(player)["balance"]) for player in players]
    headings = [_("Player"), _("Nickname"), _("Balance")]
    response = sheet_response(f"{_('Balances')} {timezone.localdate()}", extension, headings, rows)
    record(actor(request), gettext_noop("Exported the balances"), players=len(rows))
    return response
