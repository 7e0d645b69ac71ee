"""Opening a table, sitting down, buying more chips, standing up, and closing it."""

from collections.abc import Mapping
from datetime import timedelta
from random import Random

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.catalogue import GAMES
from games.protocols import RuleValue
from league.audit.trail import record
from league.formatting import grouped
from league.ledger.accounts import club_balance, open_account
from league.ledger.models import Account, Reason
from league.live.changes import changed
from league.players.club import clear_club_cache, current_club, lock_club
from league.players.models import Player
from league.players.roles import Actor, Role, require_role, require_self_or_role
from league.refusals import Forbidden, Refused
from tournaments.events.entries import not_a_member
from tournaments.events.locked_round import LockedRound
from tournaments.events.locking import lock_tournament, save_and_wake
from tournaments.events.models import Entry, Payment, Round, RoundEntry, Tournament
from tournaments.events.open_tables.chips import exchange, lock_for_exchange
from tournaments.events.open_tables.leaving import (
    LIST_TOPIC,
    close_table,
    let_go,
    must_close,
    tournament_seats,
)
from tournaments.events.open_tables.limits import allowance_for, current_limits, stake_of
from tournaments.events.open_tables.querysets import open_tables, tables_in_play
from tournaments.events.organiser_actions import cancel
from tournaments.events.validation import BadSettings, settings_problems
from tournaments.tables.models import Participant, Seat, Table

RESERVE_SECONDS = 30
THROTTLE_WINDOW = timedelta(hours=1)
MAX_OPENINGS, MAX_PURCHASES = 6, 30
"""For one member within the window, since each stays in the ledger for good."""


def why_not_play(player: Player) -> Refused | None:
    """What keeps them from every open table."""
    if not current_club().allows_open_tables:
        return Refused(_("The club has switched open tables off."), "switched_off")
    if player.retired or not player.is_member:
        return Forbidden(
            _("Open tables are for the club's members. You are welcome to watch."), "not_a_member"
        )
    if tournament_seats().filter(participant__player=player).exists():
        return Refused(_("Your tournament table is waiting for you. Play there first."), "in_play")
    if other := tables_in_play().filter(tables__seats__participant__player=player).first():
        return Refused(_("You are sitting at “%(name)s”. Stand up there first.") % {"name": other}, "in_play")
    return None


def why_not_open(player: Player) -> Refused | None:
    limits = current_limits()
    if refusal := why_not_play(player) or allowance_for(limits, 1, 0, club_balance(player.pk)).refusal():
        return refusal
    if tables_in_play().count() >= limits.max_tables:
        return Refused(_("The club allows no more tables at once. Sit down at one that is open."), "busy")
    return None


def why_not_sit(tournament: Tournament, table: Table, player: Player) -> Refused | None:
    """For someone who has no chair here. It does not ask whether they have the chips."""
    if refusal := why_closed(table) or why_not_play(player):
        return refusal
    if tournament.entries.filter(player=player, disqualified=True).exists():
        return Refused(_("A ruling has barred you from this table."), "disqualified")
    if table.seats.count() >= table.chairs:
        return Refused(_("Every chair is taken. Wait for one, or open another table."), "full")
    return None


def why_closed(table: Table) -> Refused | None:
    return Refused(_("This table is closed. Open another."), "over") if table.closed or table.ending else None


@transaction.atomic
def open_table(
    host: Player,
    *,
    by: Actor,
    game: str,
    stake: int,
    chips: int,
    preset: str = "",
    house_rules: Mapping[str, RuleValue] | None = None,
    chairs: int | None = None,
) -> Tournament:
    """Open a table, and seat its host with that many chips. `stake` is the ante or the smallest stake."""
    host = _lock_member(host, by)
    if refusal := why_not_open(host):
        raise refusal
    now = timezone.now()
    recent = open_tables().filter(started_at__range=(now - THROTTLE_WINDOW, now))
    if recent.filter(entries__player=host, entries__entered_at=F("started_at")).count() >= MAX_OPENINGS:
        raise _too_often()
    tournament = Tournament(
        kind=Tournament.Kind.OPEN_TABLE,
        name=_next_name(game),
        game=game,
        preset=preset,
        house_rules=dict(house_rules or {}),
        table_size=GAMES[game].usual_table_size if chairs is None else chairs,
        reserve_seconds=RESERVE_SECONDS,
        season_chosen=True,
        self_entry=False,
        status=Tournament.Status.RUNNING,
        round_number=1,
        starts_at=now,
        started_at=now,
    )
    _set_stake(tournament, stake)
    _end_practice(host)
    tournament.save()
    locked = LockedRound(tournament, tournament.rounds.create(number=1, started_at=now), now, whole=True)
    _seat(locked, locked.add_tables(1)[0], host, chips, by)
    return tournament


