from django.urls import path

from league.players.role_admin import ALL_STAFF, role_view
from tournaments.desk.trail import pages

app_name = "trail"
urlpatterns = [
    path("", role_view(pages.trail_page, *ALL_STAFF), name="list"),
    path("all.<slug:extension>", role_view(pages.export_trail, *ALL_STAFF), name="export"),
]
