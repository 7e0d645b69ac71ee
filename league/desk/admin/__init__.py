"""The admin's lists and forms for members, staff, the club's settings and seasons."""

from league.desk.admin import club, past_nights, players, seasons, staff  # noqa: F401
