from django.urls import path

from tournaments.lobby.calendar import ical, month_page

urlpatterns = [
    path("calendar/", month_page.month_page, name="calendar"),
    path("calendar/<int:year>/<int:month>/", month_page.month_page, name="calendar"),
    path("calendar.ics", ical.calendar_feed, name="calendar_feed"),
]
