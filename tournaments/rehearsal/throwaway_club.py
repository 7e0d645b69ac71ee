"""Inside the desk's rehearsal: its club of bots, and ending with the Trikon that started it."""

import atexit
import json
import logging
import secrets
import shutil
import signal
import threading
import time
from contextlib import suppress
from datetime import timedelta
from typing import NamedTuple

import psutil
from django.conf import settings
from django.db import connections, transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from games.catalogue import GAMES
from league.laptop.serve_process import is_alive
from league.ledger.opening_balances import give_opening_chips
from league.players.club import change_club
from league.players.members import add_players
from league.players.models import Player
from league.players.roles import Role
from league.players.setup import set_up_club
from league.players.staff import change_staff
from tournaments.events.entries import enter_all
from tournaments.events.scheduling import schedule

BOTS = 7
CHIPS = 1000
COLOUR = "#6b3f8f"
"""Unlike the club's own, so that nobody takes one window for the other."""
MAX_SECONDS = 3 * 60 * 60
LOOK_SECONDS = 0.5


class RehearsalSetup(NamedTuple):
    """What the desk asked for, which comes in `TRIKON_REHEARSAL`."""

    game: str
    language: str
    time_zone: str
    secret: str
    desk_url: str
    desk_pid: int


def own_setup() -> RehearsalSetup | None:
    """None in any other process than a rehearsal's."""
    return RehearsalSetup(*json.loads(settings.TRIKON_REHEARSAL)) if settings.TRIKON_REHEARSAL else None


def is_plain_demo() -> bool:
    """A rehearsal runs as a demo too, but has another club, and no open doors."""
    return bool(settings.TRIKON_DEMO and not settings.TRIKON_REHEARSAL)


def prepare(setup: RehearsalSetup) -> None:
    atexit.register(_delete_folder)
    threading.Thread(target=_end_with_the_desk, args=[setup.desk_pid], name="rehearsal", daemon=True).start()
    with translation.override(setup.language):
        _create_club(setup)


@transaction.atomic
def _create_club(setup: RehearsalSetup) -> None:
    # Nobody needs this password: the setup's secret signs the organiser in.
    organiser = set_up_club(
        _("Rehearsal"),
        language=setup.language,
        time_zone=setup.time_zone,
        username=pgettext("a user name", "organiser"),
        password=secrets.token_urlsafe(),
    )
    change_club(by=None, colour=COLOUR, welcome_chips=CHIPS, referees_may_play=True)
    bots = [Player(name=_("Bot %(number)s") % {"number": n}, is_bot=True) for n in range(1, BOTS + 1)]
    players = add_players([Player(name=_("Organiser")), *bots], by=None)
    give_opening_chips({player.pk: CHIPS for player in players}, by=None)
    change_staff(
        organiser, username=organiser.username, roles=Role.values, player=players[0], is_active=True, by=None
    )
    tournament = schedule(
        by=None,
        name=_("Rehearsal: %(game)s") % {"game": _(GAMES[setup.game].label)},
        game=setup.game,
        starts_at=timezone.now() + timedelta(minutes=30),
        table_size=4,
        round_count=2,
        hands_per_round=3,
        break_seconds=20,
        turn_seconds=45,
        buy_in=100,
    )
    enter_all(tournament, players, by=None)


def _end_with_the_desk(desk_pid: int) -> None:
    """Also after some hours, so that a forgotten rehearsal does not slow a real night."""
    deadline = time.monotonic() + MAX_SECONDS
    with suppress(psutil.Error):
        desk = psutil.Process(desk_pid)
        while is_alive(desk) and time.monotonic() < deadline:
            time.sleep(LOOK_SECONDS)
    signal.raise_signal(signal.SIGTERM)


def _delete_folder() -> None:
    connections.close_all()
    logging.shutdown()
    shutil.rmtree(settings.TRIKON_HOME, ignore_errors=True)
