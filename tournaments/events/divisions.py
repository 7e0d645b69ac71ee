"""A night that belongs to one division: who may enter it, and giving a night to another."""

from collections.abc import Iterable, Mapping, Sequence

from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.live.jobs import require_no_import
from league.players.club import lock_club
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from league.seasons.divisions.editing import require_division, set_divisions
from league.seasons.divisions.lineup import Lineup
from league.seasons.lifecycle import lock_open_season
from league.seasons.models import Division, Season
from league.seasons.update_table import update_season_table
from league.spelling import tidy
from tournaments.events.locking import lock_tournament, save_tournament
from tournaments.events.models import Entry, Tournament
from tournaments.events.validation import BadSettings


def division_of(tournament: Tournament) -> Division | None:
    """None if it feeds them all, or its season has none."""
    return Lineup(tournament.expected_season).division(tournament.division) if tournament.division else None


@transaction.atomic
def change_divisions(season: Season, divisions: Sequence[Division], *, by: Actor) -> None:
    """Set them, and tell calendars of the nights whose division is renamed. Those are locked first."""
    require_role(by, Role.ORGANISER)
    lock_club()
    before = set(season.divisions.values_list("number", "name"))
    after = {(number, tidy(one.name)) for number, one in enumerate(divisions, 1)}
    nights = Tournament.objects.filter(
        Q(season=season) | Q(season=None), division__in=[number for number, _name in before ^ after]
    )
    for night in nights.order_by("pk").select_for_update(no_key=True):
        if night.expected_season == season:
            night.revise(timezone.now())
            night.save(update_fields=["revision", "revised_at"])
    set_divisions(season, divisions, by=by)


def require_known_division(tournament: Tournament) -> None:
    """A night in no season may name one too: as a season's final, it then takes that division's leaders."""
    is_in_no_season = tournament.season_chosen and tournament.season is None
    if tournament.division and not (is_in_no_season or division_of(tournament)):
        raise BadSettings({"division": _("The season has no such division.")})


def outsiders(tournament: Tournament, player_ids: Iterable[int]) -> set[int]:
    """The members among these who earn no season points in it, because it is another division's night."""
    if not tournament.division:
        return set()
    lineup = Lineup(tournament.expected_season)
    members = Player.objects.members().filter(pk__in=player_ids).values_list("pk", flat=True)
    return {pk for pk in members if not lineup.counts_for(pk, tournament.division)}


def why_outsiders_ask(tournament: Tournament) -> str:
    """They may not enter by themselves, but the organiser can enter them."""
    message = _("This night is for “%(division)s”. To play without season points, ask at the desk.")
    return message % {"division": division_of(tournament)}


def entries_of_outsiders(season: Season) -> list[Entry]:
    """In the season's nights that are still to come or in play."""
    if not (lineup := Lineup(season)):
        return []
    entries = Entry.objects.current().filter(
        tournament__season=season,
        tournament__division__isnull=False,
        tournament__status__in=(Tournament.Status.SCHEDULED, Tournament.Status.RUNNING),
        player__in=Player.objects.members(),
    )
    entries = entries.select_related("player", "tournament").order_by("tournament__starts_at", "pk")
    return [entry for entry in entries if not lineup.counts_for(entry.player_id, entry.tournament.division)]


@transaction.atomic
def set_night_divisions(season: Season, numbers: Mapping[int, int | None], *, by: Actor) -> None:
    """Give played nights, by id, to a division, or with None to all. Their places and prizes stay."""
    require_role(by, Role.ORGANISER)
    lock_club()
    played = Tournament.objects.filter(night__in=numbers).order_by("pk").values_list("pk", flat=True)
    tournaments = {one.night_id: one for one in map(lock_tournament, played)}
    season = lock_open_season(season)
    require_no_import()
    lineup, nights = Lineup(season), season.nights.in_bulk(numbers)
    if len(nights) < len(numbers):
        raise Refused(_("The preview has changed. Look it over and confirm again."), "stale_preview")
    for number in filter(None, numbers.values()):
        require_division(lineup, number)
    moving = [night for night in nights.values() if night.division != numbers[night.pk]]
    for night in moving:
        night.division = numbers[night.pk]
        night.save(update_fields=["division"])
        if tournament := tournaments.get(night.pk):
            tournament.division = night.division
            save_tournament(tournament)
        record(by, gettext_noop("Changed a night's division"), night, division=night.division)
    if moving:
        update_season_table(season)
