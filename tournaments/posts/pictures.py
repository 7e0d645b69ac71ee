"""The pictures of a night and of a season, as PNG, in the active language and time zone."""

from math import ceil

from django.utils.translation import gettext as _
from more_itertools import map_reduce

from league.seasons.divisions.zones import DivisionTable, division_tables
from league.seasons.models import Season
from league.seasons.team_table import season_team_standings
from tournaments.events.models import Tournament
from tournaments.events.teams import team_standings
from tournaments.posts.canvas import BRASS, CREAM, INK, INNER, MARGIN, MEDALS, SERIF, WIDTH, Canvas
from tournaments.posts.rankings import (
    Line,
    best_teams,
    day_of,
    division_lines,
    field_size,
    night_lines,
    season_lines,
    season_stage,
    start_of,
    terms_of,
)

FLOOR = 578
STEP_HEIGHTS = {1: 180, 2: 140, 3: 114}
MAX_NAMES_ON_A_STEP = 4
RUNNERS_UP, RUNNERS_UP_WIDTH = 5, 340
SEASON_ROWS = 5
DIVISIONS_ACROSS = 3
POSTER_WIDTH = 720


def night_picture(tournament: Tournament) -> bytes:
    """Its podium once it has finished, and until then its poster."""
    lines = night_lines(tournament) if tournament.is_finished else []
    if not lines:
        return _poster(tournament)
    canvas = Canvas(day_of(tournament))
    facts = (str(tournament.get_game_display()), field_size(len(lines)), tournament.venue)
    _heading(canvas, tournament.name, *facts, best_teams(team_standings(tournament)))
    rest = [line for line in lines if line.place not in MEDALS][:RUNNERS_UP]
    _podium(canvas, lines, INNER - RUNNERS_UP_WIDTH - 36 if rest else INNER)
    _rows(canvas, rest, WIDTH - MARGIN - RUNNERS_UP_WIDTH, FLOOR + 8 - 62 * len(rest), RUNNERS_UP_WIDTH, 62)
    return canvas.png()


def season_picture(season: Season) -> bytes:
    """The first ten of its table, or the leaders of each division."""
    canvas, lines = Canvas(), season_lines(season, 2 * SEASON_ROWS)
    _heading(canvas, season.name, season_stage(season), best_teams(season_team_standings(season)))
    if lines and (tables := division_tables(season)):
        _divisions(canvas, tables)
        return canvas.png()
    if len(lines) > SEASON_ROWS:
        width = (INNER - 24) // 2
        _rows(canvas, lines[:SEASON_ROWS], MARGIN, 246, width, 68)
        _rows(canvas, lines[SEASON_ROWS:], WIDTH - MARGIN - width, 246, width, 68)
        return canvas.png()
    _rows(canvas, lines, MARGIN, 246, POSTER_WIDTH - 40, 68)
    if not lines:
        note = _("The table appears when the season's first tournament ends.")
        for number, part in enumerate(canvas.wrap(note, 38, POSTER_WIDTH - 60, 3)):
            canvas.text(MARGIN, 380 + 50 * number, part, 38, width=POSTER_WIDTH)
    canvas.cards(790, 280)
    return canvas.png()


