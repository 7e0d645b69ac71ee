"""The guests of events: adding them, making one a member, and taking that back."""

from collections.abc import Collection, Sequence
from datetime import timedelta

from django.db import transaction
from django.db.models import Max, Q, Sum
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.models import AuditEntry
from league.audit.trail import record
from league.ledger.accounts import club_balance, issuer, member_account, member_key
from league.ledger.models import Reason, Transfer
from league.ledger.posting import post, signed_leg
from league.live.changes import changed
from league.membership.retiring import lock_member
from league.players.club import current_club, in_club_language, lock_club
from league.players.labels import relabel
from league.players.members import clean_player
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from league.seasons.models import Placement, Season
from league.seasons.update_table import lock_seasons, update_season_table

MADE_A_MEMBER = gettext_noop("Made a guest a member")
UNDO_WITHIN = timedelta(days=1)


@transaction.atomic
def add_guests(players: Sequence[Player], *, by: Actor) -> list[Player]:
    """Save new guests. They get no welcome chips."""
    require_role(by, Role.ORGANISER)
    club = lock_club()
    for player in players:
        clean_player(player).is_event_guest = True
    added = Player.objects.bulk_create(players, batch_size=1000)
    relabel(club, added)
    if added:
        record(by, gettext_noop("Added guests"), players=[player.pk for player in added])
    return added


@transaction.atomic
def make_member(guest: Player, *, by: Actor) -> Player:
    """They keep their card, chips, results and rating, and get the welcome chips."""
    require_role(by, Role.ORGANISER)
    guest = lock_member(guest)
    if guest.is_event_guest and guest.retired:
        raise Refused(
            _("%(player)s has retired. Bring them back first.") % {"player": guest.full_label}, "retired"
        )
    make_members([guest.pk], by=by)
    guest.refresh_from_db()
    return guest


@transaction.atomic
def make_members(player_ids: Collection[int], *, by: Actor, welcome: bool = True) -> None:
    """Their results start to count in the seasons that are open. A closed season's table never gains them."""
    require_role(by, Role.ORGANISER)
    club = lock_club()
    if not (guests := list(Player.objects.guests().filter(pk__in=player_ids))):
        return
    seasons = _lock_seasons_of(guests)
    for guest in guests:
        closed = guest.results.filter(night__season__closed_at__isnull=False)
        guest.guest_until = closed.aggregate(last=Max("night__held_at"))["last"]
        guest.is_event_guest, guest.joined = False, timezone.localdate()
        guest.save(update_fields=["is_event_guest", "guest_until", "joined"])
        record(by, MADE_A_MEMBER, guest)
    relabel(club, guests)
    for season in seasons:
        update_season_table(season)
    for guest in guests:
        if welcome and not _welcome_chips_of(guest):
            _move_welcome_chips(guest, club.welcome_chips, by)
        changed(f"player:{guest.pk}")


def was_just_made_a_member(player: Player) -> bool:
    acts = AuditEntry.objects.filter(subject_type=Player._meta.label_lower, subject_id=player.pk)
    return player.is_member and acts.filter(act=MADE_A_MEMBER, at__gt=timezone.now() - UNDO_WITHIN).exists()


def why_not_guest_again(player: Player) -> str:
    """A sentence, or "" if making them a member can still be taken back."""
    name = {"player": player.full_label}
    if not was_just_made_a_member(player):
        return _("%(player)s was not made a member in the last day, so there is nothing to undo.") % name
    if player.logins.filter(is_staff=True).exists():
        return _("%(player)s has a staff account, so they stay a member.") % name
    if player.table_lines.exclude(season__closed_at=None).exists():
        return _("%(player)s is in the table of a season that has closed since.") % name
    if (welcome := _welcome_chips_of(player)) and club_balance(player.pk) < welcome:
        return _("%(player)s has spent some of the welcome chips. Withdraw their entries first.") % name
    return ""


@transaction.atomic
def make_guest_again(player: Player, *, by: Actor) -> None:
    """Take back `make_member`, with its welcome chips."""
    require_role(by, Role.ORGANISER)
    player = lock_member(player)
    seasons = _lock_seasons_of([player])
    if reason := why_not_guest_again(player):
        raise Refused(reason, "cannot_undo")
    Player.objects.filter(pk=player.pk).update(is_event_guest=True, guest_until=None)
    Placement.objects.filter(player=player, season__closed_at=None).delete()
    relabel(current_club(), [player])
    for season in seasons:
        update_season_table(season)
    _move_welcome_chips(player, -_welcome_chips_of(player), by)
    record(by, gettext_noop("Made a member a guest again"), player)
    changed(f"player:{player.pk}")


def _lock_seasons_of(players: Collection[Player]) -> list[Season]:
    played = Q(nights__results__player__in=players) | Q(nights__forfeits__player__in=players)
    placed = Placement.objects.filter(player__in=players).values_list("season", flat=True)
    return lock_seasons([*Season.objects.filter(played).values_list("pk", flat=True), *placed])


def _welcome_chips_of(player: Player) -> int:
    """Those that they were given, less any that were taken back."""
    welcomes, key = Transfer.objects.filter(reason=Reason.WELCOME), member_key(player.pk)
    given, taken = (
        welcomes.filter(side).aggregate(chips=Sum("amount", default=0))["chips"]
        for side in (Q(target__key=key), Q(source__key=key))
    )
    return int(given - taken)


def _move_welcome_chips(player: Player, chips: int, by: Actor) -> None:
    if not chips:
        return
    account = member_account(player.pk)
    key = f"welcome:{account.pk}:{account.credits.count() + account.debits.count()}"
    leg = signed_leg(issuer().pk, account.pk, chips, Reason.WELCOME)
    post(key, in_club_language(gettext_noop("Welcome chips")), [leg], by=by)
