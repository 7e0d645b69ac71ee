"""The steps from an empty club to its first night, which the desk shows until a tournament has started."""

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _

from league.hooks import ChecklistItem, Link
from league.laptop.phones import can_let_in
from league.live.room import room
from league.players.models import Player, User
from league.players.roles import Role, has_role
from tournaments.events.models import Tournament
from tournaments.rehearsal import process


def first_night_checklist(user: User) -> list[ChecklistItem]:
    tournaments = Tournament.objects.listed()
    if settings.TRIKON_REHEARSAL or not has_role(user, Role.ORGANISER):
        return []
    if tournaments.exclude(started_at=None).exists():
        return []
    rehearse = ChecklistItem(
        _("Try a night with bots"),
        _("Run it, watch the projector and play a hand. It takes five minutes, and nothing is kept."),
        Link(_("Rehearse"), reverse("rehearsal:desk")),
        process.has_rehearsed(),
        may_skip=True,
    )
    players = ChecklistItem(
        _("Add your players"),
        _("Load the club's member list from a file, or type the names in."),
        Link(_("Add players"), reverse("admin:players_player_changelist")),
        Player.objects.active().count() >= 2,
    )
    night = ChecklistItem(
        _("Schedule your first tournament"),
        _("Choose the game and the time, and tick who plays. It starts by itself."),
        Link(_("Schedule it"), reverse("admin:events_tournament_add")),
        tournaments.filter(finished_at=None).exists(),
    )
    phones = ChecklistItem(
        _("Let the players' phones in"),
        _("Do it on the club's Wi-Fi, before you print the cards: they hold this computer's address."),
        Link(_("Let phones in"), reverse("laptop:page")),
        room.is_open or room.choice is not None,
    )
    cards = ChecklistItem(
        _("Print the sign-in cards"),
        _("Each player scans their card with a phone, and is signed in."),
        Link(_("Print cards"), reverse("admin:players_player_cards")),
        User.objects.filter(
            is_staff=False, player__in=Player.objects.members(), last_login__isnull=False
        ).exists(),
    )
    return [
        *([rehearse] if process.is_possible() else []),
        players,
        night,
        *([phones] if can_let_in() else []),
        cards,
    ]
