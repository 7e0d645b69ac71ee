"""The sections of the desk. Each adds tabs under a link of the menu, and items to its home page.

The menu has one link for each job of a volunteer. A new page joins one of those.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, NamedTuple

from django.template.defaultfilters import filesizeformat
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from league.backups import listing, scheduled
from league.disk import free_bytes
from league.hooks import Link
from league.ledger.models import Account
from league.ledger.verify import last_check
from league.live.jobs import is_importing
from league.players.models import JoinRequest, User
from league.players.roles import Role, has_role

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

LOW_DISK_BYTES = 200 * 2**20
MAX_BACKUPS_NAMED = 3
MAX_REQUESTS_NAMED = 5


class Waiting(NamedTuple):
    title: str
    detail: str
    link: Link
    urgent: bool = False


class Section(NamedTuple):
    position: int
    """Lower ones come first."""
    title: "StrOrPromise"
    """Its link in the menu, which sections with the same title share."""
    roles: tuple[Role, ...] = ()
    """Who is shown its `pages` and what is `waiting`. With none, all staff are."""
    pages: Mapping[str, "StrOrPromise"] = {}
    """The labels of its tabs, by the name of each page's address."""
    waiting: Callable[[User], Iterable[Waiting]] = lambda user: ()
    models: tuple[str, ...] = ()
    """Admin lists, for whoever may view them: `app.model`, or `app` for those that no section names."""
    not_for: tuple[Role, ...] = ()
    shortcuts: Mapping[str, "StrOrPromise"] = {}
    """Buttons on the home page for what is done most often, given as `pages` are."""
    parents: Mapping[str, str] = {}
    """For pages whose path does not begin with their tab's: the name of that tab's address, by prefix."""
    is_used: Callable[[], bool] = lambda: True
    """For what a club must switch on first."""

    def is_for(self, user: User) -> bool:
        has_one = not self.roles or has_role(user, *self.roles)
        return has_one and not has_role(user, *self.not_for) and self.is_used()


_sections: list[Section] = []


def add_sections(*sections: Section) -> None:
    _sections.extend(sections)


def all_sections() -> list[Section]:
    return sorted(_sections, key=lambda section: section.position)


def treasury_waiting(user: User) -> Iterator[Waiting]:
    if (check := last_check()) and check.problem_count:
        link = Link(_("Open"), reverse("treasury:books"))
        yield Waiting(_("The books do not agree"), check.problems[0], link, urgent=True)
    if debtors := Account.objects.filter(kind=Account.Kind.MEMBER, balance__lt=0).count():
        link = Link(_("Open"), reverse("treasury:balances", query={"show": "debt"}))
        title = _("Members in debt: %(count)s") % {"count": debtors}
        yield Waiting(title, _("They cannot pay a buy-in until the debt is made good."), link)


def joining_waiting(user: User) -> Iterator[Waiting]:
    if names := list(JoinRequest.objects.values_list("name", flat=True)):
        shown = ", ".join(names[:MAX_REQUESTS_NAMED]) + ("…" if len(names) > MAX_REQUESTS_NAMED else "")
        link = Link(_("Answer"), reverse("membership:requests"))
        yield Waiting(f"{_('Requests to join')}: {len(names)}", shown, link)


def import_waiting(user: User) -> Iterator[Waiting]:
    if is_importing():
        detail = _("It goes on by itself, and play is not held up.")
        link = Link(_("Check again"), reverse("admin:index"))
        yield Waiting(_("An import is being saved"), detail, link)


def backups_waiting(user: User) -> Iterator[Waiting]:
    link = Link(_("Backups"), reverse("backups:list"))
    if (free := free_bytes()) < LOW_DISK_BYTES:
        detail = _("Only %(size)s is left. Free some space: play stops while the disk is full.")
        yield Waiting(_("The disk is nearly full"), detail % {"size": filesizeformat(free)}, link, True)
    if old := scheduled.with_secrets():
        names = ", ".join(path.name for path in old[-MAX_BACKUPS_NAMED:]) + (
            ", …" if old[MAX_BACKUPS_NAMED:] else ""
        )
        detail = _("Whoever finds one can sign in with it: %(names)s") % {"names": names}
        yield Waiting(_("Older backups hold sign-in links"), detail, link)
    if listing.list_backups(listing.Occasion.DAILY) and scheduled.daily_is_due(scheduled.DAY):
        detail = _("None has been made for two days. Make one now to see what is wrong.")
        yield Waiting(_("The daily backup is late"), detail, link)


PLAYERS, CHIPS, CLUB = gettext_lazy("Players"), gettext_lazy("Chips"), gettext_lazy("The club")
ONLINE = pgettext_lazy("the desk's menu", "Online")
"""Its tabs are publishing (position 70), the outside address (71) and messages (72)."""
ORGANISER, TREASURER = (Role.ORGANISER,), (Role.TREASURER,)
BOOKS = {"treasury:journal": gettext_lazy("Chip history"), "treasury:books": gettext_lazy("The books")}
add_sections(
    Section(
        32,
        PLAYERS,
        ORGANISER,
        {"membership:requests": gettext_lazy("Requests to join")},
        joining_waiting,
        models=("players.player", "players"),
        shortcuts={"admin:players_player_add": gettext_lazy("Add a player")},
        parents=dict.fromkeys(("/admin/members/", "/admin/roster/"), "admin:players_player_changelist"),
    ),
    Section(33, PLAYERS, ORGANISER, {"teams:list": gettext_lazy("Teams")}, waiting=import_waiting),
    Section(
        39,
        CHIPS,
        TREASURER,
        {"treasury:balances": gettext_lazy("Balances")},
        shortcuts={"treasury:issue": gettext_lazy("Issue chips")},
    ),
    Section(50, CHIPS, TREASURER, BOOKS, treasury_waiting),
    # An organiser reaches this page from the list of players.
    Section(51, CHIPS, TREASURER, {"roster:import": gettext_lazy("Compare with a list")}, not_for=ORGANISER),
    Section(80, CLUB, models=("players.club", "players.user")),
    Section(81, CLUB, ORGANISER, {"backups:list": pgettext_lazy("a tab", "Backups")}, backups_waiting),
    Section(90, CLUB, tuple(Role), {"trail:list": gettext_lazy("Who did what")}),
)
