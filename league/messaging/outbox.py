"""Putting messages into the outbox. Nothing here touches the network, so it is safe inside a transaction."""

from collections.abc import Collection
from datetime import datetime, timedelta

from django.conf import settings
from django.db.models import F

from league.messaging.models import EMAIL, TELEGRAM, ChannelState, Contact, Message, Services
from league.players.club import current_club
from league.players.models import Player


def current_services() -> Services:
    """The demo sends nothing, whatever is stored."""
    return (None if settings.TRIKON_DEMO else Services.objects.first()) or Services(pk=1)


def contact_of(player: Player) -> Contact:
    return getattr(player, "contact", None) or Contact(player_id=player.pk)


def language_of(player: Player) -> str:
    return contact_of(player).language or current_club().language


def shares_email(player: Player) -> bool:
    return Player.objects.members().filter(email__iexact=player.email).exclude(pk=player.pk).exists()


def channel_for(player: Player, services: Services, *, secret: bool = False) -> str:
    """Telegram if the member has linked it, or else e-mail, or "" if they cannot or may not be written to.

    What is `secret` never goes to an address that another member has too.
    """
    contact = contact_of(player)
    if contact.stopped or player.retired or player.is_practice_only or player.is_bot:
        return ""
    if services.bot_name and contact.telegram_id:
        return TELEGRAM
    if services.mail_host and player.email and not (secret and shares_email(player)):
        return EMAIL
    return ""


def queue_private(
    player: Player, topic: str, subject: str, text: str, *, sign_in_at: str = ""
) -> Message | None:
    """Queue a message for a member, in `language_of(player)`. None if there is no way to reach them.

    With `sign_in_at`, the site's address, their sign-in link is added as the message leaves.
    A message of the same topic that is still waiting is replaced.
    """
    channel = channel_for(player, current_services(), secret=bool(sign_in_at))
    if not channel:
        return None
    player.outbox_messages.filter(scope="", topic=topic, status=Message.Status.WAITING).delete()
    return player.outbox_messages.create(
        channel=channel, topic=topic, subject=subject, text=text, sign_in_at=sign_in_at
    )


def drop_waiting(channels: Collection[str]) -> None:
    waiting = Message.objects.filter(channel__in=channels, status__in=Message.UNSENT)
    waiting.update(status=Message.Status.DROPPED, text="")


def state_of(channel: str) -> ChannelState:
    """A channel that is on has none only after a restore. What waited then may have been sent since."""
    state, is_new = ChannelState.objects.get_or_create(name=channel)
    if is_new:
        drop_waiting([channel])
    return state


def follow_clock_back(step: timedelta, now: datetime) -> None:
    """After the computer's clock is set back, nothing must wait for its time again, or pass for old news."""
    Message.objects.filter(status__in=Message.UNSENT, due_at__gt=now).update(due_at=F("due_at") - step)
    ChannelState.objects.filter(retry_at__gt=now).update(retry_at=F("retry_at") - step)
    ChannelState.objects.filter(since__gt=now).update(since=F("since") - step)
