"""The organiser's use cases. Each only notes what is wanted; `sending` does it within seconds."""

from django.conf import settings
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.online import ssh_keys
from league.online.secrets import delete_secret, get_secret, set_secret
from league.players.club import lock_club
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from tournaments.publishing.models import ASKED_TO_PUBLISH, Destination
from tournaments.publishing.static_copy import forget_copy

PASSWORD = "publishing.password"
OWN_KEY = "publishing.key"
"""The secret that holds Trikon's private key, for SFTP hosts that take no password."""


@transaction.atomic
def save_destination(
    *, kind: str, server: str, folder: str, user: str, address: str, password: str, by: Actor
) -> Destination:
    """An empty password keeps the saved one, if the server is the same."""
    require_role(by, Role.ORGANISER)
    if settings.TRIKON_DEMO:
        raise Refused(_("The sample club cannot be published. Set up a club of your own first."), "demo")
    lock_club()
    destination = Destination.objects.select_for_update(no_key=True).first() or Destination()
    is_same_server = (destination.kind, destination.server) == (kind, server)
    if destination.published_at and not (is_same_server and destination.folder == folder):
        message = _("Stop publishing to the old place first, so that no copy is forgotten there.")
        raise Refused(message, "already_published")
    if password or not is_same_server or get_secret(PASSWORD) is None:
        if not password and kind != Destination.Kind.SFTP:
            raise Refused(_("Type the token or the secret key too."), "no_password")
        set_secret(PASSWORD, password)
    if kind == Destination.Kind.SFTP:
        ssh_keys.ensure_private_key(OWN_KEY)
    if not is_same_server:
        destination.host_key = destination.offered_key = ""
    destination.kind, destination.server, destination.folder = kind, server, folder
    destination.user, destination.address = user, address
    _try_now(destination)
    record(by, gettext_noop("Set where the standings are published"), address=address)
    return destination


@transaction.atomic
def publish_now(*, by: Actor) -> None:
    destination = _lock(by)
    destination.is_removing = False
    _try_now(destination)
    record(by, ASKED_TO_PUBLISH)


@transaction.atomic
def trust_host_key(fingerprint: str, *, by: Actor) -> None:
    """`fingerprint` is the one that the organiser was shown."""
    destination = _lock(by)
    if not destination.offered_key or ssh_keys.fingerprint(destination.offered_key) != fingerprint:
        raise Refused(_("This key is no longer waiting for an answer. Look at the page again."), "other_key")
    destination.host_key, destination.offered_key = destination.offered_key, ""
    _try_now(destination)
    record(by, gettext_noop("Confirmed the key of the publishing server"), key=fingerprint)


@transaction.atomic
def stop_publishing(*, take_down: bool, by: Actor) -> None:
    destination = _lock(by)
    if not take_down:
        forget_destination(destination)
        record(by, gettext_noop("Stopped publishing, and left the copy"))
        return
    if get_secret(PASSWORD) is None:
        raise Refused(_("To take the copy down, first type the password again."), "no_password")
    destination.is_removing = True
    _try_now(destination)
    record(by, gettext_noop("Stopped publishing, and took the copy down"))


@transaction.atomic
def forget_destination(destination: Destination) -> None:
    Destination.objects.filter(pk=destination.pk).delete()
    delete_secret(PASSWORD)
    delete_secret(OWN_KEY)
    transaction.on_commit(lambda: forget_copy("host"))


def _lock(by: Actor) -> Destination:
    require_role(by, Role.ORGANISER)
    lock_club()
    if destination := Destination.objects.select_for_update(no_key=True).first():
        return destination
    raise Refused(_("Publishing is not set up. Choose where to publish first."), "not_publishing")


def _try_now(destination: Destination) -> None:
    destination.revision += 1
    destination.failures, destination.problem, destination.detail = 0, "", ""
    destination.save()
