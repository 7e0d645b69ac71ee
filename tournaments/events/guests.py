"""An open: its sign-up link, and entering its guests."""

from typing import NamedTuple

from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.membership.guests import add_guests
from league.membership.teams import set_teams_by_name
from league.players.club import lock_club
from league.players.members import DETAILS, clean_player
from league.players.models import Player
from league.players.roles import Actor, Role, require_role, require_self_or_role
from league.refusals import Refused
from league.sheets.reading import read_team
from league.spelling import tidy
from tournaments.events.entries import enter, why_entry_is_closed
from tournaments.events.locking import lock_tournament, require_not_over
from tournaments.events.models import Entry, SignUpLink, Tournament
from tournaments.events.models.entry import EntryQuerySet

MAX_GUESTS_BY_LINK = 500
"""With this many guests entered, waiting or withdrawn, the link takes no more."""


class GuestDetails(NamedTuple):
    name: str
    nickname: str = ""
    email: str = ""
    phone: str = ""
    club: str = ""

    def unsaved(self) -> Player:
        return clean_player(Player(**{name: getattr(self, name) for name in DETAILS}))


def guest_entries(tournament: Tournament) -> EntryQuerySet:
    return Entry.objects.filter(tournament=tournament, player__is_event_guest=True)


def link_of(tournament: Tournament) -> SignUpLink | None:
    return SignUpLink.objects.filter(tournament=tournament).first()


def is_sign_up_token(tournament: Tournament, token: str) -> bool:
    link = link_of(tournament)
    return link is not None and constant_time_compare(token, link.token)


@transaction.atomic
def open_sign_up(tournament: Tournament, *, by: Actor) -> SignUpLink:
    """Make the night's sign-up link. If it has one, that stays."""
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    require_not_over(tournament)
    link, is_new = SignUpLink.objects.get_or_create(tournament=tournament)
    if is_new:
        record(by, gettext_noop("Made a sign-up link"), tournament)
    return link


@transaction.atomic
def revoke_sign_up(tournament: Tournament, *, by: Actor) -> None:
    """Whoever has signed up stays entered. A link that is made later is another one."""
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    if SignUpLink.objects.filter(tournament=tournament).delete()[0]:
        record(by, gettext_noop("Revoked a sign-up link"), tournament)


def why_sign_up_is_closed(tournament: Tournament) -> str:
    """The link works even where members may not enter by themselves, but follows the rule for late entry."""
    if tournament.is_running and tournament.late_entry == Tournament.LateEntry.CLOSED:
        return _("Play has started. Ask the organiser about a late entry.")
    return why_entry_is_closed(tournament, at_desk=True)


@transaction.atomic
def enter_guest(tournament: Tournament, details: GuestDetails, *, by: Actor) -> Entry:
    """Add a new guest and enter them. If the entry is refused, no guest is made."""
    require_role(by, Role.ORGANISER)
    club = lock_club()
    tournament, guest = lock_tournament(tournament.pk), details.unsaved()
    same = (
        guest_entries(tournament)
        .current()
        .filter(
            player__name_key=guest.name_key,
            player__nickname_key=guest.nickname_key,
            player__email__iexact=guest.email,
            player__phone=guest.phone,
        )
    )
    # Where names are hidden, a bare name must not find out who is entered.
    if (by or guest.email or guest.phone or not club.nicknames_only) and same.exists():
        message = _(
            "A guest with these details is entered already, and the organiser has their sign-in card. "
            "For another person of that name, add a nickname."
        )
        raise Refused(message, "already_entered")
    add_guests([guest], by=by)
    set_teams_by_name({guest.pk: read_team(tidy(details.club))}, by=by)
    return enter(tournament, guest, by=by)


@transaction.atomic
def sign_up(tournament: Tournament, token: str, details: GuestDetails, *, form_key: str) -> Player:
    """Whoever has the link enters as a new guest, since typed details prove nothing about who they are.

    `form_key` is a secret of the visitor's form. The form sent twice gives the same guest.
    """
    lock_club()
    tournament = _lock_for_sign_up(tournament, token)
    sent = repr((token, form_key, details))
    link_token = salted_hmac("trikon.guest_link", sent, algorithm="sha256").hexdigest()[:32]
    if guest := Player.objects.guests().filter(link_token=link_token).first():
        return guest
    if guest_entries(tournament).count() >= MAX_GUESTS_BY_LINK:
        raise Refused(_("The link takes no more guests. Speak to the organiser."), "too_many")
    guest = enter_guest(tournament, details, by=None).player
    guest.link_token = link_token
    guest.save(update_fields=["link_token"])
    return guest


@transaction.atomic
def sign_up_again(tournament: Tournament, token: str, player: Player, *, by: Actor) -> Entry:
    """A member, or a guest of an earlier night, opens the link while signed in, and enters as themselves."""
    require_self_or_role(by, player.pk, Role.ORGANISER)
    lock_club()
    tournament = _lock_for_sign_up(tournament, token)
    # Whoever has been entered before comes back by the rules for any player's own entry.
    return enter(tournament, player, by=by if tournament.entries.filter(player=player).exists() else None)


def _lock_for_sign_up(tournament: Tournament, token: str) -> Tournament:
    tournament = lock_tournament(tournament.pk)
    if not is_sign_up_token(tournament, token):
        raise Refused(_("This sign-up link no longer works. Ask the organiser for a new one."), "dead_link")
    if reason := why_sign_up_is_closed(tournament):
        raise Refused(reason, "entry_closed")
    return tournament
