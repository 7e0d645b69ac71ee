from typing import Any

from django.core.management.base import CommandParser
from django.db import transaction
from django.utils.translation import gettext as _

from league.commands import TrikonCommand
from league.players.models import Player, User
from league.players.sign_in import login_for
from league.refusals import Refused
from league.spelling import fold
from tournaments.api.tokens import make_token


class Command(TrikonCommand):
    help = "Make an API token for a member of staff or a player, and print it once."
    database = "existing"

    def add_arguments(self, parser: CommandParser) -> None:
        owner = parser.add_mutually_exclusive_group(required=True)
        owner.add_argument("--staff", metavar="USERNAME", help="the staff account that it acts as")
        owner.add_argument("--player", metavar="NAME_OR_ID", help="the player that it acts as")
        parser.add_argument("--name", default="trikon token", help="what it is for")
        parser.add_argument("--read-only", action="store_true", help="let it change nothing")

    @transaction.atomic
    def handle(self, *args: Any, **options: Any) -> None:
        staff = options["staff"]
        user = login_for(find_player(options["player"])) if staff is None else find_staff(staff)
        token, secret = make_token(user, options["name"], read_only=options["read_only"], by=None)
        if self.as_json:
            self.emit({"token": secret, "name": token.name, "read_only": token.read_only})
        else:
            self.stdout.write(secret)


def find_staff(username: str) -> User:
    for user in User.objects.filter(is_staff=True):
        if fold(user.username) == fold(username):
            return user
    raise Refused(_("No staff account has that name; the admin's list of staff shows them all."))


def find_player(text: str) -> Player:
    members = Player.objects.active()
    by_id = text.isascii() and text.isdecimal() and len(text) < 19
    found = list(members.filter(pk=text) if by_id else members.filter(name_key=fold(text)))
    if not found:
        raise Refused(_("No active member has that name or id; write the name in full."))
    if len(found) > 1:
        ids = ", ".join(f"{player.pk} ({player.full_label})" for player in found)
        raise Refused(_("Several members have that name; give one of these ids: %(ids)s.") % {"ids": ids})
    return found[0]
