"""Who may rule, and naming a member to rule on one case."""

from collections import defaultdict
from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.live.changes import changed
from league.players.club import current_club
from league.players.models import Player
from league.players.roles import Actor, Role, has_role, require_role
from league.refusals import Forbidden, Refused
from tournaments.disputes.models import Dispute
from tournaments.events.locking import lock_tournament
from tournaments.events.models import Entry, Tournament


def is_arbiter(by: Actor, dispute: Dispute | None) -> bool:
    return bool(by and by.is_active and dispute and dispute.arbiter_id and dispute.arbiter_id == by.player_id)


def why_not_rule(
    by: Actor, tournament: Tournament, dispute: Dispute | None = None, at_the_table: Collection[int] = ()
) -> Forbidden | None:
    """`at_the_table` is the entries, by id, at the tables that a ruling concerns."""
    if by is None:
        return None
    if not has_role(by, Role.REFEREE) and not is_arbiter(by, dispute):
        return Forbidden(_("Only a referee, or the member named for this case, can rule on it."))
    field = tournament.entries.filter(status__in=Entry.IN_THE_FIELD)
    own = field.filter(player=by.player_id).first() if by.player_id else None
    if own is None:
        return None
    if own.pk in at_the_table or (dispute and dispute.involved.filter(pk=own.pk).exists()):
        message = _(
            "Nobody rules on their own table. Ask another referee, or have the organiser name a member."
        )
        return Forbidden(message, "own_table")
    if not current_club().referees_may_play:
        message = _("You play in this tournament. Ask another referee, or have the organiser name a member.")
        return Forbidden(message, "own_tournament")
    return None


def require_may_rule(
    by: Actor, tournament: Tournament, dispute: Dispute | None = None, at_the_table: Collection[int] = ()
) -> None:
    if refusal := why_not_rule(by, tournament, dispute, at_the_table):
        raise refusal


def barred_players(disputes: Collection[Dispute]) -> defaultdict[int, set[int]]:
    """For each dispute, by id, the players who would have a conflict of interest in it."""
    in_field = Entry.objects.filter(status__in=Entry.IN_THE_FIELD)
    link = "involved_in" if current_club().referees_may_play else "tournament__disputes"
    barred = defaultdict(set)
    for dispute_id, player_id in in_field.filter(**{f"{link}__in": disputes}).values_list(link, "player_id"):
        barred[dispute_id].add(player_id)
    return barred


def uninvolved_members(dispute: Dispute) -> QuerySet[Player]:
    return Player.objects.active().filter(is_bot=False).exclude(pk__in=barred_players([dispute])[dispute.pk])


@transaction.atomic
def name_arbiter(dispute: Dispute, member: Player | None, *, by: Actor) -> None:
    """Let a member rule on this one case, beside the referees. None takes that back."""
    require_role(by, Role.ORGANISER)
    lock_tournament(dispute.tournament_id)
    dispute.refresh_from_db()
    if member is not None and not uninvolved_members(dispute).filter(pk=member.pk).exists():
        raise Refused(_("Choose a member who has no part in this case."), "involved")
    if dispute.arbiter != member:
        dispute.arbiter = member
        dispute.save(update_fields=["arbiter"])
        record(
            by, gettext_noop("Chose who rules on a dispute"), dispute, player=member.pk if member else None
        )
        if member is not None:
            changed(f"player:{member.pk}")
