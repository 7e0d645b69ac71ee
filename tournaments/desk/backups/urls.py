from typing import cast

from django.urls import path

from league.players.admin_base import View, role_view
from league.players.roles import Role
from tournaments.desk.backups import views

app_name = "backups"
urlpatterns = [
    path("", role_view(views.backups_page, Role.ORGANISER), name="list"),
    path("remove-links/", role_view(views.remove_secrets, Role.ORGANISER), name="remove_secrets"),
    path("<str:name>", role_view(cast(View, views.download), Role.ORGANISER), name="download"),
]
