from typing import Any

from django.urls import URLPattern, path

from league.ledger.models import Reason
from league.players.admin_base import View, role_view
from league.players.roles import Role
from tournaments.desk.treasury import balances, books, orders, payouts, postings, statements


def page(route: str, view: View, name: str, **extra: Any) -> URLPattern:
    return path(route, role_view(view, Role.TREASURER), extra, name=name)


app_name = "treasury"
urlpatterns = [
    page("balances/", balances.balances_page, "balances"),
    page("balances/all.<slug:extension>", balances.export_balances, "balances_export"),
    page("balances/issue/", orders.order_page, "issue", kind=Reason.ISSUE),
    page("balances/take-back/", orders.order_page, "take_back", kind=Reason.TAKE_BACK),
    page("balances/move/", orders.order_page, "move", kind=Reason.MOVE),
    page("balances/<int:pk>/", statements.member_page, "member"),
    page("books/", books.books_page, "books"),
    page("books/check/", books.check_now, "check"),
    page("books/accounts/<int:pk>/", statements.account_page, "account"),
    page("books/accounts/<int:pk>.<slug:extension>", statements.account_page, "account_export"),
    page("journal/", postings.journal_page, "journal"),
    page("journal/all.<slug:extension>", postings.export_journal, "journal_export"),
    page("journal/<int:pk>/", postings.posting_page, "posting"),
    page("journal/<int:pk>/reverse/", postings.reverse_page, "reverse"),
    page("prizes/", payouts.payouts_page, "payouts"),
    page("prizes/<int:pk>/", payouts.payout_page, "payout"),
    page("prizes/<int:pk>.<slug:extension>", payouts.export_payout, "payout_export"),
    page("prizes/<int:pk>/pay/", payouts.pay_page, "pay"),
    page("prizes/<int:pk>/pay/<int:entry_id>/", payouts.pay_page, "pay_one"),
    page("prizes/<int:pk>/accounts/", statements.tournament_accounts, "tournament_accounts"),
]
