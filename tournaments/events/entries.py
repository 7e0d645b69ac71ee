"""Entering, checking in, withdrawing and buying back in."""

from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.ledger.models import Reason
from league.live.changes import changed
from league.players.club import lock_club
from league.players.models import Player
from league.players.roles import Actor, Role, has_role, require_role, require_self_or_role
from league.refusals import Refused
from tournaments.events.acts import chairs_at_stake, note_act
from tournaments.events.divisions import outsiders, why_outsiders_ask
from tournaments.events.locking import lock_entry, lock_tournament, require_not_over, save_and_wake
from tournaments.events.models import Entry, RoundEntry, TopUp, Tournament
from tournaments.events.pool import lock_payers, pay_in, refund
from tournaments.events.purchases import Purchases
from tournaments.events.querysets import nights_open_to
from tournaments.events.top_ups import buy_top_up
from tournaments.tables.models import Seat

Status = Entry.Status
MAX_REFUNDS = 5
"""Refunds stay in the ledger for good, so after this many only an organiser can enter the player."""


@transaction.atomic
def enter(tournament: Tournament, player: Player, *, by: Actor, checked_in: bool = False) -> Entry:
    """Enter a player and take the buy-in, or put them on the waiting list. Entering again changes nothing."""
    require_self_or_role(by, player.pk, Role.ORGANISER)
    (player,) = _lock_players([player])
    tournament = lock_tournament(tournament.pk)
    entry = _enter(tournament, player, by, checked_in)
    save_and_wake(tournament, timezone.now())
    return entry


@transaction.atomic
def enter_all(tournament: Tournament, players: Iterable[Player], *, by: Actor) -> list[Entry]:
    """Enter every one of the players or, if one is refused, none."""
    require_role(by, Role.ORGANISER)
    players = _lock_players(list(players))
    tournament = lock_tournament(tournament.pk)
    lock_payers(tournament, (player.pk for player in players))
    entries = [_enter(tournament, player, by, checked_in=False) for player in players]
    save_and_wake(tournament, timezone.now())
    return entries


def _lock_players(players: list[Player]) -> list[Player]:
    """Take the club's lock and read the players again, in case one was just retired or merged."""
    lock_club()
    stored = Player.objects.in_bulk([player.pk for player in players])
    if gone := [player for player in players if player.pk not in stored]:
        raise not_a_member(gone[0])
    return [stored[player.pk] for player in players]


def not_a_member(player: Player) -> Refused:
    return Refused(_("%(player)s is not an active member of the club.") % {"player": player}, "not_a_member")


def _enter(tournament: Tournament, player: Player, by: Actor, checked_in: bool) -> Entry:
    require_not_over(tournament)
    entry = tournament.entries.filter(player=player).first() or Entry(tournament=tournament, player=player)
    if entry.disqualified:
        raise Refused(
            _("%(player)s is disqualified from this tournament.") % {"player": player}, "disqualified"
        )
    if entry.pk and entry.status in Entry.CURRENT:
        return entry
    if player.retired or (player.is_practice_only and not tournament.is_practice):
        raise not_a_member(player)
    struck_out = Seat.objects.filter(participant__player=player, participant__entry=None)
    if entry.pk and struck_out.filter(table__tournament=tournament).exists():
        message = _("%(name)s was struck out during the hand in play. Undo that, or wait until it is over.")
        raise Refused(message % {"name": player}, "entry_closed")
    at_desk = by is None or has_role(by, Role.ORGANISER)
    if player.is_event_guest and not (at_desk or nights_open_to(player).filter(pk=tournament.pk).exists()):
        raise Refused(
            _("A guest enters by the tournament's sign-up link, or through the organiser."), "not_a_member"
        )
    # With real cards a withdrawal waits for the round's end, so until then it can be taken back.
    still_seated = entry.pk and (round_entry := real_cards_round_entry(entry)) and not round_entry.left
    if not still_seated and (reason := why_entry_is_closed(tournament, at_desk=at_desk)):
        raise Refused(reason, "entry_closed")
    if reason := why_no_return(tournament, entry):
        raise Refused(reason, "entry_closed")
    returning = entry.participant_id is not None
    if not (at_desk or returning or entry.status == Status.NO_SHOW) and outsiders(tournament, [player.pk]):
        raise Refused(why_outsiders_ask(tournament), "other_division")
    if entry.pk and not at_desk and entry.payments.filter(reason=Reason.REFUND).count() >= MAX_REFUNDS:
        message = _("You have withdrawn from this tournament %(most)s times. Ask at the desk to enter again.")
        raise Refused(message % {"most": MAX_REFUNDS}, "too_many")
    before = {"status": entry.status if entry.pk else Status.CANCELLED, "checked_in": entry.checked_in}
    entry.status = Status.ENTERED if returning or has_room(tournament) else Status.WAITING
    entry.checked_in = checked_in or tournament.is_running
    if not (returning or entry.team_chosen):
        entry.team_id = player.team_id
    if not returning:
        entry.entered_at = _last_in_line(tournament) if entry.status == Status.WAITING else timezone.now()
    entry.save()
    if entry.status == Status.ENTERED and not returning:
        pay_in(tournament, entry, Reason.BUY_IN, by)
    if checked_in and at_desk and not returning:
        note_act(tournament, "check_in", by=by, entry=entry, **before)
    _notify_and_record(by, gettext_noop("Entered a player"), entry)
    return entry


