"""The public calendar and its iCalendar feed."""
