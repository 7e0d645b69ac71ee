"""The steps from an empty club to its first night, shown until a tournament has started."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _

from league.players.models import Player, User
from league.players.roles import Role, has_role
from tournaments.desk.topic import Link
from tournaments.desk.views.control_room import managed


class ChecklistItem(NamedTuple):
    title: str
    help: str
    link: Link
    done: bool


def checklist(user: User) -> list[ChecklistItem]:
    if not has_role(user, Role.ORGANISER) or managed().exclude(started_at=None).exists():
        return []
    return [
        ChecklistItem(
            _("Add your players"),
            _("Load the club's member list from a file, or type the names in."),
            Link(_("Add players"), reverse("admin:players_player_changelist")),
            Player.objects.active().count() >= 2,
        ),
        ChecklistItem(
            _("Schedule your first tournament"),
            _("Choose the game and the time, and tick who plays. It starts by itself."),
            Link(_("Schedule it"), reverse("admin:events_tournament_add")),
            managed().filter(finished_at=None).exists(),
        ),
        ChecklistItem(
            _("Print the sign-in cards"),
            _("Each player scans their card with a phone, and is signed in."),
            Link(_("Print cards"), reverse("admin:players_player_cards")),
            User.objects.filter(is_staff=False, player__is_guest=False, last_login__isnull=False).exists(),
        ),
    ]