def why_entry_is_closed(tournament: Tournament, *, at_desk: bool = False) -> str:
    """A sentence, or "" while the tournament takes entries."""
    if tournament.is_over:
        return _("This tournament is over.")
    if not at_desk and not tournament.self_entry:
        return _("The organiser enters the players for this tournament. Ask at the desk.")
    if tournament.is_scheduled:
        return ""
    if not at_desk and tournament.late_entry == Tournament.LateEntry.CLOSED:
        return _("Play has started. Ask the organiser about a late entry.")
    return tournament.format_rules.why_no_late_entry()


def why_no_return(tournament: Tournament, entry: Entry) -> str:
    """A sentence if the player has played and left, and may not come back even while entry is open."""
    if entry.participant_id is None or entry.status == Status.ENTERED:
        return ""
    return tournament.format_rules.why_no_return(entry)


@transaction.atomic
def check_in(entry: Entry, *, by: Actor, present: bool = True) -> Entry:
    """Note that a player is in the room. After the start this is a late entry."""
    require_self_or_role(by, entry.player_id, Role.ORGANISER)
    tournament, entry = lock_entry(entry)
    require_not_over(tournament)
    if entry.status == Status.NO_SHOW and present:
        entry = _enter(tournament, entry.player, by, checked_in=True)
    elif entry.status not in Entry.CURRENT:
        raise Refused(_("Enter the tournament first, then check in."), "not_entered")
    elif not present and tournament.is_running:
        raise Refused(_("Play has started. Withdraw the player instead."), "started")
    elif entry.checked_in != present:
        entry.checked_in = present
        entry.save(update_fields=["checked_in"])
        if present and (by is None or by.is_staff):
            note_act(tournament, "check_in", by=by, entry=entry, status=entry.status, checked_in=False)
        _notify_and_record(
            by, gettext_noop("Checked a player in") if present else gettext_noop("Undid a check-in"), entry
        )
    save_and_wake(tournament, timezone.now())
    return entry


@transaction.atomic
def withdraw(entry: Entry, *, by: Actor, left_early: bool | None = None) -> Entry:
    """Take a player out once the hand in play is over. Whoever has not yet sat down is refunded.

    With real cards they go after the round, unless the organiser says that they `left_early`. That can be
    said, or taken back, until the round is confirmed.
    """
    require_self_or_role(by, entry.player_id, Role.ORGANISER)
    tournament, entry = lock_entry(entry)
    require_not_over(tournament)
    had_left = entry.round_entries.filter(round__number=tournament.round_number, left=True).exists()
    if left_early is not None:
        _set_left_early(tournament, entry, left_early, by)
    if entry.status not in Entry.CURRENT:
        return entry
    top_ups = TopUp.objects.filter(round_entry__entry=entry, posting=None).order_by("pk")
    before = {
        "status": entry.status,
        "checked_in": entry.checked_in,
        "move_to": entry.move_to_id,
        "chairs": chairs_at_stake(tournament, entry),
        "left": had_left,
        "top_ups": list(top_ups.values("id", "table_id", "reason", "chips")),
    }
    entry.status = Status.CANCELLED if entry.participant_id is None else Status.WITHDRAWN
    entry.checked_in, entry.move_to = False, None
    entry.save()
    lock_payers(tournament, [entry.player_id, *(waiting.player_id for waiting in _waiting_list(tournament))])
    if entry.status == Status.CANCELLED:
        refund(tournament, [entry], by)
    promoted = [one.pk for one in fill_from_waiting_list(tournament)]
    if by is not None and not by.is_staff:
        # A member may enter and withdraw at will, so only their latest withdrawal is kept.
        entry.acts.standing().filter(kind="withdrawal", by=by).delete()
    note_act(tournament, "withdrawal", by=by, entry=entry, promoted=promoted, **before)
    save_and_wake(tournament, timezone.now())
    _notify_and_record(by, gettext_noop("Withdrew a player"), entry)
    return entry


