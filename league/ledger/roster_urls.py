from django.urls import path

from league.ledger import roster_export, roster_pages
from league.players.role_admin import role_view
from league.players.roles import Role

app_name = "roster"
urlpatterns = [
    path("import/", role_view(roster_pages.choose, Role.ORGANISER), name="import"),
    path("import/<slug:key>/", role_view(roster_pages.preview, Role.ORGANISER), name="preview"),
    path("players.<slug:extension>", role_view(roster_export.export_players, Role.ORGANISER), name="export"),
]
