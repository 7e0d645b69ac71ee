"""Sending members their sign-in links, all in one step."""

from enum import Enum, auto
from typing import NamedTuple

from django.db import transaction
from django.utils import translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.live.site_url import link_reach
from league.messaging.outbox import channel_for, contact_of, current_services, language_of, queue_private
from league.players.club import lock_club
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused

TOPIC = "sign-in link"


class Why(Enum):
    SHARED_ADDRESS = auto()
    STOPPED = auto()
    NO_ADDRESS = auto()


class LinkMailing(NamedTuple):
    recipients: list[tuple[Player, str]]
    """Each with the outbox's channel."""
    left_out: dict[Why, list[Player]]


def plan_mailing(*, only_new: bool = False) -> LinkMailing:
    """With `only_new`, it is for those who have never signed in."""
    members = Player.objects.active().filter(is_bot=False).select_related("contact")
    if only_new:
        members = members.exclude(logins__last_login__isnull=False)
    mailing, services = LinkMailing([], {}), current_services()
    for player in members.order_by("name_key", "pk"):
        if channel := channel_for(player, services, secret=True):
            mailing.recipients.append((player, channel))
        elif channel_for(player, services):
            mailing.left_out.setdefault(Why.SHARED_ADDRESS, []).append(player)
        else:
            why = Why.STOPPED if contact_of(player).stopped else Why.NO_ADDRESS
            mailing.left_out.setdefault(why, []).append(player)
    return mailing


def letter(club_name: str, site: str) -> tuple[str, str]:
    """Its subject and its text, in the active language. The outbox adds the link as it sends."""
    text = _(
        "This is your personal link to the site of %(club)s. Open it on your phone and press the button."
    )
    text += " " + _("Whoever has the link can sign in as you, so do not pass it on.")
    if link_reach(site) == "network":
        text += " " + _("It works when your phone is on the club's Wi-Fi.")
    return _("Your sign-in link: %(club)s") % {"club": club_name}, text % {"club": club_name}


def why_no_mailing(site: str) -> str:
    if not current_services().bot_name and not current_services().mail_host:
        return _("Trikon cannot send anything yet. Set up e-mail or Telegram first.")
    if link_reach(site) == "computer":
        return _(
            "Phones cannot open these links yet: the site answers on this computer only. "
            "Let phones in under The club → This computer, then open this page again."
        )
    return ""


@transaction.atomic
def send_links(site: str, *, only_new: bool = False, by: Actor) -> int:
    """Put the links to `site` into the outbox, and return how many. One that still waits is replaced."""
    require_role(by, Role.ORGANISER)
    club = lock_club()
    if why := why_no_mailing(site):
        raise Refused(why, "cannot_send")
    players = [player for player, _channel in plan_mailing(only_new=only_new).recipients]
    if not players:
        raise Refused(_("There is nobody to send a link to."), "nobody")
    for player in players:
        with translation.override(language_of(player)):
            queue_private(player, TOPIC, *letter(club.name, site), sign_in_at=site)
    record(by, gettext_noop("Sent sign-in links"), players=[player.pk for player in players])
    return len(players)
