"""Finding accounts, which are opened on first use."""

from collections.abc import Iterable, Mapping

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

from league.ledger.models import CLUB_CHIPS, Account


def open_account(
    key: str, kind: Account.Kind, chips: str, *, player_id: int | None = None, label: str = ""
) -> Account:
    defaults = {"kind": kind, "chips": chips, "player_id": player_id, "label": label[:200]}
    return Account.objects.get_or_create(key=key, defaults=defaults)[0]


def issuer(chips: str = CLUB_CHIPS) -> Account:
    """Where chips of one kind come from. Its balance is minus all that exist."""
    return open_account(f"issuer:{chips}", Account.Kind.ISSUER, chips)


def house() -> Account:
    """Where the club's fees go."""
    return open_account("house", Account.Kind.HOUSE, CLUB_CHIPS)


def member_key(player_id: int) -> str:
    return f"member:{player_id}"


def member_account(player_id: int) -> Account:
    return open_account(member_key(player_id), Account.Kind.MEMBER, CLUB_CHIPS, player_id=player_id)


def member_accounts(player_ids: Iterable[int]) -> dict[int, int]:
    """Account ids by player id, in two queries however many players there are."""
    keys = {member_key(pk): pk for pk in sorted(player_ids)}
    Account.objects.bulk_create(
        [
            Account(key=key, kind=Account.Kind.MEMBER, chips=CLUB_CHIPS, player_id=pk)
            for key, pk in keys.items()
        ],
        batch_size=1000,
        ignore_conflicts=True,
    )
    return {keys[key]: pk for key, pk in Account.objects.filter(key__in=keys).values_list("key", "pk")}


def club_balance(player_id: int) -> int:
    return Account.objects.filter(key=member_key(player_id)).values_list("balance", flat=True).first() or 0


def club_balance_subquery() -> Coalesce:
    """Each player's club chips, to annotate a query of players with."""
    own = Account.objects.filter(player=OuterRef("pk"), kind=Account.Kind.MEMBER)
    return Coalesce(Subquery(own.values("balance")), 0)


def open_accounts(kind: Account.Kind, chips: str, owners: Mapping[str, int | None]) -> list[Account]:
    """Open many new accounts at once, given each one's key and player."""
    return Account.objects.bulk_create(
        Account(key=key, kind=kind, chips=chips, player_id=player_id) for key, player_id in owners.items()
    )
