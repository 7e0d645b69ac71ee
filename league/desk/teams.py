"""The desk's pages for teams: the list, one team and its players, and whom each played for on a night."""

from collections.abc import Callable, Mapping, Sequence

from django import forms
from django.contrib import messages
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from league.concurrent_edits import merge_changes
from league.formatting import whole_number
from league.membership import teams
from league.players.admin_base import actor, admin_page, confirmation_page, is_confirmed, staff_path
from league.players.models import Player, Team
from league.players.roles import Role
from league.refusals import Refused, refusal_on
from league.seasons.past_nights import past_nights

NO_TEAM, OWN_TEAM = "none", "own"


class NameForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("name"), max_length=60)


class TickedPlayersForm(forms.Form):
    """Only the ticked players change, so two people can work on one list."""

    def __init__(self, request: HttpRequest, players: Sequence[Player], *, offer_own: bool) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.players = {str(player.pk): player for player in players}
        self.teams = {str(team.pk): team for team in Team.objects.all()}
        self.fields["players"] = forms.MultipleChoiceField(
            choices=list(self.players.items()), error_messages={"required": _("Tick at least one member.")}
        )
        own = [(OWN_TEAM, _("Each player's present team"))] if offer_own else []
        self.fields["team"] = forms.ChoiceField(
            label=_("Put the ticked players in"),
            choices=[("", _("Choose a team")), *self.teams.items(), *own, (NO_TEAM, _("No team"))],
            error_messages={"invalid_choice": _("That team was merged or deleted. Choose another.")},
        )

    def chosen(self) -> dict[int, Team | None]:
        team, ticked = self.cleaned_data["team"], map(self.players.__getitem__, self.cleaned_data["players"])
        return {player.pk: player.team if team == OWN_TEAM else self.teams.get(team) for player in ticked}


def assign_page(
    request: HttpRequest,
    rows: Sequence[tuple[Player, Team | None]],
    save: Callable[[Mapping[int, Team | None]], None],
    *,
    title: str,
    note: str,
    back: str,
    of_a_night: bool = True,
) -> HttpResponse:
    """A list of players with their teams, in which to tick some and give them another."""
    form = TickedPlayersForm(request, [player for player, _team in rows], offer_own=of_a_night)
    form.initial["team"] = request.GET.get("team", "")
    if form.is_valid():
        with refusal_on(form):
            save(form.chosen())
            messages.success(request, _("The teams are saved."))
            return redirect(request.path)
    context = {"rows": rows, "form": form, "note": note, "back": back}
    return admin_page(request, "club_desk/teams/assign.html", title, **context)


def list_page(request: HttpRequest) -> HttpResponse:
    form = NameForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        with refusal_on(form, "name"):
            team = teams.add_team(form.cleaned_data["name"], by=actor(request))
            return redirect(reverse("teams:players", query={"team": team.pk}))
    listed = Team.objects.annotate(size=Count("players", filter=Q(players__retired=False))).order_by("key")
    return admin_page(request, "club_desk/teams/list.html", _("Teams"), teams=listed, form=form)


def players_page(request: HttpRequest) -> HttpResponse:
    players = Player.objects.people().filter(retired=False).select_related("team").order_by("name_key", "pk")
    return assign_page(
        request,
        [(player, player.team) for player in players],
        lambda chosen: teams.set_teams(chosen, by=actor(request)),
        title=_("Who is in which team"),
        note=_("This holds from the next tournament to start. Earlier results keep the team of their day."),
        back=reverse("teams:list"),
        of_a_night=False,
    )


def team_page(request: HttpRequest, pk: int) -> HttpResponse:
    team = get_object_or_404(Team, pk=pk)
    form = NameForm(request.POST if request.method == "POST" else None, initial={"name": team.name})
    merge_changes(form)
    if form.is_valid():
        with refusal_on(form, "name"):
            teams.rename_team(team, form.cleaned_data["name"], by=actor(request))
            messages.success(request, _("The teams are saved."))
            return redirect(request.path)
    players = team.players.filter(retired=False).order_by("name_key", "pk")
    context = {"team": team, "form": form, "players": players, "others": Team.objects.exclude(pk=pk)}
    return admin_page(request, "club_desk/teams/team.html", team.name, **context)


def merge_page(request: HttpRequest, pk: int) -> HttpResponse:
    drop = get_object_or_404(Team, pk=pk)
    if not (keep := Team.objects.filter(pk=whole_number(request.GET.get("into"), max_digits=9)).first()):
        messages.error(request, _("Choose two different teams."))
        return redirect("teams:team", pk)
    if is_confirmed(request):
        teams.merge_teams(keep, drop, by=actor(request))
        messages.success(request, _("The two teams are now one."))
        return redirect("teams:team", keep.pk)
    if reason := teams.why_not_merge_teams(keep, drop):
        raise Refused(reason)
    names = {"kept": keep, "dropped": drop}
    return confirmation_page(
        request,
        title=_("Merge two teams"),
        consequences=[
            _("All players and past results of “%(dropped)s” go to “%(kept)s”.") % names,
            _("Team tables are worked out again, and paid team prizes are corrected. This cannot be undone."),
            _("If the teams were separate until now, move the players instead."),
        ],
        button=_("Merge"),
        back=reverse("teams:team", args=[pk]),
        danger=True,
    )


def delete_page(request: HttpRequest, pk: int) -> HttpResponse:
    team = get_object_or_404(Team, pk=pk)
    if is_confirmed(request):
        teams.delete_team(team, by=actor(request))
        messages.success(request, _("The team is deleted."))
        return redirect("teams:list")
    if reason := teams.why_not_delete_team(team):
        raise Refused(reason)
    counts = {"players": team.players.count(), "results": team.results.count()}
    return confirmation_page(
        request,
        title=f"{_('Delete the team')}: {team}",
        consequences=[
            _("Players left with no team: %(players)s. Past results left with no team: %(results)s.")
            % counts,
            _("It leaves the team tables of open seasons. This cannot be undone."),
        ],
        button=_("Delete the team"),
        back=reverse("teams:team", args=[pk]),
        danger=True,
    )


def past_night_page(request: HttpRequest, pk: int) -> HttpResponse:
    night = get_object_or_404(past_nights(), pk=pk)
    results = night.results.select_related("player__team", "team").order_by("player__name_key", "pk")
    return assign_page(
        request,
        [(result.player, result.team) for result in results],
        lambda chosen: teams.correct_past_teams(night, chosen, by=actor(request)),
        title=f"{_('Teams')}: {night}",
        note=_("This changes the one night only. Team tables and team prizes follow."),
        back=reverse("admin:seasons_night_change", args=[pk]),
    )


pages = [
    staff_path("", list_page, "list", Role.ORGANISER),
    staff_path("players/", players_page, "players", Role.ORGANISER),
    staff_path("<int:pk>/", team_page, "team", Role.ORGANISER),
    staff_path("<int:pk>/merge/", merge_page, "merge", Role.ORGANISER),
    staff_path("<int:pk>/delete/", delete_page, "delete", Role.ORGANISER),
    staff_path("nights/<int:pk>/", past_night_page, "past_night", Role.ORGANISER),
]
