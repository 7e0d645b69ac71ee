from collections.abc import Iterator

from django.template.defaultfilters import filesizeformat
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.backups import scheduled
from league.disk import free_bytes
from league.players.models import User
from league.players.roles import Role, has_role
from tournaments.desk.topic import Link, Topic, Waiting

LOW_DISK_BYTES = 200 * 2**20
MAX_NAMED = 3


def links(user: User) -> Iterator[Link]:
    if has_role(user, Role.ORGANISER):
        yield Link(_("Backups"), reverse("backups:list"))


def waiting(user: User) -> Iterator[Waiting]:
    for link in links(user):
        if (free := free_bytes()) < LOW_DISK_BYTES:
            detail = _("Only %(size)s is left. Free some space: play stops while the disk is full.")
            yield Waiting(_("The disk is nearly full"), detail % {"size": filesizeformat(free)}, link, True)
        if old := scheduled.with_secrets():
            names = ", ".join(path.name for path in old[-MAX_NAMED:]) + (", …" if old[MAX_NAMED:] else "")
            detail = _("Whoever finds one can sign in with it: %(names)s") % {"names": names}
            yield Waiting(_("Older backups hold sign-in links"), detail, link)
        if scheduled.list_backups(scheduled.Occasion.DAILY) and scheduled.daily_is_due(scheduled.DAY):
            detail = _("None has been made for two days. Make one now to see what is wrong.")
            yield Waiting(_("The daily backup is late"), detail, link)


TOPIC = Topic(gettext_lazy("The club"), links=links, waiting=waiting)
