"""Opening, changing, closing and reopening seasons."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.live.changes import changed
from league.live.jobs import require_no_import
from league.players.club import in_club_language, lock_club
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused, require_valid
from league.seasons.models import Season
from league.seasons.schemes import FIXED_TABLE
from league.seasons.update_table import finish_table_job, update_season_table

EDITABLE_FIELDS = (
    "name",
    "starts_on",
    "scheme",
    "place_points",
    "turning_up_points",
    "best_results",
    "least_played",
    "team_best",
)


def latest_open_season() -> Season | None:
    """The open season that began last, or else the next to begin."""
    seasons = Season.objects.filter(closed_at=None)
    return seasons.filter(starts_on__lte=timezone.localdate()).first() or seasons.last()


def only_open_season() -> Season | None:
    """The open season if there is exactly one, as a form's initial value."""
    seasons = Season.objects.filter(closed_at=None)[:2]
    return seasons[0] if len(seasons) == 1 else None


def current_season() -> Season:
    """The open season. One is opened if there is none."""
    if season := latest_open_season():
        return season
    with transaction.atomic():
        # There is no season's row to lock yet, so two callers at once queue on the club's.
        lock_club()
        return latest_open_season() or save_season(Season(name=_unused_name()), by=None)


def _unused_name() -> str:
    name = in_club_language(gettext_noop("Season %(year)s")) % {"year": timezone.localdate().year}
    earlier = Season.objects.filter(name__startswith=name).count()
    return f"{name} ({earlier + 1})" if earlier else name


def lock_season(season: Season) -> Season:
    return Season.objects.select_for_update(no_key=True).get(pk=season.pk)


def lock_open_season(season: Season) -> Season:
    season = lock_season(season)
    if season.is_closed:
        raise Refused(_("This season is closed. Reopen it to change it."), "season_closed")
    return season


@transaction.atomic
def save_season(season: Season, *, by: Actor) -> Season:
    """Open a new season, or change an open one's name and rules."""
    require_role(by, Role.ORGANISER)
    if season.pk:
        lock_open_season(season)
    require_valid(season, EDITABLE_FIELDS)
    if season.scheme == FIXED_TABLE and not season.place_points.strip():
        raise Refused(_("The fixed table needs its points by place, such as 10/7/5/3/1."), "no_place_points")
    season.turning_up_points = season.turning_up_points or 0
    act = gettext_noop("Changed a season") if season.pk else gettext_noop("Opened a season")
    season.save()
    record(by, act, season, scheme=season.scheme, best=season.best_results, least=season.least_played)
    update_season_table(season)
    return season


@transaction.atomic
def close_season(season: Season, *, by: Actor) -> None:
    """Freeze the season's table. The caller moves its scheduled tournaments to another season."""
    require_role(by, Role.ORGANISER)
    season = lock_season(season)
    if season.is_closed:
        raise Refused(_("This season is already closed."), "season_closed")
    require_no_import()
    finish_table_job(season)
    season.closed_at = timezone.now()
    season.save(update_fields=["closed_at"])
    record(by, gettext_noop("Closed a season"), season)
    changed(f"season:{season.pk}")


@transaction.atomic
def reopen_season(season: Season, *, reason: str, by: Actor) -> None:
    """Reopen a season and update its table, with any results that came in while it was closed."""
    require_role(by, Role.ORGANISER)
    season = lock_season(season)
    if not season.is_closed:
        raise Refused(_("This season is already open."), "season_open")
    if not reason.strip():
        raise Refused(_("Say why the season is being reopened."), "no_reason")
    season.closed_at = None
    season.save(update_fields=["closed_at"])
    update_season_table(season)
    record(by, gettext_noop("Reopened a season"), season, reason=reason)
