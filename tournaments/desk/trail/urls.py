from django.urls import path

from league.players.admin_base import ALL_STAFF, role_view
from tournaments.desk.trail import views

app_name = "trail"
urlpatterns = [
    path("", role_view(views.trail_page, *ALL_STAFF), name="list"),
    path("all.<slug:extension>", role_view(views.export_trail, *ALL_STAFF), name="export"),
]
