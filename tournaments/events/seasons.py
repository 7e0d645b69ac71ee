"""Which season a tournament counts in. Nothing joins a closed one."""

from typing import Final, Literal

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from league.live.changes import changed
from league.players.club import lock_club
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from league.seasons import lifecycle
from league.seasons.models import Season
from league.seasons.update_table import lock_seasons
from tournaments.events.models import Series, Tournament
from tournaments.events.validation import BadSettings

OPEN_SEASON: Final = "open"
SeasonChoice = Season | Literal["open"] | None
"""A season, none at all, or whichever is open when play starts."""


def open_seasons() -> QuerySet[Season]:
    return Season.objects.filter(closed_at=None)


def several_are_open() -> bool:
    return open_seasons().count() > 1


def season_choice_of(tournament: Tournament) -> SeasonChoice:
    return tournament.season if tournament.season_chosen else OPEN_SEASON


def require_open(choice: SeasonChoice) -> None:
    if isinstance(choice, Season) and not open_seasons().filter(pk=choice.pk).exists():
        raise BadSettings({"season": _("That season is closed. Choose an open one.")})


def require_season_choice(choice: SeasonChoice, by: Actor) -> None:
    """A person must choose when several seasons are open. Automatic scheduling takes the default."""
    if choice == OPEN_SEASON and by is not None and several_are_open():
        raise BadSettings({"season": _("More than one season is open. Choose which one this counts in.")})


def set_season(tournament: Tournament, choice: SeasonChoice) -> None:
    """Set the tournament's season fields, without saving."""
    tournament.season_chosen = choice != OPEN_SEASON
    tournament.season = _default_season() if choice == OPEN_SEASON else choice


def _default_season() -> Season | None:
    """Of several open seasons, the one that nights have been falling into, rather than one just opened."""
    begun = open_seasons().filter(starts_on__lte=timezone.localdate())
    latest = Tournament.objects.filter(season_chosen=False, season__in=begun).order_by("pk").last()
    return latest.season if latest else lifecycle.latest_open_season()


def open_a_season_for(tournament: Tournament) -> None:
    """Call it before locking a tournament that is about to start, since the club's lock comes first."""
    if not (tournament.season_chosen and tournament.season_id is None):
        lifecycle.current_season()


def join_season(tournament: Tournament) -> None:
    """Under the tournament's lock, see that its season is open, and keep it so until the commit."""
    if tournament.season_chosen and tournament.season_id is None:
        return
    still_open = [s for s in lock_seasons(open_seasons().values_list("pk", flat=True)) if not s.is_closed]
    own = next((season for season in still_open if season.pk == tournament.season_id), None)
    if own is None or not (tournament.season_chosen or own.starts_on <= timezone.localdate()):
        set_season(tournament, OPEN_SEASON)


def nights_ahead(season: Season) -> QuerySet[Tournament]:
    """The scheduled tournaments that would count in the season if it stayed open."""
    awaiting = Q(season=None, season_chosen=False) if season == lifecycle.latest_open_season() else Q(pk=None)
    ahead = Tournament.objects.filter(Q(season=season) | awaiting, status=Tournament.Status.SCHEDULED)
    return ahead.order_by("starts_at", "pk")


def why_not_close(season: Season) -> str:
    """A sentence, or "" if every night that has started in the season has its results in it."""
    for night in season.tournaments.filter(Q(status=Tournament.Status.RUNNING) | Q(settle_at__isnull=False)):
        if night.night_id is None:
            message = _("“%(name)s” is being played in this season. Close it once the results are in.")
            return message % {"name": night}
    return ""


@transaction.atomic
def close_season(season: Season, *, by: Actor) -> None:
    """Close a season. Its scheduled nights and its series move to whichever season is open at their start.

    If its divisions go on in a next season, they move to that one.
    """
    require_role(by, Role.ORGANISER)
    lock_club()
    scheduled = season.tournaments.filter(status=Tournament.Status.SCHEDULED)
    ahead = list(scheduled.order_by("pk").select_for_update(no_key=True))
    lifecycle.close_season(season, by=by)
    if reason := why_not_close(season):
        raise Refused(reason, "night_in_play")
    following = open_seasons().filter(previous_season=season).first()
    scheduled.filter(pk__in=[night.pk for night in ahead]).update(
        season=following or _default_season(), season_chosen=bool(following) and several_are_open()
    )
    changed(*(night.topic for night in ahead))
    for series in Series.objects.filter(ended=False):
        if series.settings.get("season") == season.pk:
            del series.settings["season"]
            series.settings |= {"season": following.pk} if following else {}
            series.save(update_fields=["settings"])
