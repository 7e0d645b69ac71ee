"""Starting and ending the desk's rehearsal: a second Trikon, with a data folder that is thrown away.

It never opens the club's database, so there is nothing to clear out of it, however either process ends.
`throwaway_club.py` is the other side.
"""

import atexit
import json
import logging
import os
import secrets
import shutil
import subprocess
import tempfile
import threading
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil
from django.conf import settings
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from league import hooks
from league.disk import MIN_FREE_BYTES, file_refusal, free_bytes, full_disk_message
from league.laptop.running import announced_site
from league.laptop.serve_process import start_serve
from league.live.room import room
from league.players.club import current_club
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from tournaments.rehearsal.throwaway_club import RehearsalSetup

logger = logging.getLogger(__name__)
ERRORS = "errors.log"
END_SECONDS = 5


@dataclass
class Rehearsal:
    process: "subprocess.Popen[bytes]"
    folder: Path
    secret: str
    url: str = ""
    """Empty while it is starting."""

    @property
    def sign_in_url(self) -> str:
        """The address that signs the organiser in."""
        return self.url and self.url + reverse("rehearsal:enter", args=[self.secret])


@dataclass
class _State:
    rehearsal: Rehearsal | None = None


_state, _lock = _State(), threading.RLock()


def _folders() -> Path:
    return Path(settings.TRIKON_HOME, "rehearsals")


def has_rehearsed() -> bool:
    """That folder, empty, is all that a rehearsal leaves."""
    return _folders().is_dir()


def is_possible() -> bool:
    """Only a laptop's browser can reach a second port."""
    return bool(room.port) and not settings.TRIKON_REHEARSAL


def why_no_rehearsal() -> str:
    if settings.TRIKON_REHEARSAL:
        return _("You are in a rehearsal already.")
    if not is_possible():
        return _("This site runs on a server. To rehearse, install Trikon on your own computer.")
    if hooks.is_tournament_running() and not settings.TRIKON_DEMO:
        return _("A tournament is being played. Rehearse when it is over.")
    return full_disk_message(settings.TRIKON_HOME) if free_bytes() < MIN_FREE_BYTES else ""


def start_rehearsal(game: str, *, desk_url: str, by: Actor) -> None:
    """It returns at once, and does nothing if one is open. `desk_url` is where its end leads back to."""
    require_role(by, Role.ORGANISER)
    if reason := why_no_rehearsal():
        raise Refused(reason, "no_rehearsal")
    if game not in GAMES:
        raise Refused(_("Choose a game."), "bad_game")
    with _lock:
        if current_rehearsal():
            return
        secret = secrets.token_urlsafe()
        club = current_club()
        setup = RehearsalSetup(
            game, get_language() or club.language, club.time_zone, secret, desk_url, os.getpid()
        )
        try:
            _folders().mkdir(mode=0o700, exist_ok=True)
            folder = Path(tempfile.mkdtemp(dir=_folders()))
            _state.rehearsal = Rehearsal(_spawn(folder, setup), folder, secret)
        except OSError as error:
            raise file_refusal(_folders(), error) from error


def _spawn(folder: Path, setup: RehearsalSetup) -> "subprocess.Popen[bytes]":
    own = {"TRIKON_HOME": str(folder), "TRIKON_THROWAWAY": "1", "TRIKON_REHEARSAL": json.dumps(setup)}
    return start_serve(["--demo", "--host", "127.0.0.1", "--port", "0"], own, errors=folder / ERRORS)


def current_rehearsal() -> Rehearsal | None:
    """The one that is starting or open. One that has ended by itself is cleared away."""
    with _lock:
        if (rehearsal := _state.rehearsal) is None:
            return None
        site = announced_site(rehearsal.folder / "demo")
        if rehearsal.process.poll() is None and (site or not rehearsal.url):
            rehearsal.url = site.url if site else ""
            return rehearsal
        if not rehearsal.url and (errors := rehearsal.folder / ERRORS).exists():
            logger.error("The rehearsal did not start:\n%s", errors.read_text("utf-8", "replace"))
        end_rehearsal(by=None)
        return None


def end_rehearsal(*, by: Actor) -> None:
    require_role(by, Role.ORGANISER)
    with _lock:
        if rehearsal := _state.rehearsal:
            _state.rehearsal = None
            _kill(rehearsal.process)
            clear_leftovers()


def _kill(process: "subprocess.Popen[bytes]") -> None:
    """On Windows a virtual environment's Python is a small program that runs the real one as its child."""
    with suppress(psutil.Error):
        children = psutil.Process(process.pid).children() if process.poll() is None else []
        for child in children:
            child.kill()
        psutil.wait_procs(children, END_SECONDS)
    process.kill()
    process.wait()


def clear_leftovers() -> None:
    """Delete what a kill has left. Windows refuses while a file is open, so a task tries again."""
    with _lock:
        rehearsal = current_rehearsal()
        for folder in _folders().glob("*"):
            if not (rehearsal and folder == rehearsal.folder):
                shutil.rmtree(folder, ignore_errors=True)


atexit.register(end_rehearsal, by=None)
