from django.urls import path

from league.players.admin_base import staff_path
from league.players.roles import Role
from tournaments.rehearsal import desk_views, views

app_name = "rehearsal"
urlpatterns = [
    path("practice/<slug:game>/", views.practise, name="practise"),
    path("practice/leave/<int:pk>/", views.leave, name="leave"),
    path("practice/tables/<int:pk>/hint/", views.hint, name="hint"),
    path("demo/play/<slug:game>/", views.demo_play, name="play"),
    path("demo/staff/", views.demo_staff_login, name="staff"),
    staff_path("admin/rehearsal/", desk_views.rehearsal_page, "desk", Role.ORGANISER),
    path("rehearsal/enter/<str:secret>/", desk_views.enter, name="enter"),
    path("rehearsal/end/", desk_views.end, name="end"),
    path("rehearsal/<slug:place>/", desk_views.go_to, name="go_to"),
]
