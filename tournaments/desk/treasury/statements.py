"""Any account's statement, and the accounts of one tournament."""

from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.ledger.models import Account
from league.ledger.statements import PeriodForm, Statement, account_name, account_of
from league.players.admin_base import actor, admin_page
from league.players.models import Player
from tournaments.desk.treasury.causes import causes
from tournaments.desk.treasury.payouts import with_books


def account_page(request: HttpRequest, pk: int, extension: str = "") -> HttpResponse:
    return _statement(request, get_object_or_404(Account.objects.select_related("player"), pk=pk), extension)


def member_page(request: HttpRequest, pk: int) -> HttpResponse:
    return _statement(request, account_of(get_object_or_404(Player.objects.members(), pk=pk).pk), "")


def _statement(request: HttpRequest, account: Account, extension: str) -> HttpResponse:
    form = PeriodForm(request.GET)
    statement = Statement(account, form.period())
    if extension:
        response = statement.download(extension)
        record(actor(request), gettext_noop("Exported a statement"), account)
        return response
    page, lines = statement.page(request.GET.get("page"))
    links = causes({line.transfer.posting_id for line in lines})
    linked = [
        (
            line,
            links[pk].url
            if (pk := line.transfer.posting_id) in links
            else reverse("treasury:posting", args=[pk]),
            None,
        )
        for line in lines
    ]
    context = {"form": form, "account": account, "statement": statement, "page": page, "lines": linked}
    return admin_page(request, "desk/treasury/statement.html", account_name(account), **context)


def tournament_accounts(request: HttpRequest, pk: int) -> HttpResponse:
    tournament = get_object_or_404(with_books(), pk=pk)
    accounts = Account.objects.filter(Q(chips=tournament.chips) | Q(pk=tournament.pool_id))
    listed = accounts.select_related("player", "round_entry__round").order_by(
        "kind", "player__name_key", "pk"
    )
    page = Paginator(listed, 100).get_page(request.GET.get("page"))
    title = _("Accounts of %(tournament)s") % {"tournament": tournament}
    return admin_page(request, "desk/treasury/accounts.html", title, page=page, tournament=tournament)
