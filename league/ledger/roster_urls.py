from django.urls import path

from league.ledger import roster_views
from league.players.role_admin import role_view
from league.players.roles import Role

app_name = "roster"
urlpatterns = [
    path("import/", role_view(roster_views.choose, Role.ORGANISER, Role.TREASURER), name="import"),
    path(
        "import/<slug:key>/", role_view(roster_views.preview, Role.ORGANISER, Role.TREASURER), name="preview"
    ),
    path("players.<slug:extension>", role_view(roster_views.export_players, Role.ORGANISER), name="export"),
]
