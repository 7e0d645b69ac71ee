"""Nights that were played without the site: a date, a game, and players with their places."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence, Sized
from datetime import date, datetime, time
from decimal import Decimal
from typing import Any, NamedTuple
from zoneinfo import ZoneInfo

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from more_itertools import chunked, constrained_batches, map_reduce

from games.catalogue import GAMES
from league.audit.trail import record
from league.live import jobs
from league.live.models import Job
from league.players.club import cached_club, club_zone, in_club_language, lock_club
from league.players.labels import RELABEL_BATCH_SIZE
from league.players.members import DETAILS, add_players, organiser_or_site
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.players.team_names import teams_named
from league.refusals import Refused
from league.seasons.divisions.editing import require_division
from league.seasons.divisions.lineup import Lineup
from league.seasons.models import MAX_POINTS, Night, Season
from league.seasons.results import Finish, NightWriter, writing_nights
from league.seasons.update_table import lock_seasons
from league.spelling import tidy

MAX_PLAYERS = 2000
MAX_WEIGHT = 100
BATCH_SIZE = 600
MIN_DATE = date(1970, 1, 2)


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
    division: int | None = None
    teams: Sequence[tuple[int, str]] = ()
    """Player ids, each with the name of their team on that day. A team that is new is added."""


def past_nights() -> QuerySet[Night]:
    return Night.objects.filter(played_on_site=False)


def default_night_name(game: str) -> str:
    return in_club_language(GAMES[game].label)


def check_day(day: date) -> None:
    if not MIN_DATE <= day <= timezone.localdate(timezone=club_zone()):
        message = _("%(day)s is not the date of a past night. Check the year.")
        raise Refused(message % {"day": day.isoformat()}, "bad_day")


def check_places(places: Sequence[int]) -> None:
    if not 2 <= len(places) <= MAX_PLAYERS:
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
    with writing_nights(*seasons) as writer:
        _require_open(seasons)
        jobs.require_no_import()
        zone = club_zone()
        return [_write(writer, night, zone, by) for night in nights]


def _write(writer: NightWriter, night: PastNight, zone: ZoneInfo, by: Actor) -> Night:
    match = [(finish.player_id, finish.place) for finish in night.finishes if finish.place is not None]
    saved = writer.write(_as_row(night, zone), night.finishes, [match])
    if players_of := map_reduce(night.teams, lambda pair: pair[1], lambda pair: pair[0]):
        for name, team in teams_named(players_of, by=by).items():
            saved.results.filter(player__in=players_of[name]).update(team=team)
    act = gettext_noop("Corrected a past night") if night.replaces else gettext_noop("Added a past night")
    record(by, act, saved, places=match)
    return saved


def split_into_batches(nights: Sequence[PastNight], newcomers: Mapping[int, Player]) -> list[dict[str, Any]]:
    """Check the nights, and divide them into the arguments of jobs. A newcomer has an id below zero."""
    members = {*Player.objects.members().values_list("pk", flat=True), *newcomers}
    with cached_club():
        for night in nights:
            _check(night, members)
    people = [(pk, {name: getattr(one, name) for name in DETAILS}) for pk, one in newcomers.items()]
    rows = [
        {
            **night._asdict(),
            "day": night.day.isoformat(),
            "season": night.season and night.season.pk,
            "weight": str(night.weight),
            "replaces": night.replaces and night.replaces.pk,
        }
        for night in nights
    ]
    cut = constrained_batches(rows, BATCH_SIZE, get_len=lambda row: batch_cost(row["finishes"]), strict=False)
    adding: list[dict[str, Any]] = [{"newcomers": batch} for batch in chunked(people, RELABEL_BATCH_SIZE)]
    return adding + [{"nights": batch} for batch in cut]


def batch_cost(finishes: Sized) -> int:
    """A night costs about as much to save as twenty of its results."""
    return 20 + len(finishes)


def queue_batches(batches: Sequence[dict[str, Any]], season: Season | None, *, by: Actor) -> None:
    """Once this is committed, every night is saved. The season cannot close until then."""
    seasons = {season.pk} if season else set()
    lock_seasons(seasons)
    _require_open(seasons)
    for batch in batches:
        jobs.add_job(Job.Kind.PAST_NIGHTS, by=by and by.pk, ids=[], **batch)


def run_import_job(job: Job) -> Iterator[None]:
    with transaction.atomic():
        lock_club()
        if jobs.finish(job):
            by, ids = organiser_or_site(job.arguments["by"]), dict(job.arguments["ids"])
            people = {pk: Player(**details) for pk, details in job.arguments.get("newcomers", [])}
            add_players(list(people.values()), by=by)
            ids |= {pk: player.pk for pk, player in people.items()}
            _write_rows(job.arguments.get("nights", []), ids, by)
            # Each batch hands the newcomers' real ids on to the next.
            if following := Job.objects.filter(kind=job.kind).order_by("pk").first():
                following.arguments["ids"] = list(ids.items())
                following.save()
    yield


def _write_rows(rows: list[dict[str, Any]], ids: Mapping[int, int], by: Actor) -> None:
    replaced, zone = Night.objects.in_bulk({row["replaces"] or 0 for row in rows}), club_zone()
    seasons = Season.objects.in_bulk({row["season"] or 0 for row in rows})
    with writing_nights(*seasons, *(night.season_id for night in replaced.values())) as writer:
        for row in rows:
            night = PastNight(**row)._replace(
                day=date.fromisoformat(row["day"]),
                finishes=[Finish(ids.get(pk, pk), place, won) for pk, place, won in row["finishes"]],
                teams=[(ids.get(pk, pk), name) for pk, name in row.get("teams", ())],
                season=seasons.get(row["season"]),
                weight=Decimal(row["weight"]),
                replaces=replaced.get(row["replaces"]),
            )
            _write(writer, night, zone, by)


@transaction.atomic
def delete_past_night(night: Night, *, by: Actor) -> None:
    require_role(by, Role.ORGANISER)
    night = _stored(night)
    with writing_nights(night.season_id) as writer:
        _require_open({night.season_id or 0})
        jobs.require_no_import()
        places = list(night.results.values_list("player_id", "place"))
        record(by, gettext_noop("Deleted a past night"), night, day=night.held_at.isoformat(), places=places)
        writer.erase(night)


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
    if not 0 <= night.weight <= MAX_WEIGHT or not all(0 <= amount <= MAX_POINTS for amount in amounts):
        raise Refused(
            _("A multiplier is from 0 to 100, and an amount of chips at most 1,000,000,000."), "bad_amount"
        )
    if night.division and night.division != (night.replaces and night.replaces.division):
        require_division(Lineup(night.season), night.division)
    players = {finish.player_id for finish in night.finishes}
    if len(players) < len(night.finishes) or not players <= members:
        raise Refused(_("List only members of the club, and each of them once."), "bad_players")
    check_places([finish.place for finish in night.finishes if finish.place is not None])


def _as_row(night: PastNight, zone: ZoneInfo) -> Night:
    return Night(
        pk=night.replaces.pk if night.replaces else None,
        season=night.season,
        division=night.division,
        name=tidy(night.name)[:200] or default_night_name(night.game),
        game=night.game,
        # Noon is still the same date if the club later changes its time zone.
        held_at=datetime.combine(night.day, time(12), zone),
        weight=night.weight,
        buy_in=night.buy_in,
    )
