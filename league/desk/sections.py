"""The sections of the desk. Each adds links to the menu, and items to “Waiting for you” on its home page."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, NamedTuple

from django.template.defaultfilters import filesizeformat
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.backups import listing, scheduled
from league.disk import free_bytes
from league.hooks import Link
from league.ledger.models import Account
from league.ledger.verify import last_check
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
    """`links` and `waiting` are called for every member of staff, so each checks the role itself."""

    position: int
    """Lower ones come first."""
    title: "StrOrPromise"
    """Sections with the same title share a heading in the menu."""
    models: tuple[str, ...] = ()
    """Admin lists, as `app.model`, or as `app` for those of the app that no section names."""
    links: Callable[[User], Iterable[Link]] = lambda user: ()
    """Other pages. It is called on every admin page, so it should make no query."""
    waiting: Callable[[User], Iterable[Waiting]] = lambda user: ()


_sections: list[Section] = []


def add_sections(*sections: Section) -> None:
    _sections.extend(sections)


def all_sections() -> list[Section]:
    return sorted(_sections, key=lambda section: section.position)


def treasury_links(user: User) -> Iterator[Link]:
    if has_role(user, Role.TREASURER):
        yield Link(_("Balances"), reverse("treasury:balances"))
        yield Link(_("Journal"), reverse("treasury:journal"))
        yield Link(_("The books"), reverse("treasury:books"))
        if not has_role(user, Role.ORGANISER):
            yield Link(_("Compare with a list"), reverse("roster:import"))


def treasury_waiting(user: User) -> Iterator[Waiting]:
    if not has_role(user, Role.TREASURER):
        return
    if (check := last_check()) and check.problem_count:
        link = Link(_("Open"), reverse("treasury:books"))
        yield Waiting(_("The books do not agree"), check.problems[0], link, urgent=True)
    if debtors := Account.objects.filter(kind=Account.Kind.MEMBER, balance__lt=0).count():
        link = Link(_("Open"), reverse("treasury:balances", query={"show": "debt"}))
        title = _("Members in debt: %(count)s") % {"count": debtors}
        yield Waiting(title, _("They cannot pay a buy-in until the debt is made good."), link)


def joining_links(user: User) -> Iterator[Link]:
    if has_role(user, Role.ORGANISER):
        yield Link(_("Requests to join"), reverse("membership:requests"))


def joining_waiting(user: User) -> Iterator[Waiting]:
    for link in joining_links(user):
        if names := list(JoinRequest.objects.values_list("name", flat=True)):
            shown = ", ".join(names[:MAX_REQUESTS_NAMED]) + ("…" if len(names) > MAX_REQUESTS_NAMED else "")
            yield Waiting(f"{link.label}: {len(names)}", shown, Link(_("Answer"), link.url))


def backups_links(user: User) -> Iterator[Link]:
    if has_role(user, Role.ORGANISER):
        yield Link(_("Backups"), reverse("backups:list"))


def backups_waiting(user: User) -> Iterator[Waiting]:
    for link in backups_links(user):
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


def trail_links(user: User) -> Iterator[Link]:
    if has_role(user, *Role):
        yield Link(_("Audit trail"), reverse("trail:list"))


add_sections(
    Section(50, gettext_lazy("Club chips"), links=treasury_links, waiting=treasury_waiting),
    Section(70, gettext_lazy("People"), ("players.player", "players"), joining_links, joining_waiting),
    Section(80, gettext_lazy("The club"), ("players.club", "audit"), backups_links, backups_waiting),
    Section(90, gettext_lazy("The club"), links=trail_links),
)
