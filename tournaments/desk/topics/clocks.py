from collections.abc import Iterator

from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.live.heartbeat import outage_start
from league.players.models import User
from league.players.roles import Role, has_role
from tournaments.clock.failures import describe, lasting_failures
from tournaments.desk.topic import Link, Topic, Waiting


def waiting(user: User) -> Iterator[Waiting]:
    if outage_start(timezone.now()):
        detail = _("No turn times out and no hand is dealt. Restart Trikon; nobody loses time meanwhile.")
        yield Waiting(
            _("The clocks have stopped"), detail, Link(_("Check again"), reverse("admin:index")), True
        )
    if has_role(user, Role.ORGANISER):
        for tournament, failure in {f.tournament: f for f in lasting_failures()}.items():
            if tournament is not None:
                link = Link(_("Open"), reverse("admin:events_tournament_change", args=[tournament.pk]))
                yield Waiting(tournament.name, describe(failure), link, urgent=True)


TOPIC = Topic(gettext_lazy("Clocks"), waiting=waiting)
