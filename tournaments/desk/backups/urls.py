from typing import cast

from django.urls import path

from league.players.role_admin import View, role_view
from league.players.roles import Role
from tournaments.desk.backups import pages

app_name = "backups"
urlpatterns = [
    path("", role_view(pages.backups_page, Role.ORGANISER), name="list"),
    path("remove-links/", role_view(pages.remove_secrets, Role.ORGANISER), name="remove_secrets"),
    path("<str:name>", role_view(cast(View, pages.download), Role.ORGANISER), name="download"),
]
