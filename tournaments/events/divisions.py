"""A night that belongs to one division: who may enter it, and giving a night to another."""

from collections.abc import Iterable

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.audit.trail import record
from league.live.changes import changed
from league.live.jobs import require_no_import
from league.players.club import lock_club
from league.players.models import Player
from league.players.roles import Actor, Role, require_role
from league.refusals import Refused
from league.seasons.divisions.editing import require_division
from league.seasons.divisions.lineup import Lineup
from league.seasons.lifecycle import lock_open_season
from league.seasons.models import Division, Night, Season
from league.seasons.update_table import update_season_table
from tournaments.events.locking import CALENDAR_TOPIC, lock_tournament, save_tournament
from tournaments.events.models import Entry, Tournament
from tournaments.events.validation import BadSettings


def division_of(tournament: Tournament) -> Division | None:
    """None if it feeds them all, or its season has none."""
    return Lineup(tournament.expected_season).division(tournament.division) if tournament.division else None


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
def set_night_division(night: Night, number: int | None, *, by: Actor) -> None:
    """Give a night that has been played to a division, or with None to all. Its places and prizes stay."""
    require_role(by, Role.ORGANISER)
    lock_club()
    played = Tournament.objects.filter(night=night).values_list("pk", flat=True).first()
    tournament = lock_tournament(played) if played else None
    stored = Night.objects.filter(pk=night.pk).select_related("season").first()
    if stored is None or stored.season is None:
        raise Refused(_("The season has no such division."), "no_such_division")
    season = lock_open_season(stored.season)
    require_no_import()
    if number is not None:
        require_division(Lineup(season), number)
    if stored.division == number:
        return
    stored.division = number
    stored.save(update_fields=["division"])
    if tournament:
        tournament.division = number
        save_tournament(tournament)
        changed(CALENDAR_TOPIC)
    update_season_table(season)
    record(by, gettext_noop("Changed a night's division"), stored, division=number)
