"""Two records of one person become one, with all their history and chips."""

from collections.abc import Iterator
from typing import Any

from django.db import models, transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league import hooks
from league.audit.trail import record
from league.ledger.accounts import member_accounts, member_key
from league.ledger.models import Account, Reason
from league.ledger.posting import lock_accounts, post, signed_leg
from league.live.jobs import require_no_import
from league.membership.retiring import lock_member, remove_link_login
from league.messaging.contacts import merge_contacts
from league.players.club import current_club, in_club_language
from league.players.labels import relabel
from league.players.members import DETAILS, change_player, remember_merged
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.players.sign_in import revoke_link
from league.refusals import Refused
from league.seasons.divisions.merging import merge_placements
from league.seasons.models import Night, Season
from league.seasons.ratings import lock_ratings, recompute_ratings
from league.seasons.update_table import lock_seasons


@transaction.atomic
def merge_balances(keep_id: int, drop_id: int, *, by: Actor) -> int:
    """Move one player's chips or debt to the other, close the emptied account, and say how much moved."""
    accounts = member_accounts([keep_id, drop_id])
    kept, dropped = accounts[keep_id], accounts[drop_id]
    balance = lock_accounts([kept, dropped])[dropped].balance
    if balance:
        label = in_club_language(gettext_noop("Two records merged"))
        post(
            f"merge:{drop_id}", label, [signed_leg(dropped, kept, balance, Reason.MOVE)], by=by, may_owe=True
        )
    Account.objects.filter(pk=dropped).update(kind=Account.Kind.MERGED, player=keep_id)
    return balance


def merged_into(player_id: int) -> int | None:
    """The id of the member into whom a record was merged, which its closed account keeps."""
    closed = Account.objects.filter(key=member_key(player_id), kind=Account.Kind.MERGED)
    return closed.values_list("player_id", flat=True).first()


def why_not_merge(keep: Player, drop: Player) -> str:
    """A sentence, or "" if these could be one person."""
    if keep == drop:
        return _("Choose two different records.")
    if keep.is_event_guest and drop.is_member:
        return _("Keep the member's record, and merge the guest's into it.")
    if keep.anonymised or drop.anonymised:
        return _("A member whose personal details were erased cannot be merged: that would name them again.")
    if reason := hooks.why_in_play(keep) or hooks.why_in_play(drop) or hooks.why_entries_clash(keep, drop):
        return reason
    if night := Night.objects.filter(results__player=keep).filter(results__player=drop).first():
        return _("Both played in “%(name)s”, so they cannot be one person.") % {"name": night}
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
    if keep.is_member and drop.is_event_guest:
        return details
    return details | {"joined": min(keep.joined, drop.joined), "retired": keep.retired and drop.retired}


@transaction.atomic
def merge(keep: Player, drop: Player, *, by: Actor) -> Player:
    require_role(by, Role.ORGANISER)
    keep, drop = lock_member(keep), lock_member(drop)
    require_no_import()
    hooks.lock_tournaments_of([keep, drop])
    if reason := why_not_merge(keep, drop):
        raise Refused(reason, "cannot_merge")
    hooks.prepare_merge(keep, drop)
    lock_seasons(Season.objects.values_list("pk", flat=True))
    lock_ratings()
    chips = merge_balances(keep.pk, drop.pk, by=by)
    merge_contacts(keep, drop)
    merge_placements(keep, drop)
    revoke_link(drop, by=by)
    remove_link_login(drop)
    for field in player_foreign_keys():
        field.model._base_manager.filter(**{field.name: drop}).update(**{field.name: keep})
    Player.objects.filter(pk=drop.pk).delete()
    Player.objects.filter(pk=keep.pk, face="").update(face=drop.face)
    Player.objects.filter(pk=keep.pk, team=None).update(team=drop.team_id)
    _keep_results_as_a_member(keep, drop)
    hooks.follow_teams([keep.pk])
    remember_merged(keep, drop)
    relabel(current_club(), [drop])
    change_player(keep, by=by, **merged_details(keep, drop))
    recompute_ratings()
    record(by, gettext_noop("Merged two records of a member"), keep, merged=drop.pk, chips=chips)
    return keep


def _keep_results_as_a_member(keep: Player, drop: Player) -> None:
    """The kept record may have been a guest's at a time when the other was already a member's."""
    if keep.guest_until and drop.is_member:
        until = drop.guest_until and min(keep.guest_until, drop.guest_until)
        Player.objects.filter(pk=keep.pk).update(guest_until=until)


def player_foreign_keys() -> Iterator[Any]:
    """Every foreign key to a player. `related_objects` would miss those with no reverse name."""
    for relation in Player._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ManyToOneRel):
            yield relation.field
