"""The organiser's announcements, shown at every table, on the tournament's page and on the projector."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.live.changes import changed
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from tournaments.events.locking import lock_tournament
from tournaments.events.models import Announcement, Tournament
from tournaments.events.models.tournament import MAX_ANNOUNCEMENT_LENGTH


def shown_announcement(tournament: Tournament) -> Announcement | None:
    """The current announcement. One made during play is hidden once play ends."""
    shown = tournament.announcements.filter(shown=True)
    return (shown.filter(made_at__gte=tournament.finished_at) if tournament.finished_at else shown).first()


@transaction.atomic
def announce(tournament: Tournament, text: str, *, by: Actor) -> Announcement:
    """Show a message in place of the last one."""
    require_role(by, Role.ORGANISER)
    text = " ".join(text.replace("\0", " ").split())
    if not 0 < len(text) <= MAX_ANNOUNCEMENT_LENGTH:
        message = _("Write a message of up to %(most)s characters.") % {"most": MAX_ANNOUNCEMENT_LENGTH}
        raise Refused(message, "bad_announcement")
    tournament = lock_tournament(tournament.pk)
    tournament.announcements.update(shown=False)
    announcement = tournament.announcements.create(text=text, made_at=timezone.now())
    changed(tournament.topic)
    record(by, gettext_noop("Made an announcement"), tournament)
    return announcement


@transaction.atomic
def take_down_announcement(tournament: Tournament, *, by: Actor) -> None:
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    if tournament.announcements.filter(shown=True).update(shown=False):
        changed(tournament.topic)
        record(by, gettext_noop("Took down an announcement"), tournament)
