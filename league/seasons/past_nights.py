"""Nights that were played without the site: a date, a game, and players with their places."""

import uuid
from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, time
from decimal import Decimal
from typing import NamedTuple
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from games.catalogue import GAMES
from league.audit.trail import record
from league.players.club import current_club
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from league.seasons.models import MOST_POINTS, PAST, Night, Season
from league.seasons.results import Finish, reporting
from league.spelling import tidy

MOST_PLAYERS = 2000
MOST_WEIGHT = 100
EARLIEST = date(1970, 1, 2)


class PastNight(NamedTuple):
    day: date
    game: str
    finishes: Sequence[Finish]
    season: Season | None = None
    name: str = ""
    """The game's name if left empty."""
    weight: Decimal = Decimal(1)
    buy_in: int = 0
    replaces: Night | None = None
    """The night that this corrects."""


def past_nights() -> QuerySet[Night]:
    return Night.objects.filter(source__startswith=PAST)


def club_zone() -> ZoneInfo:
    return ZoneInfo(current_club().time_zone)


def usual_name(game: str) -> str:
    with translation.override(current_club().language):
        return _(GAMES[game].label)


def check_day(day: date) -> None:
    if not EARLIEST <= day <= timezone.localdate(timezone=club_zone()):
        message = _("%(day)s is not the date of a past night. Check the year.")
        raise Refused(message % {"day": day.isoformat()}, "bad_day")


def check_places(places: Sequence[int]) -> None:
    if not 2 <= len(places) <= MOST_PLAYERS:
        raise Refused(_("A night needs from 2 to 2,000 players with a place."), "bad_field")
    expected = 1
    for place, tied in sorted(Counter(places).items()):
        if place != expected:
            message = _(
                "Place %(found)s comes where %(due)s is due. List everyone, with places like 1, 2, 2, 4."
            )
            raise Refused(message % {"found": place, "due": expected}, "bad_places")
        expected += tied


def save_past_night(night: PastNight, *, by: Actor) -> Night:
    """Add a night, or correct the one that it `replaces`."""
    return save_past_nights([night], by=by)[0]


@transaction.atomic
def save_past_nights(nights: Sequence[PastNight], *, by: Actor) -> list[Night]:
    """All or none."""
    require_role(by, Role.ORGANISER)
    members = set(Player.objects.members().values_list("pk", flat=True))
    for night in nights:
        _check(night, members)
    seasons = {night.season.pk for night in nights if night.season}
    seasons |= {_stored(night.replaces).season_id or 0 for night in nights if night.replaces}
    saved = []
    with reporting(*seasons) as report:
        _require_open(seasons)
        zone = club_zone()
        for night in nights:
            match = [
                (finish.player_id, finish.place) for finish in night.finishes if finish.place is not None
            ]
            saved.append(report.write(_as_row(night, zone), night.finishes, [match]))
            act = (
                gettext_noop("Corrected a past night")
                if night.replaces
                else gettext_noop("Added a past night")
            )
            record(by, act, saved[-1], places=match)
    return saved


@transaction.atomic
def delete_past_night(night: Night, *, by: Actor) -> None:
    require_role(by, Role.ORGANISER)
    night = _stored(night)
    with reporting(night.season_id) as report:
        _require_open({night.season_id or 0})
        places = list(night.results.values_list("player_id", "place"))
        record(by, gettext_noop("Deleted a past night"), night, day=night.held_at.isoformat(), places=places)
        report.erase(night)


def _stored(night: Night) -> Night:
    if found := past_nights().filter(pk=night.pk).first():
        return found
    raise Refused(_("Only a night that was played without the site can be changed here."), "not_results_only")


def _require_open(season_ids: set[int]) -> None:
    if Season.objects.filter(pk__in=season_ids).exclude(closed_at=None).exists():
        raise Refused(_("This season is closed. Reopen it to change it."), "season_closed")


def _check(night: PastNight, members: set[int]) -> None:
    check_day(night.day)
    if night.game not in GAMES:
        raise Refused(_("Choose one of the club's games."), "bad_game")
    amounts = [night.buy_in, *(abs(finish.chips_won) for finish in night.finishes)]
    if not 0 <= night.weight <= MOST_WEIGHT or not all(0 <= amount <= MOST_POINTS for amount in amounts):
        raise Refused(
            _("A weight is from 0 to 100, and an amount of chips at most 1,000,000,000."), "bad_amount"
        )
    players = {finish.player_id for finish in night.finishes}
    if len(players) < len(night.finishes) or not players <= members:
        raise Refused(_("List only members of the club, and each of them once."), "bad_players")
    check_places([finish.place for finish in night.finishes if finish.place is not None])


def _as_row(night: PastNight, zone: ZoneInfo) -> Night:
    return Night(
        source=night.replaces.source if night.replaces else f"{PAST}{uuid.uuid4().hex}",
        season=night.season,
        name=tidy(night.name)[:200] or usual_name(night.game),
        game=night.game,
        # Noon is still the same date if the club later changes its time zone.
        held_at=datetime.combine(night.day, time(12), zone),
        weight=night.weight,
        buy_in=night.buy_in,
    )
