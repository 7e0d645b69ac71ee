"""Forgetting who a member was. Their results and chips stay, under a number."""

from django.contrib.admin.models import LogEntry
from django.contrib.auth.hashers import make_password
from django.db import transaction
from django.db.models import F
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.ledger.models import Check
from league.live.changes import changed
from league.live.jobs import require_no_import
from league.players.club import current_club
from league.players.import_views import drop_uploads
from league.players.matching import CONTACTS, Identity
from league.players.members import change_player
from league.players.models import JoinRequest, Player
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from tournaments.desk.membership.handing_over import shut_link_login
from tournaments.desk.membership.retiring import lock_member, retire, why_in_play


def anonymous_name(player: Player) -> str:
    with translation.override(current_club().language):
        return _("Former member #%(number)s") % {"number": player.pk}


def why_not_anonymise(player: Player) -> str:
    if player.anonymised:
        return _("This member has already been anonymised.")
    if staff := player.logins.filter(is_staff=True, is_active=True).first():
        message = _("This member has the staff account “%(name)s”. Switch it off first.")
        return message % {"name": staff.username}
    return why_in_play(player)


@transaction.atomic
def anonymise(player: Player, *, by: Actor) -> None:
    require_role(by, Role.ORGANISER)
    player = lock_member(player)
    require_no_import()
    if reason := why_not_anonymise(player):
        raise Refused(reason, "cannot_anonymise")
    retire(player, by=by)
    name = anonymous_name(player)
    _forget_logins(player)
    _forget_copies(player, name)
    change_player(player, name=name, nickname="", email="", phone="", by=by)
    player.former_names.all().delete()
    Player.objects.filter(pk=player.pk).update(anonymised=True)
    record(by, gettext_noop("Anonymised a member"), player)
    changed(*(f"season:{pk}" for pk in player.table_lines.values_list("season_id", flat=True)))


def _forget_logins(player: Player) -> None:
    player.desk_codes.all().delete()
    shut_link_login(player)
    for staff in player.logins.all():
        staff.username, staff.password = f"former-{staff.pk}", make_password(None)
        staff.first_name = staff.last_name = staff.email = ""
        staff.save()


def _forget_copies(player: Player, name: str) -> None:
    # Django's log copies the title of whatever was edited, which may be any name that they ever had.
    LogEntry.objects.exclude(object_id=None).update(object_repr=F("object_id"))
    drop_uploads()
    known = Identity.of(player)
    theirs = [asked.pk for asked in JoinRequest.objects.all() if known.agrees(Identity.of(asked), CONTACTS)]
    JoinRequest.objects.filter(pk__in=theirs).delete()
    for check in Check.objects.filter(problem_count__gt=0):
        for spelling in filter(None, (player.full_label, player.label, player.name, player.nickname)):
            check.problems = [problem.replace(spelling, name) for problem in check.problems]
        check.save(update_fields=["problems"])
