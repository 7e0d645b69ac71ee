from django.urls import include, path, re_path

from league.players.admin_base import ALL_STAFF, role_view
from tournaments.api.endpoints import NotFoundView
from tournaments.api.views.tokens import player_tokens, staff_tokens

urlpatterns = [
    path("tokens/", player_tokens, name="player_tokens"),
    path("admin/tokens/", role_view(staff_tokens, *ALL_STAFF), name="staff_tokens"),
    path("api/v1/", include("tournaments.api.routes")),
    re_path(r"^api/", NotFoundView.as_view()),
]
