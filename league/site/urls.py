from django.contrib import admin
from django.urls import include, path

from league.site.login_throttle import staff_sign_in

handler500 = "league.site.error_views.server_error"

urlpatterns = [
    path("", include("league.players.urls")),
    path("", include("tournaments.lobby.urls")),
    path("", include("tournaments.tables.urls")),
    path("", include("tournaments.rehearsal.urls")),
    path("", include("tournaments.api.urls")),
    path("i18n/", include("django.conf.urls.i18n")),
    path("admin/login/", staff_sign_in),
    path("admin/backups/", include("tournaments.desk.backups.urls")),
    path("admin/roster/", include("league.ledger.urls")),
    path("admin/members/", include("tournaments.desk.membership.urls")),
    path("admin/chips/", include("tournaments.desk.treasury.urls")),
    path("admin/trail/", include("tournaments.desk.trail.urls")),
    path("admin/seasons/", include("tournaments.desk.seasons.urls")),
    path("admin/", admin.site.urls),
]
