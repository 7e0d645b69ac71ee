"""Automatic names, such as "Bank, 5 January", which follow a tournament's game and day."""

from datetime import datetime

from django.conf import settings
from django.utils import formats, translation
from django.utils.translation import gettext as _

from games.catalogue import GAMES
from league.players.club import club_zone
from tournaments.events.models import Series, Tournament


def dated_name(title: str, at: datetime) -> str:
    return f"{title}, {formats.date_format(at.astimezone(club_zone()), 'j E')}"


def default_name(game: str, at: datetime) -> str:
    return dated_name(_(GAMES[game].label), at)


def name_after_change(before: Tournament, game: str, at: datetime) -> str:
    """The name for a new game or date. An automatic one is updated in its own language; a typed one stays."""
    if ", " not in before.name or (game, at) == (before.game, before.held_at):
        return before.name
    series = Series.objects.filter(nights__tournament=before.pk).first()
    for language, _label in settings.LANGUAGES:
        with translation.override(language):
            for old in (before.held_at, before.starts_at):
                if series and before.name == dated_name(series.name, old):
                    return dated_name(series.name, at)
                if before.name == default_name(before.game, old):
                    return default_name(game, at)
    return before.name
