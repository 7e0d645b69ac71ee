from django.urls import path

from tournaments.rehearsal import doors

app_name = "rehearsal"
urlpatterns = [
    path("demo/play/<slug:game>/", doors.play, name="play"),
    path("demo/staff/", doors.staff, name="staff"),
]
