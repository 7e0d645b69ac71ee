"""Starting, changing and ending a series. Nights that have started are never touched."""

from copy import copy
from typing import Any, NamedTuple

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import ProtectedError
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.catalogue import GAMES
from league.audit.trail import record
from league.live.changes import changed
from league.players.club import club_zone
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from tournaments.events.divisions import require_known_division
from tournaments.events.locking import CALENDAR_TOPIC, lock_tournament
from tournaments.events.models import Series, SeriesNight, Tournament
from tournaments.events.organiser_actions import cancel
from tournaments.events.scheduling import SETTINGS, reschedule
from tournaments.events.seasons import OPEN_SEASON, require_open, require_season_choice, set_season
from tournaments.events.series.nights import extend, lock_series, night_name, series_season
from tournaments.events.series.recurrence import YEARS, coming_days, falls_on, start_on, week_of_month
from tournaments.events.validation import BadSettings, settings_problems

RECURRENCE_FIELDS = ("name", "repeat", "first_day", "time", "last_day", "weeks_ahead")
NIGHT_SETTINGS = [name for name in SETTINGS if name not in ("name", "starts_at", "season")]


class UnchangedNight(NamedTuple):
    """A scheduled night that a change to its series could not be applied to."""

    tournament: Tournament
    why: str


@transaction.atomic
def start_series(*, settings: dict[str, Any], by: Actor, **rule: Any) -> Series:
    """`rule` holds `RECURRENCE_FIELDS`; `settings` is as for `schedule`. It schedules the first nights."""
    require_role(by, Role.ORGANISER)
    series = Series()
    _set(series, rule, settings)
    require_season_choice(series_season(series), by)
    if next(coming_days(series, club_zone()), None) is None:
        raise BadSettings({"last_day": _("No night of this series is still ahead. Choose a later day.")})
    series.save()
    extend(series)
    record(by, gettext_noop("Started a series"), series)
    return series


@transaction.atomic
def change_series(
    series: Series, *, by: Actor, settings: dict[str, Any] | None = None, **rule: Any
) -> list[UnchangedNight]:
    """Change a series. Scheduled nights get only the changed settings, so they keep their own edits."""
    require_role(by, Role.ORGANISER)
    series = lock_series(series)
    if series.ended:
        raise Refused(_("This series has ended. Start a new one."), "ended")
    before = copy(series)
    _set(series, rule, series.settings | {"season": series_season(series)} | (settings or {}))
    series.save()
    left_alone = _update_nights(series, before, by)
    extend(series)
    record(by, gettext_noop("Changed a series"), series)
    return left_alone


@transaction.atomic
def end_series(series: Series, *, by: Actor) -> list[UnchangedNight]:
    """Make no more nights, and drop those ahead that nobody has entered."""
    require_role(by, Role.ORGANISER)
    series = lock_series(series)
    if series.ended:
        return []
    series.ended = True
    series.save()
    record(by, gettext_noop("Ended a series"), series)
    return _update_nights(series, series, by)


def sample_night(series: Series) -> Tournament:
    """A night as the series would make it. It is not saved."""
    starts_at = start_on(series, series.first_day, club_zone())
    shared = {name: value for name, value in series.settings.items() if name != "season"}
    sample = Tournament(**shared, name=series.name, starts_at=starts_at)
    set_season(sample, series_season(series))
    sample.weight = Tournament._meta.get_field("weight").to_python(sample.weight)
    return sample


def _set(series: Series, rule: dict[str, Any], settings: dict[str, Any]) -> None:
    for name in RECURRENCE_FIELDS:
        setattr(series, name, rule.get(name, getattr(series, name)))
    if problems := _rule_problems(series):
        raise BadSettings(problems)
    division = series.settings.get("division")
    series.settings = {name: settings[name] for name in NIGHT_SETTINGS if name in settings}
    if (season := settings.get("season", OPEN_SEASON)) != OPEN_SEASON:
        require_open(season)
        series.settings["season"] = season and season.pk
    if game := GAMES.get(settings.get("game", "")):
        series.settings.setdefault("table_size", game.usual_table_size)
    if problems := settings_problems(sample_night(series)):
        raise BadSettings(problems)
    if series.settings.get("division") != division:
        require_known_division(sample_night(series))


def _rule_problems(series: Series) -> dict[str, str]:
    try:
        series.clean_fields(exclude=["settings"])
    except ValidationError as error:
        return {name: messages[0] for name, messages in error.message_dict.items()}
    first = series.first_day
    if first.year not in YEARS:
        return {"first_day": _("Enter a valid date.")}
    if series.last_day and series.last_day < first:
        return {"last_day": _("The last day cannot come before the first night.")}
    if series.repeat == Series.Repeat.MONTHLY_WEEKDAY and week_of_month(first) == 4:
        return {"repeat": _("Not every month has a fifth such weekday. Choose the last such weekday.")}
    if not falls_on(series, first):
        return {"repeat": _("The first night is not the last such weekday of its month. Choose another.")}
    return {}


def _update_nights(series: Series, before: Series, by: Actor) -> list[UnchangedNight]:
    left_alone, zone, now = [], club_zone(), timezone.now()
    old, new = sample_night(before), sample_night(series)
    changes = {
        name: getattr(new, name) for name in NIGHT_SETTINGS if getattr(old, name) != getattr(new, name)
    }
    if series_season(series) != series_season(before):
        changes["season"] = series_season(series)
    ahead = series.nights.filter(tournament__status=Tournament.Status.SCHEDULED)
    # All are locked first: a night that admits its waiting list locks accounts, which come after tournaments.
    locked = [
        (n, lock_tournament(n.tournament_id)) for n in ahead.order_by("tournament_id") if n.tournament_id
    ]
    for night, tournament in locked:
        if not tournament.is_scheduled:
            continue
        starts_at, usual = tournament.starts_at, start_on(series, night.day, zone)
        if starts_at == start_on(before, night.day, zone) and usual > now:
            starts_at = usual
        own_name = tournament.name != night_name(before, tournament.starts_at)
        name = tournament.name if own_name else night_name(series, starts_at)
        try:
            if falls_on(series, night.day):
                _require_no_differences(tournament, changes)
                reschedule(tournament, by=by, **changes, starts_at=starts_at, name=name)
            else:
                _drop(night, tournament, by)
        except Refused as refusal:
            left_alone.append(UnchangedNight(tournament, refusal.message))
    return left_alone


def _require_no_differences(tournament: Tournament, changes: dict[str, Any]) -> None:
    """Members' chips move only after a preview, which a night's own settings give."""
    if changes.get("buy_in", tournament.buy_in) != tournament.buy_in and tournament.entries.active().exists():
        raise Refused(_("Players have entered at the old buy-in. Change it in that night's own settings."))


def _drop(night: SeriesNight, tournament: Tournament, by: Actor) -> None:
    if tournament.entries.current().exists():
        raise Refused(_("Players have entered, so it stays in the calendar. Hold it, move it or cancel it."))
    night.delete()
    if tournament.event_id:
        # If it were deleted, calendars would show the cancelled night that it replaced.
        return cancel(tournament, by=by)
    try:
        tournament.delete()
    except ProtectedError:
        # Somebody entered and withdrew, and the books refer to it.
        cancel(tournament, by=by)
    changed(CALENDAR_TOPIC)
