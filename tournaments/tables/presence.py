"""Where a player is, which of their devices holds the seat, and coming back from being away."""

from collections.abc import Mapping
from typing import NamedTuple

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record, record_repeatable
from league.live.changes import changed
from league.live.site_url import outside_visit
from league.live.tokens import device_id
from league.players.models import User
from league.refusals import Forbidden
from tournaments.tables.locking import Seats, lock_table, seats_at, store
from tournaments.tables.models import Notice, Participant, Seat, Table
from tournaments.tables.turns import hand_in_play

NOTICE_HANDS = 2
"""A notice stays for the rest of its hand, and for this many more."""
TOOK_OVER = gettext_noop("Took a seat over on another device")
OPENED_LATE = gettext_noop("Opened a seat after a missed turn")


class Device(NamedTuple):
    """A signed-in browser or an API token."""

    id: str
    login: User
    read_only: bool = False
    """A read-only token cannot play, so it never holds a seat."""
    outside: bool = False


def browser_of(request: HttpRequest) -> Device | None:
    if not request.user.is_authenticated:
        return None
    return Device(device_id(request), request.user, outside=bool(outside_visit(request)))


def current_table(player_id: int) -> int | None:
    """The open table at which the site deals to this player; the newest, if there are two."""
    seats = Seat.objects.filter(
        participant__player_id=player_id, table__closed=False, table__real_cards=False
    )
    return seats.order_by("-table_id").values_list("table_id", flat=True).first()


def not_seated() -> Forbidden:
    return Forbidden(_("You are not seated at this table. Find yours on the home page."), "not_seated")


def seat_of(seats: Seats, player_id: int) -> Seat:
    for seat in seats.values():
        if seat.participant.player_id == player_id:
            return seat
    raise not_seated()


def open_seat(table_id: int, device: Device | None) -> None:
    """Called when a device opens a table's page. It claims its player's seat, if that is unclaimed."""
    if device and device.login.player_id:
        here = Participant.objects.filter(seat__table_id=table_id, seat__table__real_cards=False)
        for participant in here.filter(player_id=device.login.player_id, holder=""):
            claim_seat(participant, device)


def claim_seat(participant: Participant, device: Device) -> bool:
    """Claim the seat if no device holds it yet, and return whether this one does."""
    if not participant.holder and not device.read_only:
        if participant.timeouts or participant.away:
            _claim_late(participant, device)
        elif _if_unclaimed(participant).update(holder=device.id, outside=device.outside):
            return True
        participant.refresh_from_db(fields=["holder"])
    return participant.holder == device.id


def claim_free_seats(devices: Mapping[int, tuple[str, bool]]) -> set[int]:
    """As `open_seat`, for many. `devices` gives a device's id and whether it is outside, by participant.

    Returns the participants whose seats are now held, by any device. It leaves a claim that is late, or that
    would wait for a lock, to `open_seat`.
    """
    participants = Participant.objects.filter(pk__in=list(devices))
    free = participants.filter(holder="", timeouts=0, away=False)
    if free.exists():
        with transaction.atomic():
            claimed = list(free.select_for_update(no_key=True, skip_locked=True).only("pk"))
            for participant in claimed:
                participant.holder = devices[participant.pk][0]
            Participant.objects.bulk_update(claimed, ["holder"], batch_size=100)
            for outside in (False, True):
                alike = [one.pk for one in claimed if devices[one.pk][1] == outside]
                Participant.objects.filter(pk__in=alike).update(outside=outside)
    return set(participants.exclude(holder="").values_list("pk", flat=True))


def _if_unclaimed(participant: Participant) -> QuerySet[Participant]:
    return Participant.objects.filter(pk=participant.pk, holder="")


@transaction.atomic
def _claim_late(participant: Participant, device: Device) -> None:
    """Claim it, and tell the table: a player who missed a turn may not be here to notice an impostor."""
    table_id = Seat.objects.filter(participant=participant).values_list("table_id", flat=True).first()
    table = lock_table(table_id) if table_id else None
    if _if_unclaimed(participant).update(holder=device.id, outside=device.outside):
        record(device.login, OPENED_LATE, table, player=participant.player_id)
        if table:
            add_notice(table, Notice.OPENED_LATE, participant.player_id)
            store(table)


def take_over(table: Table, seats: Seats, participant: Participant, device: Device | None) -> bool:
    """Give the seat to this device if another holds it. The caller stores the table.

    `device` is None when the site itself acts, as for a bot.
    """
    if device and participant.holder and participant.outside != device.outside:
        participant.outside = device.outside
        participant.save(update_fields=["outside"])
    if device is None or participant.holder in ("", device.id) or table.closed:
        return False
    participant.holder, participant.former_holder = device.id, participant.holder
    participant.save(update_fields=["holder", "former_holder"])
    changed(f"player:{participant.player_id}")
    others = [seat.participant.player for seat in seats.values() if seat.participant != participant]
    is_practice = others and all(player.is_bot for player in others)
    if not is_practice:
        add_notice(table, Notice.TAKEN_OVER, participant.player_id)
        record_repeatable(device.login, TOOK_OVER, table, player=participant.player_id)
    return True


def add_notice(table: Table, notice: Notice, player_id: int | None = None) -> None:
    """The caller holds the table's lock, and stores it."""
    others = [one for one in _recent_notices(table) if one[:2] != [notice, player_id]]
    table.notices = [*others, [notice, player_id, table.hands_dealt]]
    table.save(update_fields=["notices"])


def notices_at(table: Table, names: dict[int, str]) -> list[str]:
    """The table's recent notices, in the active language."""
    shown = [(kind, pk) for kind, pk, _hand in _recent_notices(table) if pk is None or pk in names]
    notices = [Notice(kind).label % {"player": names.get(pk)} for kind, pk in shown]
    if table.waits_for_tunnel:
        notices.append(
            _("The connection to the players at home is lost. Play waits for them, for five minutes at most.")
        )
    return notices


def _recent_notices(table: Table) -> list[list]:
    return [one for one in table.notices if table.hands_dealt <= one[2] + NOTICE_HANDS]


@transaction.atomic
def come_back(table_id: int, player_id: int, device: Device | None = None) -> None:
    """The player taps "I'm back" or "Play on this device"."""
    table = lock_table(table_id)
    seats = seats_at([table_id])[table_id]
    seat = seat_of(seats, player_id)
    taken = take_over(table, seats, seat.participant, device)
    if taken and not table.is_idle and hand_in_play(table).to_act == seat.position:
        # A tap that is still on its way from the old device must not take the seat back.
        table.turn_version = table.version + 1
    Participant.objects.filter(pk=seat.participant_id).update(away=False, timeouts=0)
    if table.deserted_at is not None:
        table.deserted_at = None
        if table.is_idle and not table.closed:
            table.next_deal_at = table.clock_set_at = table.paused_at or timezone.now()
    store(table, tell_tournament=True)
