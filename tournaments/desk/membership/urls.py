from django.urls import path

from league.players.admin_base import View, role_view
from league.players.roles import Role
from tournaments.desk.membership import admitting, views

ROUTES: list[tuple[str, View, str]] = [
    ("requests/", admitting.requests_page, "requests"),
    ("requests/<int:pk>/approve/", admitting.approve_request, "approve"),
    ("requests/<int:pk>/decline/", admitting.decline_request, "decline"),
    ("<int:pk>/retire/", views.retire_page, "retire"),
    ("<int:pk>/return/", views.return_page, "return"),
    ("<int:pk>/anonymise/", views.anonymise_page, "anonymise"),
    ("<int:pk>/merge/", views.choose_page, "choose"),
    ("<int:pk>/merge/<int:other>/", views.merge_page, "merge"),
]

app_name = "membership"
urlpatterns = [path(route, role_view(view, Role.ORGANISER), name=name) for route, view, name in ROUTES]
