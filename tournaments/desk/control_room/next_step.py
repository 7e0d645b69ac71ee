"""The one thing that the organiser should do now."""

from typing import NamedTuple

from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from tournaments.desk.night_page import night_url
from tournaments.desk.treasury.payouts import unpaid
from tournaments.events.models import Entry, Round, Tournament
from tournaments.events.real_cards import why_not_confirm
from tournaments.tables.models import Table


class Step(NamedTuple):
    text: str
    button: str = ""
    url: str = ""
    posts: bool = False
    starts: bool = False


def next_step(
    tournament: Tournament, round: Round | None, active: list[Entry], playing: list[Table], *, pays: bool
) -> Step:
    if pays and tournament.is_finished and unpaid().filter(pk=tournament.pk).exists():
        text = _("Play is over, and the prizes are still to be paid.")
        return Step(text, _("Prizes"), reverse("treasury:payout", args=[tournament.pk]))
    if tournament.is_over:
        text = _("Play is over.") if tournament.is_finished else _("The tournament is cancelled.")
        return Step(text, _("See the standings"), reverse("lobby:tournament", args=[tournament.pk]))
    if tournament.paused_at:
        text = _("Play is paused, and every clock has stopped.")
        return Step(text, _("Resume play"), night_url(tournament, "resume"), posts=True)
    if tournament.is_scheduled:
        return _before_the_start(tournament, active)
    if round is None or not round.is_open:
        text = _("The next round starts by itself. You need press nothing.")
        text = _("The next round is waiting for you.") if tournament.holdup else text
        return Step(text, _("Start the next round"), night_url(tournament, "start"), starts=True)
    if paused := [table for table in playing if table.paused_alone]:
        text = _("Table %(number)s is paused, and the round cannot end without it.")
        url = reverse("admin:events_tournament_resume_table", args=[tournament.pk, paused[0].pk])
        return Step(text % {"number": paused[0].number}, _("Resume the table"), url, posts=True)
    if any(table.ending for table in playing):
        text = _("The round ends when the hands in play are over.")
        return Step(text, _("Let the round go on"), night_url(tournament, "add_time"))
    if tournament.real_cards:
        return _real_cards(tournament)
    return Step(_("Play goes on by itself. You need press nothing."))


def _before_the_start(tournament: Tournament, active: list[Entry]) -> Step:
    if len(active) < 2:
        return Step(_("Enter at least two players."), _("Enter players"), night_url(tournament, "enter"))
    text = _("It starts by itself at that time. You need press nothing.")
    if tournament.holdup:
        text = _("Start when everyone is ready.")
    if tournament.check_in and (missing := sum(not entry.checked_in for entry in active)):
        text = ngettext(
            "%(count)s player has not checked in, and will not be seated without it.",
            "%(count)s players have not checked in, and will not be seated without it.",
            missing,
        ) % {"count": missing}
        if len(active) - missing < 2:
            return Step(text, _("Check players in"), night_url(tournament, "check_in"))
    return Step(text, _("Start now"), night_url(tournament, "start"), starts=True)


def _real_cards(tournament: Tournament) -> Step:
    if missing := why_not_confirm(tournament):
        return Step(missing, _("Enter results"), reverse("lobby:results", args=[tournament.pk]))
    return Step(_("Every result is in."), _("Confirm the round"), night_url(tournament, "confirm_round"))
