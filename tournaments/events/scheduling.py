"""Creating or copying a tournament, and changing its settings."""

from copy import copy
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.catalogue import GAMES
from league.audit.trail import record
from league.live.changes import changed
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from league.seasons.lifecycle import current_season
from league.seasons.models import Season
from tournaments.events.auto_names import name_after_change
from tournaments.events.buy_in import post_differences
from tournaments.events.divisions import require_known_division
from tournaments.events.entries import fill_from_waiting_list
from tournaments.events.levels import keeps_what_has_begun
from tournaments.events.locking import CALENDAR_TOPIC, lock_tournament, require_not_over, save_and_wake
from tournaments.events.models import Round, Tournament
from tournaments.events.seasons import (
    OPEN_SEASON,
    SeasonChoice,
    require_open,
    require_season_choice,
    season_choice_of,
    set_season,
)
from tournaments.events.seating import clear_plan
from tournaments.events.validation import BadSettings, settings_problems

SETTINGS = tuple(field.name for field in Tournament._meta.fields if field.editable and not field.primary_key)
EDITABLE_DURING_PLAY = (
    *("name", "venue", "description"),
    *("break_seconds", "self_entry", "max_entries", "late_entry", "buy_in", "fee"),
)
"""Everything else is frozen at the start, but for the levels and breaks that have not begun."""
LEVELS_TO_COME = {"levels", "level_minutes", "level_lengths", "breaks"}
SEATING_SETTINGS = {"format", "table_size", "round_count", "semi_finalists", "final_table"}
CALENDAR_SETTINGS = {"name", "starts_at", "game", "format", "venue", "description", "division"}


@transaction.atomic
def schedule(*, by: Actor, season: SeasonChoice = OPEN_SEASON, **settings: Any) -> Tournament:
    """Create a tournament. The club's first also opens its first season."""
    require_role(by, Role.ORGANISER)
    if game := GAMES.get(settings.get("game", "")):
        settings.setdefault("table_size", game.usual_table_size)
    tournament = Tournament(**settings)
    if problems := settings_problems(tournament):
        raise BadSettings(problems)
    require_open(season)
    require_season_choice(season, by)
    if season == OPEN_SEASON and not Season.objects.exists():
        current_season()
    set_season(tournament, season)
    if by is not None:
        # A series goes on into a season without that division, where its nights feed the whole table.
        require_known_division(tournament)
    tournament.wake_at = tournament.starts_at
    save_and_wake(tournament, timezone.now())
    if not tournament.is_practice:
        record(by, gettext_noop("Scheduled a tournament"), tournament)
        changed(CALENDAR_TOPIC)
    return tournament


@transaction.atomic
def reschedule(
    tournament: Tournament, *, by: Actor, previewed: str | None = None, **settings: Any
) -> Tournament:
    """Change any of `SETTINGS`, and return the tournament as it now is.

    With `previewed`, even an empty one, a new buy-in or fee for those who have entered is refused unless
    that is the fingerprint of its `BuyInChange`.
    """
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    require_not_over(tournament)
    before = copy(tournament)
    changes = {name: settings[name] for name in SETTINGS if name in settings and name != "season"}
    changes = {name: value for name, value in changes.items() if getattr(tournament, name) != value}
    for name, value in changes.items():
        setattr(tournament, name, value)
    season = settings.get("season", season_choice_of(before))
    if season != season_choice_of(before) and not (tournament.is_running and season == before.season):
        require_open(season)
        set_season(tournament, season)
        changes["season"] = season
    if problems := _frozen_setting_errors(tournament, set(changes)) or settings_problems(tournament):
        raise BadSettings(problems)
    if "division" in changes:
        require_known_division(tournament)
    if tournament.is_running and (edited := LEVELS_TO_COME & changes.keys()):
        _require_only_levels_to_come(before, tournament, edited)
    if "name" not in changes:
        tournament.name = name_after_change(before, tournament.game, tournament.held_at)
    if CALENDAR_SETTINGS & changes.keys() or (tournament.division and "season" in changes):
        tournament.revise(timezone.now())
    if {"starts_at", "real_cards"} & changes.keys():
        tournament.wake_at, tournament.holdup = tournament.starts_at, ""
    if SEATING_SETTINGS & changes.keys():
        clear_plan(tournament)
    chips = []
    if {"buy_in", "fee"} & changes.keys():
        posted = post_differences(before, tournament, by, previewed).differences
        chips = [(one.entry.player_id, one.chips) for one in posted]
    fill_from_waiting_list(tournament)
    save_and_wake(tournament, timezone.now())
    if changes:
        moved: dict[str, Any] = {"chips": chips} if chips else {}
        record(by, gettext_noop("Changed a tournament"), tournament, fields=sorted(changes), **moved)
        changed(CALENDAR_TOPIC)
    return tournament


def _require_only_levels_to_come(before: Tournament, after: Tournament, names: set[str]) -> None:
    if not (before.format_rules.uses("levels") and keeps_what_has_begun(before, after)):
        raise BadSettings({min(names): _("Levels and breaks that have begun cannot change.")})


def _frozen_setting_errors(tournament: Tournament, names: set[str]) -> dict[str, str]:
    if tournament.is_running:
        return dict.fromkeys(
            names - set(EDITABLE_DURING_PLAY) - LEVELS_TO_COME, _("This cannot change once play has started.")
        )
    return {}


@transaction.atomic
def set_round_time(tournament: Tournament, number: int, at: datetime | None, *, by: Actor) -> None:
    """Give a later round a start time of its own, or with None let it start after the break."""
    require_role(by, Role.ORGANISER)
    tournament = lock_tournament(tournament.pk)
    require_not_over(tournament)
    if not max(1, tournament.round_number) < number <= tournament.last_round:
        raise Refused(_("Choose a round after the first that has not started."), "no_such_round")
    times = dict(tournament.rounds.values_list("number", "set_time"))
    if at == times.get(number):
        return
    before = [time for earlier, time in times.items() if earlier < number and time]
    if at and at < max(timezone.now(), *before, tournament.started_at or tournament.starts_at):
        raise Refused(_("Choose a time that is still to come, and after the rounds before."), "too_early")
    Round.objects.update_or_create(tournament=tournament, number=number, defaults={"set_time": at})
    if tournament.is_running:
        tournament.holdup = ""
    save_and_wake(tournament, timezone.now())
    record(by, gettext_noop("Set a round's start time"), tournament, round=number)


def copy_tournament(source: Tournament, starts_at: datetime, *, by: Actor, **changes: Any) -> Tournament:
    """Schedule a copy, without entries and with a new seed. A season chosen by hand is kept while open."""
    settings: dict[str, Any] = {name: getattr(source, name) for name in SETTINGS} | {
        "name": name_after_change(source, source.game, starts_at),
        "house_rules": source.own_rules,
        "season": season_for_copy(source),
        "starts_at": starts_at,
    }
    return schedule(by=by, **settings | changes)


def season_for_copy(source: Tournament) -> SeasonChoice:
    return OPEN_SEASON if source.season and source.season.is_closed else season_choice_of(source)