def _next_name(game: str) -> str:
    """It goes into the ledger for good, so it names nobody."""
    if game not in GAMES:
        raise BadSettings({"game": _("Choose a game from the list.")})
    with translation.override(current_club().language):
        values = {"number": open_tables().count() + 1, "game": _(GAMES[game].label)}
        return _("Open table %(number)s: %(game)s") % values


def _set_stake(tournament: Tournament, stake: int) -> None:
    """Check the settings, and freeze the rules at this stake. A rule that the host has set stays as it is."""
    most = current_limits().max_stake
    if type(stake) is not int or not 1 <= stake <= most:
        raise BadSettings(
            {"stake": _("The club allows a stake from 1 to %(most)s.") % {"most": grouped(most)}}
        )
    game, chosen = tournament.engine, tournament.house_rules
    if tournament.preset not in ("", *(preset.name for preset in game.presets)):
        raise BadSettings(settings_problems(tournament))
    tournament.house_rules = {}
    at_stake = game.rules_for_level(tournament.rules, stake)
    tournament.house_rules = at_stake | chosen | {game.stake_rule: stake}
    if problems := settings_problems(tournament):
        raise BadSettings(problems)


@transaction.atomic
def sit_down(tournament: Tournament, player: Player, chips: int, *, by: Actor) -> None:
    """Take a free chair, for the next hand. For someone who has a chair here it changes nothing."""
    player = _lock_member(player, by)
    _end_practice(player, tournament)
    locked, table = _lock(tournament)
    if _seat_of(locked, table, player.pk):
        return
    if refusal := why_not_sit(locked.tournament, table, player):
        raise refusal
    _seat(locked, table, player, chips, by)


@transaction.atomic
def buy_chips(tournament: Tournament, player: Player, chips: int, *, by: Actor) -> None:
    """Add to a stack. Chips that are bought during a hand play from the next."""
    player = _lock_member(player, by)
    locked, table = _lock(tournament)
    seat, entry = _require_seat(locked, table, player.pk)
    _require_may_stay(table, entry)
    lock_for_exchange(locked)
    _require_purchase(locked.tournament, player, seat.account.balance, chips)
    exchange(locked.tournament, entry, seat.account_id, chips, by=by)
    _deal_soon(locked, table)
    _save(locked, table)


@transaction.atomic
def stand_up(tournament: Tournament, player: Player, *, by: Actor) -> None:
    """Leave with the stack: at once, or after the hand that they are in. Asking again changes nothing."""
    require_self_or_role(by, player.pk, Role.ORGANISER, Role.REFEREE)
    tournament = lock_tournament(tournament.pk)
    entry = tournament.entries.filter(player=player, status=Entry.Status.ENTERED).first()
    if entry is None:
        return
    locked, table = _lock(tournament)
    entry.status = Entry.Status.WITHDRAWN
    entry.save(update_fields=["status"])
    if by is not None and by.player_id != player.pk:
        record(by, gettext_noop("Stood a player up"), entry)
    let_go(locked, table)
    _save(locked, table)


@transaction.atomic
def stay(tournament: Tournament, player: Player, *, by: Actor) -> None:
    """Take back standing up, while the hand is still being played."""
    player = _lock_member(player, by)
    locked, table = _lock(tournament)
    _seat_taken, entry = _require_seat(locked, table, player.pk)
    entry.status = Entry.Status.ENTERED
    _require_may_stay(table, entry)
    entry.save(update_fields=["status"])
    _save(locked, table)


@transaction.atomic
def end_table(tournament: Tournament, *, by: Actor) -> None:
    """Close it after the hand in play, and give everyone their chips back. Asking again changes nothing."""
    require_role(by, Role.ORGANISER, Role.REFEREE)
    if lock_tournament(tournament.pk).is_over:
        return
    locked, table = _lock(tournament)
    if not table.ending:
        table.ending = True
        record(by, gettext_noop("Closed an open table"), locked.tournament)
        _save(locked, table)


@transaction.atomic
def close_all_now() -> None:
    """After a restore, when nobody is signed in to finish a hand. Hands in play are dropped."""
    for tournament in tables_in_play():
        locked, table = _lock(tournament)
        close_table(locked, table)
        save_and_wake(locked.tournament, locked.now)


def _lock_member(player: Player, by: Actor) -> Player:
    """Nobody spends another's chips. The club's lock keeps a member to one table, and from being retired."""
    if by is not None and by.player_id != player.pk:
        raise Forbidden(_("Only the member themselves can bring their chips to a table."))
    lock_club()
    clear_club_cache()
    if fresh := Player.objects.filter(pk=player.pk).first():
        return fresh
    raise not_a_member(player)


