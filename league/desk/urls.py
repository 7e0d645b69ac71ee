"""The addresses of the club's pages, with the roles that may open them. Lists and forms are in `admin`."""

from django.urls import include, path

from league.desk import (
    backups,
    guests,
    joining,
    laptop,
    link_mailing,
    members,
    messaging,
    outside,
    progress,
    teams,
)
from league.desk.imports import results, roster
from league.desk.trail import views as trail
from league.desk.treasury import accounts, orders, postings
from league.ledger.models import Reason
from league.players.admin_base import ALL_STAFF, staff_path
from league.players.roles import Role

ORGANISER, TREASURER = Role.ORGANISER, Role.TREASURER

backup_pages = [
    staff_path("", backups.backups_page, "list", ORGANISER),
    staff_path("remove-links/", backups.remove_secrets, "remove_secrets", ORGANISER),
    staff_path("<str:name>", backups.download, "download", ORGANISER),
]
outside_pages = [
    staff_path("", outside.outside_page, "page", ORGANISER),
    staff_path("switch-off/", outside.switch_off_page, "switch_off", ORGANISER),
    staff_path("trust/", outside.trust_server, "trust", ORGANISER),
    staff_path("test/", outside.run_test, "test", ORGANISER),
    staff_path("open-to-staff/", outside.open_to_staff_page, "open_to_staff", ORGANISER),
    staff_path("close-to-staff/", outside.close_to_staff, "close_to_staff", ORGANISER),
]
roster_pages = [
    staff_path("import/", roster.upload_page, "import", ORGANISER, TREASURER),
    staff_path("import/<slug:key>/", roster.check_page, "preview", ORGANISER, TREASURER),
    staff_path("players.<slug:extension>", roster.export_players, "export", ORGANISER),
]
result_pages = [
    staff_path("night/import/", results.upload_page, "import_nights", ORGANISER, kind="nights"),
    staff_path("openingpoints/import/", results.upload_page, "import_points", ORGANISER, kind="points"),
    staff_path("season/import/<slug:key>/preview/", results.check_page, "preview", ORGANISER),
]
membership_pages = [
    path("join/", joining.ask_to_join_page, name="join"),
    staff_path("admin/members/requests/", joining.requests_page, "requests", ORGANISER),
    staff_path("admin/members/requests/<int:pk>/approve/", joining.approve_request, "approve", ORGANISER),
    staff_path("admin/members/requests/<int:pk>/decline/", joining.decline_request, "decline", ORGANISER),
    staff_path("admin/members/send-links/", link_mailing.send_links_page, "send_links", ORGANISER),
    staff_path("admin/members/guests/", guests.guests_page, "guests", ORGANISER),
    staff_path("admin/members/<int:pk>/make-member/", guests.make_member_view, "make_member", ORGANISER),
    staff_path("admin/members/<int:pk>/guest-again/", guests.guest_again_page, "guest_again", ORGANISER),
    staff_path("admin/members/<int:pk>/retire/", members.retire_page, "retire", ORGANISER),
    staff_path("admin/members/<int:pk>/return/", members.bring_back_page, "return", ORGANISER),
    staff_path("admin/members/<int:pk>/anonymise/", members.anonymise_page, "anonymise", ORGANISER),
    staff_path("admin/members/<int:pk>/merge/", members.find_duplicate_page, "choose", ORGANISER),
    staff_path("admin/members/<int:pk>/merge/<int:other>/", members.merge_page, "merge", ORGANISER),
]
treasury_pages = [
    staff_path("balances/", accounts.balances_page, "balances", TREASURER),
    staff_path("balances/all.<slug:extension>", accounts.export_balances, "balances_export", TREASURER),
    staff_path("balances/issue/", orders.order_page, "issue", TREASURER, kind=Reason.ISSUE),
    staff_path("balances/take-back/", orders.order_page, "take_back", TREASURER, kind=Reason.TAKE_BACK),
    staff_path("balances/move/", orders.order_page, "move", TREASURER, kind=Reason.MOVE),
    staff_path("balances/<int:pk>/", accounts.member_page, "member", TREASURER),
    staff_path("books/", accounts.books_page, "books", TREASURER),
    staff_path("books/check/", accounts.check_now, "check", TREASURER),
    staff_path("books/accounts/<int:pk>/", accounts.account_page, "account", TREASURER),
    staff_path(
        "books/accounts/<int:pk>.<slug:extension>", accounts.account_page, "account_export", TREASURER
    ),
    staff_path("journal/", postings.journal_page, "journal", TREASURER),
    staff_path("journal/all.<slug:extension>", postings.export_journal, "journal_export", TREASURER),
    staff_path("journal/<int:pk>/", postings.posting_page, "posting", TREASURER),
    staff_path("journal/<int:pk>/reverse/", postings.reverse_page, "reverse", TREASURER),
]
trail_pages = [
    staff_path("", trail.trail_page, "list", *ALL_STAFF),
    staff_path("all.<slug:extension>", trail.export_trail, "export", *ALL_STAFF),
]

urlpatterns = [
    path("", include((membership_pages, "membership"))),
    path("", include((messaging.pages, "messaging"))),
    staff_path("admin/progress/", progress.work_left, "desk_progress", *ALL_STAFF),
    path("admin/backups/", include((backup_pages, "backups"))),
    path("admin/computer/", include((laptop.pages, "laptop"))),
    path("admin/outside/", include((outside_pages, "outside"))),
    path("admin/teams/", include((teams.pages, "teams"))),
    path("admin/roster/", include((roster_pages, "roster"))),
    path("admin/seasons/", include((result_pages, "results"))),
    path("admin/chips/", include((treasury_pages, "treasury"))),
    path("admin/trail/", include((trail_pages, "trail"))),
]
