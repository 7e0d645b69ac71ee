"""Stopping the site from the desk."""

from django.db import transaction
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.laptop.phones import why_not_a_laptop
from league.laptop.running import ask_to_stop
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused


@transaction.atomic
def stop_site(*, by: Actor) -> None:
    """It ends a moment later, as it does for Ctrl-C."""
    require_role(by, Role.ORGANISER)
    if sentence := why_not_a_laptop():
        raise Refused(sentence, "server")
    record(by, gettext_noop("Stopped Trikon"))
    transaction.on_commit(ask_to_stop)
