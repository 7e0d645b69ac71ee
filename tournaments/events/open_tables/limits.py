"""The club's limits on open tables, and what they let one member buy."""

from typing import Any, NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.formatting import grouped
from league.players.club import lock_club
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused, require_valid
from tournaments.events.models import OpenTableLimits, Tournament

LIMITS = [field.name for field in OpenTableLimits._meta.fields if not field.primary_key]


def current_limits() -> OpenTableLimits:
    return OpenTableLimits.objects.first() or OpenTableLimits(pk=1)


@transaction.atomic
def change_limits(*, by: Actor, **values: Any) -> OpenTableLimits:
    """They hold for every purchase from now on. Stakes and stacks that are on the tables stay."""
    require_role(by, Role.ORGANISER)
    lock_club()
    limits = current_limits()
    changes = {name: value for name, value in values.items() if getattr(limits, name) != value}
    for name, value in changes.items():
        setattr(limits, name, value)
    require_valid(limits, LIMITS)
    if limits.max_chips < max(limits.min_chips, limits.max_stake):
        message = _("The most chips to sit down with cannot be less than the fewest, or the highest stake.")
        raise Refused(message, "bad_limits")
    if changes:
        limits.save()
        record(by, gettext_noop("Changed the limits of open tables"), limits, **changes)
    return limits


def stake_of(tournament: Tournament) -> int:
    return tournament.engine.base_stake(tournament.engine.parse_rules(tournament.rules))


class Allowance(NamedTuple):
    """The table chips that a member may buy now."""

    least: int
    most: int
    """By the club's limit alone."""
    balance: int

    @property
    def affordable(self) -> int:
        return min(self.most, self.balance)

    def refusal(self, chips: int | None = None) -> Refused | None:
        """Why they cannot buy that many or, with None, any."""
        if self.balance < 0:
            message = _("You owe the club chips: %(debt)s. Settle that with the treasurer first.")
            return Refused(message % {"debt": grouped(-self.balance)}, "in_debt")
        if self.most < self.least:
            return Refused(_("The club's limit allows no more chips in this chair."), "bad_amount")
        if chips is not None and (type(chips) is not int or not self.least <= chips <= self.most):
            message = _("Take from %(least)s to %(most)s chips.")
            return Refused(message % {"least": grouped(self.least), "most": grouped(self.most)}, "bad_amount")
        if (needed := chips or self.least) > self.balance:
            message = _("That takes %(needed)s of your club chips, and you have %(balance)s.")
            values = {"needed": grouped(needed), "balance": grouped(self.balance)}
            return Refused(message % values, "not_enough_chips")
        return None


def allowance_for(limits: OpenTableLimits, stake: int, stack: int, balance: int) -> Allowance:
    """After buying, the stack must lie within the limits, and cover the stake."""
    return Allowance(max(1, max(limits.min_chips, stake) - stack), limits.max_chips - stack, balance)
