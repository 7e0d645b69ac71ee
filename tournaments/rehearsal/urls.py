from django.urls import path

from tournaments.rehearsal import doors, practice_pages

app_name = "rehearsal"
urlpatterns = [
    path("practice/<slug:game>/", practice_pages.practise, name="practise"),
    path("practice/leave/<int:pk>/", practice_pages.leave, name="leave"),
    path("demo/play/<slug:game>/", doors.play, name="play"),
    path("demo/staff/", doors.staff, name="staff"),
]
