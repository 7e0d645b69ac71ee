"""The addresses of the prize and season pages. Those of one tournament or series are in `admin.py`."""

from django.urls import include, path

from league.players.admin_base import staff_path
from league.players.roles import Role
from tournaments.desk.views import divisions, open_tables, payouts, seasons

ORGANISER, TREASURER = Role.ORGANISER, Role.TREASURER

payout_pages = [
    staff_path("", payouts.payouts_page, "payouts", TREASURER),
    staff_path("<int:pk>/", payouts.payout_page, "payout", TREASURER),
    staff_path("<int:pk>.<slug:extension>", payouts.export_payout, "payout_export", TREASURER),
    staff_path("<int:pk>/pay/", payouts.pay_page, "pay", TREASURER),
    staff_path("<int:pk>/pay/<int:entry_id>/", payouts.pay_page, "pay_one", TREASURER),
    staff_path("<int:pk>/accounts/", payouts.tournament_accounts, "tournament_accounts", TREASURER),
]
season_pages = [
    staff_path("<int:pk>/prizes/", seasons.prizes_page, "prizes", ORGANISER, TREASURER),
    staff_path("<int:pk>/close/", seasons.close_page, "close", ORGANISER),
    staff_path("<int:pk>/divisions/", divisions.divisions_page, "divisions", ORGANISER),
    staff_path("<int:pk>/divisions/players/", divisions.players_page, "division_players", ORGANISER),
    staff_path("<int:pk>/divisions/nights/", divisions.nights_page, "division_nights", ORGANISER),
    staff_path("<int:pk>/final/", seasons.final_page, "final", ORGANISER),
]
open_table_pages = [
    staff_path("", open_tables.tables_page, "list", *Role),
    staff_path("<int:pk>/close/", open_tables.close_page, "close", ORGANISER, Role.REFEREE),
    staff_path(
        "<int:pk>/stand-up/<int:player_id>/", open_tables.stand_up_page, "stand_up", ORGANISER, Role.REFEREE
    ),
]

urlpatterns = [
    path("admin/open-tables/", include((open_table_pages, "open_tables"))),
    path("admin/chips/prizes/", include((payout_pages, "payouts"))),
    path("admin/seasons/season/", include((season_pages, "seasons"))),
]
