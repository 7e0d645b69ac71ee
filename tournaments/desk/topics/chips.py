from collections.abc import Iterator

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.ledger.models import Account
from league.players.models import User
from league.players.roles import Role, has_role
from tournaments.desk.topic import Link, Topic, Waiting
from tournaments.desk.treasury.payouts import unpaid
from tournaments.desk.verify import last_check

TOURNAMENTS_SHOWN = 10


def links(user: User) -> Iterator[Link]:
    if has_role(user, Role.TREASURER):
        yield Link(_("Prizes"), reverse("treasury:payouts"))
        yield Link(_("Balances"), reverse("treasury:balances"))
        yield Link(_("Journal"), reverse("treasury:journal"))
        yield Link(_("The books"), reverse("treasury:books"))
        if not has_role(user, Role.ORGANISER):
            yield Link(_("Compare with a list"), reverse("roster:import"))


def waiting(user: User) -> Iterator[Waiting]:
    if not has_role(user, Role.TREASURER):
        return
    if (check := last_check()) and check.problem_count:
        link = Link(_("Open"), reverse("treasury:books"))
        yield Waiting(_("The books do not agree"), check.problems[0], link, urgent=True)
    for tournament in unpaid()[:TOURNAMENTS_SHOWN]:
        detail = _("Prizes still in the pool: %(in_pool)s.") % vars(tournament)
        if vars(tournament)["is_held"]:
            detail += " " + _("A dispute is open.")
        yield Waiting(
            tournament.name, detail, Link(_("Prizes"), reverse("treasury:payout", args=[tournament.pk]))
        )
    if debtors := Account.objects.filter(kind=Account.Kind.MEMBER, balance__lt=0).count():
        link = Link(_("Open"), reverse("treasury:balances", query={"show": "debt"}))
        title = _("Members in debt: %(count)s") % {"count": debtors}
        yield Waiting(title, _("They cannot pay a buy-in until the debt is made good."), link)


TOPIC = Topic(gettext_lazy("Club chips"), links=links, waiting=waiting)
