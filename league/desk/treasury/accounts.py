"""The treasurer's views of accounts: members' balances, any account's statement, and the books as a whole."""

from django import forms
from django.core.paginator import Paginator
from django.db.models import Q, QuerySet, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop, pgettext_lazy
from django.views.decorators.http import require_POST

from league import hooks
from league.audit.snapshot import snapshot
from league.audit.trail import record
from league.desk.treasury.orders import members_with_balances
from league.desk.treasury.postings import posting_causes, summary_of
from league.ledger.models import CLUB_CHIPS, Account
from league.ledger.reversals import recent_orders
from league.ledger.statements import PeriodForm, Statement, account_name, account_of, debt_of
from league.ledger.verify import ask_for_check, is_checking, last_check
from league.players.admin_base import actor, admin_page
from league.players.models import Player
from league.sheets.writing import sheet_response

BALANCE_FILTERS = {
    "chips": Q(balance__gt=0),
    "none": Q(balance=0),
    "debt": Q(balance__lt=0),
    "retired": Q(retired=True),
}
Kind = Account.Kind


class BalanceFilter(forms.Form):
    q = forms.CharField(
        label=gettext_lazy("Find a player"), required=False, max_length=200, widget=forms.SearchInput
    )
    show = forms.ChoiceField(
        label=pgettext_lazy("balances", "Show"),
        required=False,
        choices=[
            ("", pgettext_lazy("balances", "Everyone")),
            ("chips", gettext_lazy("With chips")),
            ("none", gettext_lazy("With no chips")),
            ("debt", gettext_lazy("In debt")),
            ("retired", pgettext_lazy("members", "Retired")),
        ],
    )
    order = forms.ChoiceField(
        label=pgettext_lazy("balances", "Order"),
        required=False,
        choices=[
            ("", gettext_lazy("By name")),
            ("-balance", gettext_lazy("Most chips first")),
            ("balance", gettext_lazy("Fewest chips first")),
        ],
    )

    def players(self) -> QuerySet[Player]:
        asked = self.cleaned_data if self.is_valid() else {}
        players = (
            members_with_balances()
            .search(asked.get("q", ""))
            .filter(BALANCE_FILTERS.get(asked.get("show", ""), Q()))
        )
        return players.order_by(asked.get("order") or "name_key", "name_key", "pk")


def balances_page(request: HttpRequest) -> HttpResponse:
    form = BalanceFilter(request.GET)
    players = form.players()
    page = Paginator(players, 100).get_page(request.GET.get("page"))
    total = players.aggregate(total=Sum("balance", default=0))["total"]
    latest = recent_orders().first()
    context = {"form": form, "page": page, "total": total, "latest": latest}
    context["summary"] = summary_of(latest) if latest else ""
    return admin_page(request, "club_desk/treasury/balances.html", _("Balances"), **context)


def export_balances(request: HttpRequest, extension: str) -> HttpResponse:
    players = BalanceFilter(request.GET).players()
    rows = [(player.full_label, player.nickname, vars(player)["balance"]) for player in players]
    headings = [_("Player"), _("Nickname"), _("Balance")]
    response = sheet_response(f"{_('Balances')} {timezone.localdate()}", extension, headings, rows)
    record(actor(request), gettext_noop("Exported the balances"), players=len(rows))
    return response


def account_page(request: HttpRequest, pk: int, extension: str = "") -> HttpResponse:
    return _statement(request, get_object_or_404(Account.objects.select_related("player"), pk=pk), extension)


def member_page(request: HttpRequest, pk: int) -> HttpResponse:
    return _statement(request, account_of(get_object_or_404(Player.objects.people(), pk=pk).pk), "")


def _statement(request: HttpRequest, account: Account, extension: str) -> HttpResponse:
    form = PeriodForm(request.GET)
    statement = Statement(account, form.period())
    if extension:
        response = statement.download(extension)
        record(actor(request), gettext_noop("Exported a statement"), account)
        return response
    page, lines = statement.page(request.GET.get("page"))
    postings = {line.transfer.posting_id for line in lines}
    urls = {pk: reverse("treasury:posting", args=[pk]) for pk in postings}
    urls |= {pk: link.url for pk, link in posting_causes(postings).items()}
    linked = [(line, urls[line.transfer.posting_id], None) for line in lines]
    context = {"form": form, "account": account, "statement": statement, "page": page, "lines": linked}
    context["debt"] = debt_of(account)
    return admin_page(request, "club_desk/treasury/statement.html", account_name(account), **context)


def books_page(request: HttpRequest) -> HttpResponse:
    club = Account.objects.filter(chips=CLUB_CHIPS)
    with snapshot():
        totals = club.aggregate(
            issued=-Sum("balance", filter=Q(kind=Kind.ISSUER), default=0),
            members=Sum("balance", filter=Q(kind=Kind.MEMBER, balance__gt=0), default=0),
            debts=Sum("balance", filter=Q(kind=Kind.MEMBER, balance__lt=0), default=0),
            house=Sum("balance", filter=Q(kind=Kind.HOUSE), default=0),
            found=Sum("balance", filter=~Q(kind=Kind.ISSUER), default=0),
        )
        pools = list(club.filter(kind__in=[Kind.POOL, Kind.TABLE_POOL]).exclude(balance=0).order_by("pk"))
    return admin_page(
        request,
        "club_desk/treasury/books.html",
        _("The books"),
        totals=totals,
        pools=pools,
        own=dict(club.filter(kind__in=[Kind.ISSUER, Kind.HOUSE]).values_list("kind", "pk")),
        running=hooks.table_chips_in_play(),
        check=last_check(),
        checking=is_checking(),
    )


@require_POST
def check_now(request: HttpRequest) -> HttpResponse:
    ask_for_check(by=actor(request))
    return redirect("treasury:books")
