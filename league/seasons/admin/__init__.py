"""The organiser's pages for seasons, past nights and opening points."""

from league.seasons.admin import opening_points, past_nights, seasons  # noqa: F401