def _divisions(canvas: Canvas, tables: list[DivisionTable]) -> None:
    """Side by side, in as many bands as they need. More bands leave each fewer lines."""
    bands = ceil(len(tables) / DIVISIONS_ACROSS)
    across, height = ceil(len(tables) / bands), (FLOOR + 20 - 236) // bands
    width, pitch = (INNER - 24 * (across - 1)) // across, 62 if bands == 1 else 52
    for position, table in enumerate(tables):
        left, top = MARGIN + position % across * (width + 24), 236 + position // across * height
        canvas.text(left, top + 26, table.division.name, 26, width=width, face=SERIF, colour=BRASS)
        _rows(canvas, division_lines(table, (height - 38) // pitch), left, top + 38, width, pitch)


def _heading(canvas: Canvas, title: str, *facts: str) -> None:
    canvas.text(MARGIN, 170, title, 54, face=SERIF)
    canvas.text(MARGIN, 212, " · ".join(filter(None, facts)), 27, colour=canvas.muted)


def _poster(tournament: Tournament) -> bytes:
    canvas = Canvas()
    canvas.cards(785, 205)
    title = canvas.wrap(tournament.name, 64, POSTER_WIDTH, 2, SERIF)
    venue = canvas.wrap(tournament.venue, 32, POSTER_WIDTH, 2)
    y = 320 - 38 * len(title) - 21 * len(venue)
    stage = _("Come and play") if tournament.is_scheduled else str(tournament.get_status_display())
    taken = canvas.text(MARGIN + 20, y, stage.upper(), 24)
    canvas.box((MARGIN, y - 30, MARGIN + taken + 40, y + 13), CREAM if tournament.is_over else BRASS, 21)
    canvas.text(MARGIN + 20, y, stage.upper(), 24, colour=INK)
    y += 12
    for part in title:
        canvas.text(MARGIN, y := y + 76, part, 64, width=POSTER_WIDTH, face=SERIF)
    canvas.text(MARGIN, y := y + 72, start_of(tournament), 42, width=POSTER_WIDTH, face=SERIF, colour=BRASS)
    y += 8
    for part in venue:
        canvas.text(MARGIN, y := y + 42, part, 32, width=POSTER_WIDTH)
    canvas.text(MARGIN, y + 52, terms_of(tournament), 28, width=POSTER_WIDTH, colour=canvas.muted)
    return canvas.png()


def _podium(canvas: Canvas, lines: list[Line], room: int) -> None:
    """Those who share a place share its step, and a place that nobody has gets none."""
    sharing = map_reduce(lines, lambda line: line.place)
    places = [place for place in (2, 1, 3) if place in sharing]
    width = min(room // len(places), 320)
    for number, place in enumerate(places):
        left = MARGIN + (room - width * len(places)) // 2 + number * width
        middle, top = left + width // 2, FLOOR - STEP_HEIGHTS[place]
        canvas.box((left, top, left + width - 8, FLOOR), MEDALS[place])
        scores = {line.score for line in sharing[place]}
        score = scores.pop() if len(scores) == 1 else ""
        size = 84 if place == 1 else 58
        baseline = (top + FLOOR) // 2 + size // 3 - (14 if score else 0)
        canvas.text(middle - 4, baseline, str(place), size, face=SERIF, colour=INK, align="m")
        canvas.text(middle - 4, baseline + 33, score, 27, width=width - 24, colour=INK, align="m")
        names = [line.name for line in sharing[place]]
        size = 28 if len(names) > 1 else 42 if place == 1 else 34
        if len(names) == 1:
            names = canvas.wrap(names[0], size, width - 20, 3, SERIF)
        elif len(names) > MAX_NAMES_ON_A_STEP:
            names[MAX_NAMES_ON_A_STEP - 1 :] = [f"+{len(names) - MAX_NAMES_ON_A_STEP + 1}"]
        for above, name in enumerate(reversed(names)):
            y = top - 20 - above * (size + 6)
            canvas.text(middle - 4, y, name, size, width=width - 20, face=SERIF, align="m")


def _rows(canvas: Canvas, lines: list[Line], left: int, top: int, width: int, pitch: int) -> None:
    size, height = pitch // 2 - 4, pitch - 8
    for number, line in enumerate(lines):
        y = top + number * pitch
        middle, baseline = y + height // 2, y + height // 2 + size // 3
        canvas.box((left, y, left + width, y + height), canvas.panel, 12)
        if medal := MEDALS.get(line.place):
            canvas.box((left + 11, middle - 21, left + 53, middle + 21), medal, 21)
        ink = INK if medal else canvas.muted
        canvas.text(left + 32, baseline - 1, str(line.place), size - 4, face=SERIF, colour=ink, align="m")
        taken = canvas.text(left + width - 18, baseline, line.score, size, width=150, colour=BRASS, align="r")
        canvas.text(left + 66, baseline, line.name, size, width=width - 96 - taken)