def real_cards_round_entry(entry: Entry) -> RoundEntry | None:
    """The player's part in a round whose tables will count their real chips. A bye is none."""
    if not entry.tournament.takes_table_results:
        return None
    round_entries = entry.round_entries.filter(table__real_cards=True, round__ended_at=None)
    return round_entries.select_related("round", "table").first()


def _set_left_early(tournament: Tournament, entry: Entry, left: bool, by: Actor) -> None:
    require_role(by, Role.ORGANISER)
    round_entry = real_cards_round_entry(entry)
    if round_entry is None and left:
        raise Refused(_("This player is not in a round that is being played with real cards."), "not_seated")
    if round_entry is None or round_entry.left == left:
        return
    round_entry.left = left
    round_entry.save(update_fields=["left"])
    save_and_wake(tournament, timezone.now())
    if left:
        _notify_and_record(by, gettext_noop("Noted that a player left a round early"), entry)
    else:
        _notify_and_record(by, gettext_noop("Noted that a player finished a round"), entry)


@transaction.atomic
def rebuy(entry: Entry, *, by: Actor) -> Entry:
    """Pay the buy-in again for the starting chips: in the same chair, or in the next free one."""
    require_self_or_role(by, entry.player_id, Role.ORGANISER)
    tournament, entry = lock_entry(entry)
    if reason := Purchases(tournament).why_no_rebuy(entry):
        raise Refused(reason, "no_rebuy")
    entry.status, entry.rebuys = Status.ENTERED, entry.rebuys + 1
    entry.save()
    if tournament.format_rules.rebuy_keeps_chair:
        top_up = buy_top_up(tournament, entry, Reason.REBUY, by)
        note_act(tournament, "rebuy_in_chair", by=by, entry=entry, top_up=top_up)
    else:
        pay_in(tournament, entry, Reason.REBUY, by)
        *chair, balance = entry.round_entries.values_list("table", "position", "account__balance").get()
        place = {"out_order": entry.out_order, "out_stack": entry.out_stack}
        note_act(tournament, "rebuy", by=by, entry=entry, chair=chair, balance=balance, **place)
    save_and_wake(tournament, timezone.now())
    _notify_and_record(by, gettext_noop("Took a rebuy"), entry)
    return entry


def fill_from_waiting_list(tournament: Tournament, *, present_only: bool = False) -> list[Entry]:
    """Under the tournament's lock, move the list up and return who got in. Whoever cannot pay waits on."""
    if why_entry_is_closed(tournament, at_desk=True):
        return []
    present_only = present_only or (tournament.is_running and tournament.check_in)
    waiting = [entry for entry in _waiting_list(tournament) if entry.checked_in or not present_only]
    lock_payers(tournament, (entry.player_id for entry in waiting))
    for entry in waiting:
        if not has_room(tournament):
            break
        with suppress(Refused):
            pay_in(tournament, entry, Reason.BUY_IN, None)
            entry.status = Status.ENTERED
            entry.save(update_fields=["status"])
            changed(f"player:{entry.player_id}")
    return [entry for entry in waiting if entry.status == Status.ENTERED]


def _waiting_list(tournament: Tournament) -> list[Entry]:
    return list(tournament.entries.filter(status=Status.WAITING).in_order())


def _last_in_line(tournament: Tournament) -> datetime:
    """Now, unless the computer's clock has been set back since someone joined the waiting list."""
    ahead = tournament.entries.filter(status=Status.WAITING, entered_at__gt=timezone.now()).in_order().last()
    return ahead.entered_at + timedelta(microseconds=1) if ahead else timezone.now()


def has_room(tournament: Tournament) -> bool:
    """Whether the field is below its limit. A player who played and left still counts."""
    taken = tournament.entries.filter(status__in=Entry.IN_THE_FIELD)
    return tournament.max_entries is None or taken.count() < tournament.max_entries


def _notify_and_record(by: Actor, act: str, entry: Entry) -> None:
    changed(f"player:{entry.player_id}")
    if by is not None and by.is_staff:
        record(by, act, entry)
