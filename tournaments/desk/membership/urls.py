from django.urls import path

from league.players.role_admin import View, role_view
from league.players.roles import Role
from tournaments.desk.membership import leaving_pages, merge_pages, request_pages

ROUTES: list[tuple[str, View, str]] = [
    ("requests/", request_pages.requests_page, "requests"),
    ("requests/<int:pk>/approve/", request_pages.approve_request, "approve"),
    ("requests/<int:pk>/decline/", request_pages.decline_request, "decline"),
    ("<int:pk>/retire/", leaving_pages.retire_page, "retire"),
    ("<int:pk>/return/", leaving_pages.return_page, "return"),
    ("<int:pk>/anonymise/", leaving_pages.anonymise_page, "anonymise"),
    ("<int:pk>/merge/", merge_pages.choose_page, "choose"),
    ("<int:pk>/merge/<int:other>/", merge_pages.merge_page, "merge"),
]

app_name = "membership"
urlpatterns = [path(route, role_view(view, Role.ORGANISER), name=name) for route, view, name in ROUTES]
