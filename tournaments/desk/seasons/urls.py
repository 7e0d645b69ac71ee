from django.urls import path

from league.players.admin_base import role_view
from league.players.roles import Role
from tournaments.desk.seasons import importing, views

app_name = "seasons"
urlpatterns = [
    path("night/import/", role_view(importing.choose, Role.ORGANISER), {"kind": "nights"}, "import_nights"),
    path(
        "openingpoints/import/",
        role_view(importing.choose, Role.ORGANISER),
        {"kind": "points"},
        "import_points",
    ),
    path("season/import/<slug:key>/preview/", role_view(importing.preview, Role.ORGANISER), name="preview"),
    path(
        "season/<int:pk>/prizes/",
        role_view(views.prizes_page, Role.ORGANISER, Role.TREASURER),
        name="prizes",
    ),
    path("season/<int:pk>/close/", role_view(views.close_page, Role.ORGANISER), name="close"),
    path("season/<int:pk>/final/", role_view(views.final_page, Role.ORGANISER), name="final"),
]
