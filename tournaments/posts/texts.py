"""Plain texts to post in a chat, in the active language and time zone.

`link` is the full address of the page. Without one, the text leaves it out.
"""

from collections.abc import Sequence

from django.utils.translation import gettext as _

from league.formatting import points
from league.seasons.awards import awards_of_season
from league.seasons.divisions.zones import DivisionTable, division_tables
from league.seasons.models import Season
from league.seasons.team_table import TeamStanding, season_team_standings
from tournaments.events.models import Tournament
from tournaments.events.teams import team_standings
from tournaments.posts.links import takes_entries
from tournaments.posts.rankings import (
    Line,
    day_of,
    division_lines,
    field_size,
    night_lines,
    season_lines,
    season_stage,
    start_of,
    terms_of,
)

MAX_LINES = 10
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def night_text(tournament: Tournament, link: str = "") -> str:
    """Its results once it has finished, and until then its announcement."""
    return results_text(tournament, link) if tournament.is_finished else announcement_text(tournament, link)


def announcement_text(tournament: Tournament, link: str = "") -> str:
    facts = [f"🃏 {tournament.name}", f"🗓 {start_of(tournament)}"]
    if tournament.status == Tournament.Status.CANCELLED:
        return _paragraphs(facts, [_("The tournament is cancelled.")])
    facts += [tournament.venue and f"📍 {tournament.venue}", terms_of(tournament)]
    if link and takes_entries(tournament, link):
        link = _("Enter here: %(link)s") % {"link": link}
    return _paragraphs(facts, [tournament.description], [link])


def results_text(tournament: Tournament, link: str = "") -> str:
    lines = night_lines(tournament)
    facts = f"{day_of(tournament)} · {tournament.get_game_display()} · {field_size(len(lines))}"
    return _paragraphs(
        [f"🏆 {tournament.name}", facts],
        _ranking(lines),
        _teams(team_standings(tournament)),
        _table_link(link),
    )


def season_text(season: Season, link: str = "") -> str:
    tables = division_tables(season)
    rankings = [_division(one, max(2 * MAX_LINES // len(tables), 1), season.is_closed) for one in tables]
    rankings = rankings or [_ranking(season_lines(season, MAX_LINES + 1))]
    return _paragraphs(
        [f"🏆 {season.name}", season_stage(season)],
        *rankings,
        _teams(season_team_standings(season)),
        _awards(season),
        _table_link(link),
    )


def _awards(season: Season) -> list[str]:
    written = []
    for award in awards_of_season(season):
        names = [holder.player.label for holder in award.holders]
        named = ", ".join(names[:MAX_LINES]) + ("…" if names[MAX_LINES:] else "")
        written.append(f"🏅 {award.title} ({award.figure}): {named}")
    return written


def _division(table: DivisionTable, most: int, is_closed: bool) -> list[str]:
    """Its leaders and, once the season has closed, who goes up and down."""
    lines = division_lines(table, most + 1)
    written = [table.division.name, *_ranking(lines[:most]), "…" if lines[most:] else ""]
    for zone, label in (("up", "⬆️ " + _("Going up")), ("down", "⬇️ " + _("Going down"))):
        if is_closed and (names := [move.line.player.label for move in table.moves if move.zone == zone]):
            written.append(f"{label}: {', '.join(names[:most])}{'…' if names[most:] else ''}")
    return written


def _ranking(lines: list[Line]) -> list[str]:
    written = [
        MEDALS.get(line.place, f"{line.place}.") + " " + ": ".join(filter(None, (line.name, line.score)))
        for line in lines[:MAX_LINES]
    ]
    return [*written, "…"] if lines[MAX_LINES:] else written


def _teams(table: Sequence[TeamStanding]) -> list[str]:
    lines = [Line(row.place, row.team.name, points(row.total)) for row in table]
    return [_("Team table"), *_ranking(lines)] if lines else []


def _table_link(link: str) -> list[str]:
    return [_("The full table: %(link)s") % {"link": link}] if link else []


def _paragraphs(*paragraphs: list[str]) -> str:
    return "\n\n".join(filter(None, ("\n".join(filter(None, lines)) for lines in paragraphs)))
