"""Entering a walk-in: someone who turns up at the desk and wants to play now."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from league.formatting import grouped
from league.ledger.accounts import club_balance
from league.live.clocks import outage_start
from league.membership.joining import admit_member
from league.players.club import lock_club
from league.players.matching import MAX_CANDIDATES, MemberMatcher
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from league.spelling import fold, tidy
from tournaments.events.advancing import advance
from tournaments.events.entries import check_in, enter
from tournaments.events.locking import lock_tournament
from tournaments.events.models import Entry, Tournament


def walk_in(
    tournament: Tournament,
    who: Player | str,
    *,
    by: Actor,
    is_new: bool = False,
    newest_seen: int | None = None,
) -> Entry:
    """Enter a member or a name, check them in, and seat them if the tournament has a chair for them now.

    A name that is like nobody's makes a new member, and so does any name with `is_new`.
    `newest_seen` is the id of the last member that the desk's page knew: a namesake added since is
    most likely this very person, on another device. If the entry is refused, no member is made.
    """
    require_role(by, Role.ORGANISER)
    with transaction.atomic():
        lock_club()
        tournament = lock_tournament(tournament.pk)
        if isinstance(who, str):
            if is_new and newest_seen is not None:
                _require_not_just_added(who, newest_seen)
            who = (None if is_new else _find_member(who, tournament)) or _newcomer(who, tournament, by)
        entry = check_in(enter(tournament, who, by=by, checked_in=True), by=by)
    # The clock would do this in a moment; done here, the desk can name the seat.
    if tournament.is_running and outage_start(timezone.now()) is None:
        advance(tournament.pk)
    return entry


def _require_not_just_added(name: str, newest_seen: int) -> None:
    words = sorted(fold(tidy(name)).split())
    for player in Player.objects.members().filter(pk__gt=newest_seen):
        if sorted(player.name_key.split()) == words:
            message = _(
                "%(name)s was added on another device a moment ago, so nobody was added twice. "
                "If this is another person of that name, add them again."
            )
            raise Refused(message % {"name": player.full_label}, "just_added")


def _newcomer(name: str, tournament: Tournament, by: Actor) -> Player:
    """Add a member. If the welcome chips do not cover the buy-in, refuse and name that setting."""
    player = admit_member(name, by=by)
    if (welcome := club_balance(player.pk)) < tournament.buy_in:
        message = _(
            "The buy-in is %(buy_in)s, and a newcomer gets %(welcome)s welcome chips. "
            "Raise them in the club's settings, then add the newcomer again."
        )
        values = {"buy_in": grouped(tournament.buy_in), "welcome": grouped(welcome)}
        raise Refused(message % values, "too_few_welcome_chips")
    return player


class AmbiguousName(Refused):
    """The typed name may be any of `candidates`, or someone new."""

    def __init__(self, name: str, candidates: list[Player]) -> None:
        message = _("Who is “%(name)s”? Choose the member, or add this name as a new member.")
        super().__init__(message % {"name": tidy(name)}, "which_member")
        self.candidates = candidates


def _find_member(name: str, tournament: Tournament) -> Player | None:
    if not tidy(name):
        raise Refused(_("Type a name first."), "no_name")
    match = MemberMatcher(with_guests=True).match_name(name)
    if match.known:
        player = match.known.player
        # A newcomer may well have the name of some past guest.
        if player.is_member or tournament.entries.filter(player=player).exists():
            return player
        raise AmbiguousName(name, [player])
    partly = Player.objects.people().filter(anonymised=False).search(name)[:MAX_CANDIDATES]
    if candidates := list(dict.fromkeys([*match.candidates, *partly])):
        raise AmbiguousName(name, candidates[:MAX_CANDIDATES])
    return None
