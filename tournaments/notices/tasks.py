"""The tasks behind messages. Each service has its own, so one that hangs holds up no other."""

import time
from dataclasses import dataclass

from django.utils import timezone

from league.live.stream import clock_offset
from league.messaging.models import APPRISE, EMAIL, TELEGRAM, TELEGRAM_GROUP
from league.messaging.notices import NEWS_FOR, forget_old
from league.messaging.outbox import current_services
from league.messaging.sending import drop_late, due_messages, send_waiting
from league.online.network_tasks import network_task, run_soon
from league.players.club import current_club
from tournaments.events.models import Tournament
from tournaments.notices import bot
from tournaments.notices.watching import RECENT, queue_news
from tournaments.posts.pictures import night_picture

LOOK_BACK_EVERY_SECONDS = 300
JUMP_SECONDS = 60


@dataclass
class _LookBack:
    """Older nights are looked at after a start or a jump of the clock, and then now and again."""

    due: float = float("-inf")
    clock_offset: float = 0


@network_task(3)
def watch() -> None:
    services = current_services()
    if not services.channels:
        return
    if services.bot_name:
        run_soon(listen)
    try:
        has_jumped = abs(clock_offset() - _LookBack.clock_offset) > JUMP_SECONDS
        if time.monotonic() < _LookBack.due and not has_jumped:
            queue_news(RECENT)
        else:
            _LookBack.due, offset = time.monotonic() + LOOK_BACK_EVERY_SECONDS, clock_offset()
            forget_old()
            queue_news(NEWS_FOR)
            _LookBack.clock_offset = offset
    finally:
        drop_late()
        _start_senders()


def _start_senders() -> None:
    senders = {TELEGRAM: send_telegram, TELEGRAM_GROUP: post_in_telegram, EMAIL: send_email}
    for channel in set(due_messages().values_list("channel", flat=True)):
        run_soon(senders.get(channel, post_through_apprise))


@network_task(60)
def listen() -> None:
    while bot.listen():
        if due_messages().filter(channel=TELEGRAM).exists():
            run_soon(send_telegram)


@network_task(60)
def send_telegram() -> None:
    send_waiting(TELEGRAM, podium)


@network_task(60)
def post_in_telegram() -> None:
    send_waiting(TELEGRAM_GROUP, podium)


@network_task(60)
def send_email() -> None:
    send_waiting(EMAIL, podium)


@network_task(60)
def post_through_apprise() -> None:
    for key in current_services().apprise:
        send_waiting(APPRISE + key, podium)


def podium(tournament_id: int) -> bytes | None:
    tournament = Tournament.objects.filter(pk=tournament_id, status=Tournament.Status.FINISHED).first()
    with timezone.override(current_club().time_zone):
        return night_picture(tournament) if tournament else None
