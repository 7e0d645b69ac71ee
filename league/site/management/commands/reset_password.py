import secrets
from argparse import ArgumentParser
from typing import Any

from django.utils.translation import gettext as _

from league.commands import TrikonCommand
from league.players.models import User
from league.players.roles import Role
from league.players.staff import set_staff_password
from league.refusals import Refused
from league.site.login_throttle import forget_attempts
from league.spelling import fold

PASSWORD_ALPHABET = "abcdefghjkmnpqrstuvwxyz23456789"


class Command(TrikonCommand):
    help = "Give an organiser who lost the password a new one."
    database = "existing"

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", nargs="?", metavar="NAME", help="needed if there are several organisers")

    def handle(self, *args: Any, name: str | None, **options: Any) -> None:
        password = "-".join(
            "".join(secrets.choice(PASSWORD_ALPHABET) for _n in range(4)) for _group in range(4)
        )
        user = set_staff_password(find_account(name), password, by=None)
        forget_attempts(user.username)
        answer = {"username": user.username, "password": password}
        if self.as_json:
            self.emit(answer)
        else:
            message = _("Sign in as %(username)s with the password %(password)s and then choose your own.")
            self.stdout.write(message % answer)


def find_account(name: str | None) -> User:
    staff = User.objects.filter(is_staff=True, is_active=True).order_by("username")
    if not staff:
        raise Refused(_("The club is not set up yet; run “trikon serve” and open the link that it prints."))
    if name is None:
        found = list(staff.filter(groups__name=Role.ORGANISER))
    else:
        found = [user for user in staff if fold(user.username) == fold(name)]
    if len(found) != 1:
        message = _("Add one of these names to the command: %(names)s.")
        raise Refused(message % {"names": ", ".join(user.username for user in staff)})
    return found[0]
