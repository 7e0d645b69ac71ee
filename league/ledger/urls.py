from django.urls import path

from league.ledger import views
from league.players.admin_base import role_view
from league.players.roles import Role

app_name = "roster"
urlpatterns = [
    path("import/", role_view(views.choose, Role.ORGANISER, Role.TREASURER), name="import"),
    path("import/<slug:key>/", role_view(views.preview, Role.ORGANISER, Role.TREASURER), name="preview"),
    path("players.<slug:extension>", role_view(views.export_players, Role.ORGANISER), name="export"),
]
