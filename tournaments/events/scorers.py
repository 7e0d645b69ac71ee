"""Who may enter the chips of any table: all staff, and the members named for the night."""

from django.contrib.auth.models import AnonymousUser
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.live.changes import changed
from league.players.models import Player, User
from league.players.roles import Actor, Role, has_role, require_role
from league.refusals import Refused
from tournaments.events.locking import lock_tournament, require_not_over
from tournaments.events.models import Tournament


def is_scorer(tournament: Tournament, user: User | AnonymousUser) -> bool:
    player_id = getattr(user, "player_id", None)
    return has_role(user, *Role) or bool(player_id and tournament.scorers.filter(player=player_id).exists())


@transaction.atomic
def name_scorer(tournament: Tournament, player: Player, *, by: Actor) -> None:
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    require_not_over(tournament)
    if not tournament.real_cards:
        raise Refused(_("Only a tournament with real cards has scorers."), "not_real_cards")
    if player.retired or player.is_guest:
        raise Refused(
            _("%(player)s is not an active member of the club.") % {"player": player}, "not_a_member"
        )
    if tournament.scorers.get_or_create(player=player)[1]:
        record(by, gettext_noop("Named a scorer"), tournament, player=player.pk)
        changed(tournament.topic)


@transaction.atomic
def drop_scorer(tournament: Tournament, player: Player, *, by: Actor) -> None:
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    if tournament.scorers.filter(player=player).delete()[0]:
        record(by, gettext_noop("Removed a scorer"), tournament, player=player.pk)
        changed(tournament.topic)
