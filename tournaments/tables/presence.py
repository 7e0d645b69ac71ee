"""Where a player is, and coming back from being away."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from league.prepared import prepared
from league.refusals import Forbidden
from tournaments.tables.locking import lock_table, store
from tournaments.tables.models import Seat, Sitter


@prepared
def _dealt_at(player_id: int) -> "QuerySet[Seat, tuple[int]]":
    seats = Seat.objects.filter(sitter__player_id=player_id, table__closed=False, table__real_cards=False)
    return seats.order_by("-table_id").values_list("table_id")[:1]


def current_table(player_id: int) -> int | None:
    """The open table at which the site deals to this player; the newest, if there are two."""
    return next((table_id for (table_id,) in _dealt_at(player_id)), None)


@transaction.atomic
def come_back(table_id: int, player_id: int) -> None:
    """The player taps "I'm back"."""
    table = lock_table(table_id)
    if not Sitter.objects.filter(seat__table=table, player_id=player_id).update(away=False, timeouts=0):
        raise Forbidden(_("You are not seated at this table. Find yours on the home page."), "not_seated")
    if table.deserted_at is not None:
        table.deserted_at = None
        if table.is_idle and not table.closed:
            table.next_deal_at = table.clock_set_at = table.paused_at or timezone.now()
    store(table, tell_group=True)
