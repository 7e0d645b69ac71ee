from django.contrib import admin
from django.urls import include, path

urlpatterns = [
    path("", include("league.players.urls")),
    path("", include("tournaments.lobby.urls")),
    path("", include("tournaments.tables.urls")),
    path("", include("tournaments.rehearsal.urls")),
    path("i18n/", include("django.conf.urls.i18n")),
    path("admin/roster/", include("league.ledger.roster_urls")),
    path("admin/", admin.site.urls),
]
