from django.db import models

from tournaments.events.models.tournament import Tournament

LONGEST_ANNOUNCEMENT = 200


class Announcement(models.Model):
    """The organiser's word to the whole room. A tournament shows one at a time."""

    tournament = models.ForeignKey(Tournament, models.PROTECT, related_name="announcements")
    text = models.CharField(max_length=LONGEST_ANNOUNCEMENT)
    made_at = models.DateTimeField()
    shown = models.BooleanField(default=True)

    def __str__(self) -> str:
        return self.text
