"""Opening, changing, closing and reopening seasons."""

from django.db import transaction
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.live.changes import changed
from league.players.club import current_club
from league.players.models import Club
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from league.seasons.models import ClosingLine, Season
from league.seasons.table import season_table


def open_season() -> Season | None:
    """The open season that began last, or else the next to begin."""
    seasons = Season.objects.filter(closed_at=None)
    return seasons.filter(starts_on__lte=timezone.localdate()).first() or seasons.last()


def current_season() -> Season:
    """The season that a new tournament counts in. One is opened if none is open."""
    if season := open_season():
        return season
    with transaction.atomic():
        # There is no season's row to lock yet, so two callers at once queue on the club's.
        Club.objects.select_for_update(no_key=True).first()
        return open_season() or save_season(Season(name=_unused_name()), by=None)


def _unused_name() -> str:
    with translation.override(current_club().language):
        name = _("Season %(year)s") % {"year": timezone.localdate().year}
    earlier = Season.objects.filter(name__startswith=name).count()
    return f"{name} ({earlier + 1})" if earlier else name


def _lock(season: Season) -> Season:
    return Season.objects.select_for_update(no_key=True).get(pk=season.pk)


@transaction.atomic
def save_season(season: Season, *, by: Actor) -> Season:
    """Open a new season, or change an open one's name and rules."""
    require_role(by, Role.ORGANISER)
    if season.pk and _lock(season).is_closed:
        raise Refused(_("This season is closed. Reopen it to change it."), "season_closed")
    act = gettext_noop("Changed a season") if season.pk else gettext_noop("Opened a season")
    season.save()
    record(by, act, season, scheme=season.scheme, best=season.best_results, least=season.least_played)
    changed(f"season:{season.pk}")
    return season


@transaction.atomic
def close_season(season: Season, *, by: Actor) -> None:
    """Keep the table as it now stands."""
    require_role(by, Role.ORGANISER)
    season = _lock(season)
    if season.is_closed:
        raise Refused(_("This season is already closed."), "season_closed")
    ClosingLine.objects.bulk_create(
        ClosingLine(
            season=season,
            player=line.player,
            place=line.place,
            points=str(line.points),
            scores=[[score.night.pk, score.place, str(score.points), score.counts] for score in line.scores],
        )
        for line in season_table(season)
    )
    season.closed_at = timezone.now()
    season.save(update_fields=["closed_at"])
    record(by, gettext_noop("Closed a season"), season)
    changed(f"season:{season.pk}")


@transaction.atomic
def reopen_season(season: Season, *, reason: str, by: Actor) -> None:
    """Let the table follow the results again, those that came in meanwhile included."""
    require_role(by, Role.ORGANISER)
    season = _lock(season)
    if not season.is_closed:
        raise Refused(_("This season is already open."), "season_open")
    season.closing_lines.all().delete()
    season.closed_at = None
    season.save(update_fields=["closed_at"])
    record(by, gettext_noop("Reopened a season"), season, reason=reason)
    changed(f"season:{season.pk}")
