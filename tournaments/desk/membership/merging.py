"""Two records of one person become one, with all their history and chips."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.ledger.merge import merge_balances
from league.live.jobs import require_no_import
from league.players.club import current_club
from league.players.labels import relabel
from league.players.members import DETAILS, change_player, remember_merged
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.players.sign_in import revoke_link
from league.refusals import Refused
from league.seasons.models import Night, Season
from league.seasons.ratings import lock_ratings, recompute_ratings
from league.seasons.update_table import lock_seasons
from tournaments.desk.membership.reassign import entry_pairs, is_spare, reassign
from tournaments.desk.membership.retiring import end_practice, lock_member, lock_tournaments_of, why_in_play


def why_not_merge(keep: Player, drop: Player) -> str:
    """A sentence, or "" if these could be one person."""
    if keep == drop:
        return _("Choose two different records.")
    if keep.anonymised or drop.anonymised:
        return _("An anonymised record cannot be merged, since that would give it a name again.")
    if reason := why_in_play(keep) or why_in_play(drop):
        return reason
    both_played = _("Both played in “%(name)s”, so they cannot be one person.")
    for first, second in entry_pairs(keep, drop):
        if not (is_spare(first) or is_spare(second)):
            both_entered = _("Both are entered in “%(name)s”. Withdraw one of them first.")
            return (both_played if first.tournament.is_over else both_entered) % {"name": first.tournament}
    if night := Night.objects.filter(results__player=keep).filter(results__player=drop).first():
        return both_played % {"name": night}
    closed = Season.objects.exclude(closed_at=None)
    if season := closed.filter(lines__player=keep).filter(lines__player=drop).first():
        message = _(
            "Both are in the table of “%(name)s”, which is closed. Reopen it, merge them, and close it again."
        )
        return message % {"name": season}
    return ""


def merged_details(keep: Player, drop: Player) -> dict[str, Any]:
    """The kept record's details, with its gaps filled from the other."""
    details: dict[str, Any] = {field: getattr(keep, field) or getattr(drop, field) for field in DETAILS}
    return details | {"joined": min(keep.joined, drop.joined), "retired": keep.retired and drop.retired}


@transaction.atomic
def merge(keep: Player, drop: Player, *, by: Actor) -> Player:
    require_role(by, Role.ORGANISER)
    keep, drop = lock_member(keep), lock_member(drop)
    require_no_import()
    lock_tournaments_of(keep, drop)
    if reason := why_not_merge(keep, drop):
        raise Refused(reason, "cannot_merge")
    end_practice(drop)
    lock_seasons(Season.objects.values_list("pk", flat=True))
    lock_ratings()
    chips = merge_balances(keep.pk, drop.pk, by=by)
    revoke_link(drop, by=by)
    reassign(keep, drop)
    Player.objects.filter(pk=drop.pk).delete()
    remember_merged(keep, drop)
    relabel(current_club(), [drop])
    change_player(keep, by=by, **merged_details(keep, drop))
    recompute_ratings()
    record(by, gettext_noop("Merged two records of a member"), keep, merged=drop.pk, chips=chips)
    return keep
