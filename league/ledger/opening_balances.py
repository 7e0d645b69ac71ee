"""The balance that a member brings from the club's old books."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple
from uuid import uuid4

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.ledger.accounts import issuer, member_accounts
from league.ledger.models import Account, Reason, Transfer
from league.ledger.posting import Leg, lock_accounts, post, signed_leg
from league.live.changes import changed
from league.players.club import in_club_language
from league.players.roles import Actor, Role, require_role


def already_opened() -> set[int]:
    """Players whose club chips have ever moved. A balance in a file is no longer their opening one.

    Welcome chips do not count: a member of long standing may be added before the roster is imported.
    """
    transfers = Transfer.objects.exclude(reason=Reason.WELCOME)
    moved = Exists(transfers.filter(source=OuterRef("pk"))) | Exists(transfers.filter(target=OuterRef("pk")))
    accounts = Account.objects.filter(moved, kind__in=Account.OF_A_MEMBER)
    return {pk for pk in accounts.values_list("player_id", flat=True) if pk}


@transaction.atomic
def give_opening_chips(chips: Mapping[int, int], *, by: Actor) -> None:
    """Give each player, by id, their opening balance, unless they have had one. A negative one is a debt.

    It takes the place of any welcome chips, so that the balance is the one in the old books.
    """
    require_role(by, Role.ORGANISER, Role.TREASURER)
    if not (accounts := member_accounts(pk for pk, amount in chips.items() if amount)):
        return
    source = issuer()
    locked = lock_accounts([source.pk, *accounts.values()])
    due = sorted(accounts.keys() - already_opened())
    if not due:
        return
    legs = [Leg(accounts[pk], source.pk, locked[accounts[pk]].balance, Reason.REVERSAL) for pk in due]
    legs += [signed_leg(source.pk, accounts[pk], chips[pk], Reason.OPENING) for pk in due]
    label = in_club_language(gettext_noop("Opening balance"))
    # A player gets an opening balance only once, so the first one's id makes a unique key.
    posting = post(f"opening:{due[0]}", label, legs, by=by, may_owe=True)
    total = sum(chips[pk] for pk in due)
    record(by, gettext_noop("Gave opening chips"), posting, players=len(due), chips=total)


class OpeningFigures(NamedTuple):
    """What a member started with."""

    balances: list[int]
    """The opening balance of their own record, if it had one, then those of records merged into it."""
    welcome: int = 0

    @property
    def total(self) -> int:
        return self.balances[0] if self.balances else self.welcome

    def agrees_with(self, listed: int) -> bool:
        return listed in (*self.balances, sum(self.balances), self.total)


def opening_figures() -> defaultdict[int, OpeningFigures]:
    """By player id. What the treasurer has reversed does not count."""
    postings = Q(posting__key__startswith="opening:") | Q(posting__key__startswith="welcome:")
    transfers = Transfer.objects.filter(postings, posting__reversed_by=None)
    net: defaultdict[int, int] = defaultdict(int)
    opened = set()
    for source, target, amount, reason in transfers.values_list("source", "target", "amount", "reason"):
        net[source] -= amount
        net[target] += amount
        if reason == Reason.OPENING:
            opened |= {source, target}
    figures: defaultdict[int, OpeningFigures] = defaultdict(lambda: OpeningFigures([]))
    accounts = Account.objects.filter(kind__in=Account.OF_A_MEMBER).order_by("kind", "pk")
    for pk, player_id, kind in accounts.values_list("pk", "player_id", "kind"):
        if pk in opened:
            figures[player_id].balances.append(net[pk])
        elif kind == Account.Kind.MEMBER:
            figures[player_id] = OpeningFigures([], net[pk])
    return figures


@transaction.atomic
def correct_opening_chips(differences: Mapping[int, int], *, by: Actor) -> None:
    """Add to each player's opening balance, by id. What they have won or spent since then stays."""
    require_role(by, Role.TREASURER)
    source, accounts = issuer().pk, member_accounts(differences)
    legs = [signed_leg(source, accounts[pk], amount, Reason.OPENING) for pk, amount in differences.items()]
    label = in_club_language(gettext_noop("Opening balance corrected"))
    posting = post(f"opening:{uuid4().hex}", label, legs, by=by, may_owe=True)
    record(by, gettext_noop("Corrected opening chips"), posting, chips=dict(differences))
    changed(*(f"player:{pk}" for pk in differences))
