"""How far a tournament has got, as the desk, the players and the projector all show it."""

from datetime import datetime
from typing import Any, NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from tournaments.events.advancing import next_start
from tournaments.events.announcements import shown_announcement
from tournaments.events.levels import break_after, current_level
from tournaments.events.models import Round, Tournament

COUNTDOWN_SECONDS = 3600


class Countdown(NamedTuple):
    label: str
    ends_at: datetime
    stopped_at: datetime | None = None

    @property
    def ends_ms(self) -> str:
        return str(round(self.ends_at.timestamp() * 1000))

    @property
    def left_when_stopped(self) -> str:
        seconds = max(0, round((self.ends_at - (self.stopped_at or self.ends_at)).total_seconds()))
        return f"{seconds // 60}:{seconds % 60:02}"


def any_running() -> bool:
    return Tournament.objects.listed().filter(status=Tournament.Status.RUNNING).exists()


def is_ending(tournament: Tournament) -> bool:
    """Whether the organiser has ended the open round after the hands in play."""
    return tournament.unclosed_tables.filter(ending=True).exists()


def countdown(tournament: Tournament, round: Round | None) -> Countdown | None:
    """`round` is the latest to have started."""
    if tournament.is_over or tournament.holdup:
        return None
    if tournament.is_scheduled:
        soon = (tournament.starts_at - timezone.now()).total_seconds() < COUNTDOWN_SECONDS
        return Countdown(_("Starts in"), tournament.starts_at) if soon else None
    if round and round.is_open:
        clocks = [
            (_("Last rebuys close in"), tournament.break_ends_at),
            (_level_clock_label(tournament), tournament.level_ends_at),
            (_("Round ends in"), tournament.round_ends_at),
        ]
        return next((Countdown(label, at, tournament.paused_at) for label, at in clocks if at), None)
    at, is_set = next_start(tournament)
    # A set time does not stop for a pause.
    return Countdown(_("Next round in"), at, None if is_set else tournament.paused_at) if at else None


def _level_clock_label(tournament: Tournament) -> str:
    if tournament.on_break:
        return _("Play goes on in")
    return _("Break in") if break_after(tournament, tournament.level) else _("Next level in")


def progress_context(tournament: Tournament) -> dict[str, Any]:
    """The context of the templates in components/progress/."""
    round = tournament.rounds.exclude(started_at=None).last()
    last_hand = round is not None and round.is_open and is_ending(tournament)
    return {
        "tournament": tournament,
        "round": round,
        "last_hand": last_hand,
        "countdown": None if last_hand else countdown(tournament, round),
        "level": current_level(tournament),
        "announcement": shown_announcement(tournament),
    }
