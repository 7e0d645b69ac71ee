"""Adding, renaming, merging and deleting teams, and saying who plays for which.

An entry and a result each hold the team of their day, so a transfer changes only the nights to come.
"""

from collections.abc import Collection, Iterable, Mapping

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league import hooks
from league.audit.trail import record
from league.live.changes import changed
from league.live.jobs import require_no_import
from league.players.club import lock_club
from league.players.models import Player, Team
from league.players.roles import Actor, Role, require_role
from league.players.team_names import team_key, teams_named
from league.refusals import Refused, require_valid
from league.seasons.models import Forfeit, Night, Result, Season, TeamScore
from league.seasons.update_table import lock_seasons, update_season_table
from league.spelling import tidy


def stored_team(team: Team) -> Team:
    """Under the club's lock: the team as it is now."""
    if found := Team.objects.filter(pk=team.pk).first():
        return found
    raise Refused(_("That team was merged or deleted. Choose another."), "not_found")


@transaction.atomic
def add_team(name: str, *, by: Actor) -> Team:
    require_role(by, Role.ORGANISER)
    lock_club()
    _require_free(name)
    _free_former_name(team_key(name))
    return teams_named([name], by=by)[name]


def _require_free(name: str, but: Team | None = None) -> None:
    if (other := Team.objects.filter(key=team_key(name)).first()) and other != but:
        message = _("There is already a team “%(name)s”. Choose another name, or merge the two.")
        raise Refused(message % {"name": other}, "name_taken")


def _free_former_name(key: str) -> None:
    for team in Team.objects.all():
        if key in team.former_keys:
            team.former_keys.remove(key)
            team.save(update_fields=["former_keys"])


@transaction.atomic
def rename_team(team: Team, name: str, *, by: Actor) -> Team:
    """Past results show the new name. A roster with the old one still finds the team."""
    require_role(by, Role.ORGANISER)
    lock_club()
    _require_free(name, but=team)
    _free_former_name(key := team_key(name))
    team = stored_team(team)
    if team.name != tidy(name):
        team.former_keys = sorted({*team.former_keys, team.key} - {key})
        team.name, team.key = tidy(name), key
        require_valid(team, ["name"])
        team.save()
        record(by, gettext_noop("Renamed a team"), team)
        changed(*(f"season:{pk}" for pk in set(team.scores.values_list("season_id", flat=True))))
    return team


def set_team(player: Player, team: Team | None, *, by: Actor) -> None:
    set_teams({player.pk: team}, by=by)
    player.team = team


@transaction.atomic
def set_teams(teams: Mapping[int, Team | None], *, by: Actor) -> None:
    """Put players, by id, in teams. Their entries follow in the tournaments that have not started."""
    require_role(by, Role.ORGANISER)
    lock_club()
    moved = []
    for team in dict.fromkeys(teams.values()):
        joining = Player.objects.filter(pk__in=[pk for pk in teams if teams[pk] == team])
        if ids := list(joining.exclude(team=team and stored_team(team)).values_list("pk", flat=True)):
            Player.objects.filter(pk__in=ids).update(team=team)
            act = (
                gettext_noop("Put players in a team") if team else gettext_noop("Took players out of a team")
            )
            record(by, act, team, players=ids)
            moved += ids
    if moved:
        hooks.follow_teams(moved)


@transaction.atomic
def set_teams_by_name(names: Mapping[int, str], *, by: Actor) -> None:
    """As `set_teams`, adding the teams that are new. An empty name changes nothing."""
    if named := {pk: name for pk, name in names.items() if name}:
        teams = teams_named(named.values(), by=by)
        set_teams({pk: teams[name] for pk, name in named.items()}, by=by)


@transaction.atomic
def correct_past_teams(night: Night, teams: Mapping[int, Team | None], *, by: Actor) -> None:
    """Say whom players, by id, played for on a night that was typed in or imported."""
    require_role(by, Role.ORGANISER)
    lock_club()
    require_no_import()
    if not Night.objects.filter(pk=night.pk, played_on_site=False).exists():
        raise Refused(
            _("Only a night that was played without the site can be changed here."), "not_results_only"
        )
    seasons = lock_seasons(Night.objects.filter(pk=night.pk).values_list("season_id", flat=True))
    if any(season.is_closed for season in seasons):
        raise Refused(_("This season is closed. Reopen it to change it."), "season_closed")
    moved = [
        pk
        for pk, team in teams.items()
        if night.results.filter(player=pk).exclude(team=team and stored_team(team)).update(team=team)
    ]
    if moved:
        record(by, gettext_noop("Corrected the teams of a night"), night, players=moved)
        for season in seasons:
            update_season_table(season)


def why_not_merge_teams(keep: Team, drop: Team) -> str:
    """A sentence, or "" if they can become one."""
    if keep == drop:
        return _("Choose two different teams.")
    closed = Season.objects.exclude(closed_at=None)
    if season := closed.filter(team_scores__team=keep).filter(team_scores__team=drop).first():
        message = _(
            "Both teams are in the table of “%(name)s”. Reopen that season, merge them, and close it again."
        )
        return message % {"name": season}
    return ""


@transaction.atomic
def merge_teams(keep: Team, drop: Team, *, by: Actor) -> Team:
    """Two names of one team become one, on every night. Team tables and team prizes follow."""
    require_role(by, Role.ORGANISER)
    lock_club()
    require_no_import()
    keep, drop = stored_team(keep), stored_team(drop)
    seasons = _lock_history([keep, drop])
    if reason := why_not_merge_teams(keep, drop):
        raise Refused(reason, "cannot_merge")
    keep.former_keys = sorted({*keep.former_keys, *drop.former_keys, drop.key})
    keep.save(update_fields=["former_keys"])
    record(by, gettext_noop("Merged two teams"), keep, name=drop.name)
    _replace(drop, keep, seasons, by)
    return keep


def why_not_delete_team(team: Team) -> str:
    """A sentence, or "" if no final table would lose it."""
    closed = Season.objects.exclude(closed_at=None).filter(team_scores__team=team).first()
    if name := closed or hooks.night_with_team_table(team):
        message = _(
            "This team is in the team table of “%(name)s”. Merge it into another, "
            "or take its players out and leave it for the record."
        )
        return message % {"name": name}
    return ""


@transaction.atomic
def delete_team(team: Team, *, by: Actor) -> None:
    """Its players and their results stay, with no team."""
    require_role(by, Role.ORGANISER)
    lock_club()
    require_no_import()
    team = stored_team(team)
    seasons = _lock_history([team])
    if reason := why_not_delete_team(team):
        raise Refused(reason, "cannot_delete")
    players = list(team.players.values_list("pk", flat=True))
    record(by, gettext_noop("Deleted a team"), None, name=team.name, players=players)
    _replace(team, None, seasons, by)


def _lock_history(teams: Collection[Team]) -> list[Season]:
    hooks.lock_tournaments_of_teams(teams)
    return lock_seasons(Season.objects.values_list("pk", flat=True))


def _replace(old: Team, new: Team | None, seasons: Iterable[Season], by: Actor) -> None:
    for model in (Player, Result, Forfeit):
        model.objects.filter(team=old).update(team=new)
    if new:
        TeamScore.objects.filter(team=old).update(team=new)
    for season in seasons:
        if season.team_best:
            update_season_table(season)
    hooks.replace_team(old, new, by)
    old.delete()
