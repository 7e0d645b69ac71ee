"""Leaving the club, and coming back. Results and chips stay."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.players.club import lock_club
from league.players.members import change_player
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.players.sign_in import revoke_link
from league.refusals import Refused
from tournaments.events.directing import cancel
from tournaments.events.entries import withdraw
from tournaments.events.models import Entry, Tournament

Status = Tournament.Status


def lock_member(player: Player) -> Player:
    """Queue behind other changes to members, and read this one afresh."""
    lock_club()
    if fresh := Player.objects.members().filter(pk=player.pk).first():
        return fresh
    raise Refused(_("That record no longer exists. Look for the member in the list of players."), "not_found")


def lock_tournaments_of(*players: Player) -> None:
    theirs = Tournament.objects.filter(pk__in=Entry.objects.filter(player__in=players).values("tournament"))
    list(theirs.order_by("pk").select_for_update(no_key=True).values_list("pk"))


def open_entries(player: Player) -> QuerySet[Entry]:
    entries = player.entries.filter(
        status__in=[Entry.Status.ENTERED, Entry.Status.WAITING],
        tournament__status__in=[Status.SCHEDULED, Status.RUNNING],
    )
    real = entries.exclude(tournament__kind=Tournament.Kind.PRACTICE)
    return real.select_related("tournament").order_by("tournament_id")


def why_in_play(player: Player) -> str:
    """A sentence, or "" if the player has sat in no tournament that is still being played."""
    sat = player.entries.filter(~Q(tournament__kind=Tournament.Kind.PRACTICE), ~Q(participant=None))
    if entry := sat.filter(tournament__status=Status.RUNNING).first():
        message = _("%(player)s is in “%(tournament)s”, which is being played. Wait until it is over.")
        return message % {"player": player.full_label, "tournament": entry.tournament}
    return ""


def end_practice(player: Player) -> None:
    running = Tournament.objects.filter(kind=Tournament.Kind.PRACTICE, status=Status.RUNNING)
    for practice in running.filter(entries__player=player):
        cancel(practice, by=None)


@transaction.atomic
def retire(player: Player, *, by: Actor) -> None:
    """Sign the member out everywhere, and withdraw and refund their entries for coming tournaments."""
    require_role(by, Role.ORGANISER)
    player = lock_member(player)
    lock_tournaments_of(player)
    if reason := why_in_play(player):
        raise Refused(reason, "in_play")
    end_practice(player)
    for entry in open_entries(player):
        withdraw(entry, by=by)
    if not player.retired:
        Player.objects.filter(pk=player.pk).update(retired=True)
        record(by, gettext_noop("Retired a member"), player)
        revoke_link(player, by=by)


@transaction.atomic
def bring_back(player: Player, *, by: Actor) -> None:
    """With a new link, since the old card may be anywhere by now."""
    require_role(by, Role.ORGANISER)
    player = lock_member(player)
    if player.retired:
        revoke_link(change_player(player, retired=False, by=by), by=by)
