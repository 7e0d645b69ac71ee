"""The demo's club, and what a rehearsal and the first steps add to the desk's home page."""

from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league import hooks
from league.desk.sections import ORGANISER, Section, Waiting, add_sections
from league.players.models import User
from tournaments.rehearsal import demo, process, throwaway_club
from tournaments.rehearsal.first_steps import first_night_checklist

hooks.first_night_checklist.register(first_night_checklist)


@hooks.prepare_demo.register
def prepare_demo() -> None:
    if setup := throwaway_club.own_setup():
        throwaway_club.prepare(setup)
    else:
        demo.prepare()


def rehearsal_waiting(user: User) -> Iterator[Waiting]:
    if process.current_rehearsal():
        link = hooks.Link(_("Open"), reverse("rehearsal:desk"))
        yield Waiting(_("A rehearsal is open"), _("Nothing of it is kept in your club."), link)


add_sections(
    Section(
        85,
        gettext_lazy("Tournaments"),
        ORGANISER,
        waiting=rehearsal_waiting,
        shortcuts={"rehearsal:desk": gettext_lazy("Rehearse")},
        parents={"/admin/rehearsal/": "admin:events_tournament_changelist"},
    )
)