def _end_practice(player: Player, also_lock: Tournament | None = None) -> None:
    """Or the site would keep leading them back to it. Tournaments are locked in order of id."""
    practices = Q(kind=Tournament.Kind.PRACTICE, status=Tournament.Status.RUNNING)
    theirs = practices & Q(pk__in=player.entries.values("tournament"))
    rows = Tournament.objects.filter(theirs | Q(pk=also_lock.pk if also_lock else 0))
    for one in rows.order_by("pk").select_for_update(no_key=True):
        if one.is_practice:
            cancel(one, by=None)


def _lock(tournament: Tournament) -> tuple[LockedRound, Table]:
    tournament = lock_tournament(tournament.pk)
    if not (tournament.is_open_table and tournament.is_running):
        raise Refused(_("This table is closed. Open another."), "over")
    locked = LockedRound(tournament, Round.objects.get(tournament=tournament), timezone.now(), whole=True)
    return locked, locked.tables[0]


def _seat_of(locked: LockedRound, table: Table, player_id: int) -> Seat | None:
    return next(
        (one for one in locked.seats[table.pk].values() if one.participant.player_id == player_id), None
    )


def _require_seat(locked: LockedRound, table: Table, player_id: int) -> tuple[Seat, Entry]:
    if seat := _seat_of(locked, table, player_id):
        return seat, locked.tournament.entries.get(player=player_id)
    raise Refused(_("You have left this table. Sit down again."), "not_seated")


def _require_may_stay(table: Table, entry: Entry) -> None:
    if refusal := why_closed(table):
        raise refusal
    if not (entry.is_active and entry.player.is_member and current_club().allows_open_tables):
        raise Refused(_("You stand up when this hand ends."), "leaving")


def _require_purchase(tournament: Tournament, player: Player, stack: int, chips: int) -> None:
    """The member's account must be locked."""
    allowance = allowance_for(current_limits(), stake_of(tournament), stack, club_balance(player.pk))
    if refusal := allowance.refusal(chips or 0):
        raise refusal
    now = timezone.now()
    bought = Payment.objects.filter(entry__player=player, reason=Reason.TO_TABLE)
    if bought.filter(posting__at__range=(now - THROTTLE_WINDOW, now)).count() >= MAX_PURCHASES:
        raise _too_often()


def _too_often() -> Refused:
    return Refused(_("That is many times in one hour. Try again later."), "too_often")


def _seat(locked: LockedRound, table: Table, player: Player, chips: int, by: Actor) -> None:
    """Whoever comes back has the same entry and stack as before, a full reserve, and any device."""
    tournament = locked.tournament
    chair = draw_chair([at for at in range(table.chairs) if at not in locked.seats[table.pk]], tournament)
    entry, _is_new = tournament.entries.get_or_create(player=player, defaults={"entered_at": locked.now})
    key = f"stack:{locked.round.pk}:{entry.pk}"
    stack = open_account(key, Account.Kind.STACK, tournament.chips, player_id=player.pk)
    lock_for_exchange(locked, stack)
    _require_purchase(tournament, player, 0, chips)
    exchange(tournament, entry, stack.pk, chips, by=by)
    fresh = Participant(pk=entry.participant_id, player=player, reserve_ms=tournament.reserve_seconds * 1000)
    fresh.save()
    entry.participant, entry.status = fresh, Entry.Status.ENTERED
    entry.save()
    round_entry, _is_new = RoundEntry.objects.get_or_create(round=locked.round, entry=entry, account=stack)
    locked.seat_again(round_entry, table, chair)
    _deal_soon(locked, table)
    _save(locked, table)


def draw_chair(free: list[int], tournament: Tournament) -> int:
    """By lot, since the chairs decide who banks first and who banks next."""
    sittings = Payment.objects.filter(entry__tournament=tournament).count()
    return Random(f"{tournament.seed}:{sittings}").choice(free)


def _deal_soon(locked: LockedRound, table: Table) -> None:
    """The buyer's page must load before the cards come."""
    if table.is_idle and locked.size(table) > 1:
        table.next_deal_at = (table.paused_at or locked.now) + timedelta(seconds=table.gap_seconds)
        table.clock_set_at, locked.tournament.break_ends_at = locked.now, None


def _save(locked: LockedRound, table: Table) -> None:
    if table.is_idle and must_close(locked, table):
        close_table(locked, table)
    locked.mark_changed(table)
    locked.save_changed_tables()
    save_and_wake(locked.tournament, locked.now)
    changed(LIST_TOPIC)
