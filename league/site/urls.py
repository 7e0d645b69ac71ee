from django.contrib import admin
from django.urls import include, path

from league.site import setup_views
from league.site.login_throttle import ThrottledLoginForm, staff_sign_in

handler500 = "league.site.error_views.server_error"
admin.site.login_form = ThrottledLoginForm

urlpatterns = [
    # Patterns are tried in order, and most requests are moves.
    path("", include("tournaments.tables.urls")),
    path("", include("league.players.urls")),
    path("", include("tournaments.lobby.urls")),
    path("", include("tournaments.rehearsal.urls")),
    path("", include("tournaments.api.urls")),
    path("setup/", include((setup_views.pages, "setup"))),
    path("i18n/", include("django.conf.urls.i18n")),
    path("admin/login/", staff_sign_in),
    path("", include("league.desk.urls")),
    path("", include("tournaments.desk.urls")),
    path("admin/publishing/", include("tournaments.publishing.urls")),
    path("admin/", admin.site.urls),
]
