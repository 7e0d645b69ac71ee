"""The admin's pages for seasons, and for the opening points that players bring into one."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db import models
from django.db.models import Count, ForeignKey, Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext

from league import hooks
from league.players.admin_base import RoleAdmin, actor, confirmation_page, is_confirmed
from league.players.forms import MemberField
from league.players.models import Player, Team
from league.players.roles import Role
from league.refusals import Refused
from league.seasons.importing import counted_twice_message, players_of_past_nights
from league.seasons.lifecycle import EDITABLE_FIELDS, only_open_season, reopen_season, save_season
from league.seasons.models import OpeningPoints, Season
from league.seasons.opening_points import Opening, set_opening_points
from league.seasons.schemes import FIXED_TABLE, SCHEMES


class ReopenForm(forms.Form):
    reason = forms.CharField(label=_("reason"), max_length=500)


class DayInput(forms.DateInput):
    """The browser's own date picker, which speaks ISO in every language."""

    input_type = "date"

    def __init__(self) -> None:
        super().__init__(format="%Y-%m-%d")


@admin.register(Season)
class SeasonAdmin(RoleAdmin):
    change_roles = (Role.ORGANISER,)
    list_display = ["name", "state", "starts_on", "scheme", "tournaments"]
    formfield_overrides = {models.DateField: {"widget": DayInput}}
    change_form_template = "admin/seasons/season_form.html"

    class Media:
        js = ["seasons/season-form.js"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Season]:
        seasons: QuerySet[Season] = super().get_queryset(request).annotate(night_count=Count("nights"))
        return seasons.order_by("-starts_on", "-id")

    def get_fields(self, request: HttpRequest, obj: Season | None = None) -> list[Any]:
        has_teams = Team.objects.exists() or (obj and obj.team_best)
        unused = set() if has_teams else {"team_best"}
        # While the season is open, the page's script hides these.
        if obj and obj.is_closed and obj.scheme != FIXED_TABLE:
            unused |= {"place_points", "turning_up_points"}
        return [name for name in EDITABLE_FIELDS if name not in unused]

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if season := context["original"]:
            context["links"] = hooks.season_links(season, actor(request))
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(description=_("state"))
    def state(self, season: Season) -> str:
        if season.is_closed:
            return format_html('<span class="badge">{}</span>', pgettext("season", "Closed"))
        return format_html('<span class="badge badge-good">{}</span>', pgettext("season", "Open"))

    @admin.display(description=_("Tournaments"))
    def tournaments(self, season: Season) -> int:
        return int(vars(season)["night_count"])

    def formfield_for_choice_field(self, db_field: models.Field, request: HttpRequest, **kwargs: Any) -> Any:
        choices = [(name, f"{scheme.label}. {scheme.explanation}") for name, scheme in SCHEMES.items()]
        return db_field.formfield(choices=choices, widget=forms.RadioSelect({"class": "radiolist"}))

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        is_closed = isinstance(obj, Season) and obj.is_closed
        return not is_closed and super().has_change_permission(request, obj)

    def save_model(self, request: HttpRequest, obj: Season, form: forms.ModelForm, change: bool) -> None:
        save_season(obj, by=actor(request))

    def get_urls(self) -> list[URLPattern]:
        return [
            self.role_path("<int:pk>/reopen/", self.reopen_view, "reopen"),
            *super().get_urls(),
        ]

    def reopen_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        season = get_object_or_404(Season, pk=pk)
        form = ReopenForm(request.POST if is_confirmed(request) else None)
        if form.is_valid():
            reopen_season(season, reason=form.cleaned_data["reason"], by=actor(request))
            messages.success(request, _("The season is open again."))
            return redirect(self.url("change", pk))
        consequences = [_("Its table is worked out again, with every result and ruling since it closed.")]
        if season.next_season_id:
            consequences.append(_("Nobody's division in the next season changes until you close it again."))
        return confirmation_page(
            request,
            title=_("Reopen “%(season)s”?") % {"season": season},
            consequences=consequences,
            button=_("Reopen the season"),
            back=self.url("change", pk),
            form=form,
        )


class OpeningPointsForm(forms.ModelForm):
    count_both = forms.BooleanField(
        label=_("They are different games: count both"), required=False, widget=forms.HiddenInput
    )

    def clean(self) -> None:
        super().clean()
        season, player = self.cleaned_data.get("season"), self.cleaned_data.get("player")
        if season and player and player.pk in players_of_past_nights(season):
            self.fields["count_both"].widget = forms.CheckboxInput()
            if not self.cleaned_data["count_both"]:
                raise forms.ValidationError(counted_twice_message([player]))


@admin.register(OpeningPoints)
class OpeningPointsAdmin(RoleAdmin):
    view_roles = change_roles = delete_roles = (Role.ORGANISER,)
    list_display = ["member", "shown_points", "played", "season"]
    list_select_related = ["player", "season"]
    ordering = ["-season__starts_on", "season", "-points"]
    form = OpeningPointsForm
    fields = ["season", "player", "points", "played", "count_both"]
    change_list_template = "admin/seasons/opening_list.html"

    @admin.display(description=_("player"), ordering="player__name_key")
    def member(self, opening: OpeningPoints) -> str:
        return opening.player.full_label

    @admin.display(description=_("points"), ordering="points")
    def shown_points(self, opening: OpeningPoints) -> float:
        return float(opening.points)

    def get_readonly_fields(self, request: HttpRequest, obj: Model | None = None) -> list[str]:
        return ["season", "player"] if obj else []

    def formfield_for_foreignkey(self, db_field: ForeignKey, request: HttpRequest, **kwargs: Any) -> Any:
        if db_field.name == "player":
            return MemberField(Player.objects.members(), label=_("Player"))
        return db_field.formfield(queryset=Season.objects.filter(closed_at=None), initial=only_open_season())

    def save_model(
        self, request: HttpRequest, obj: OpeningPoints, form: forms.ModelForm, change: bool
    ) -> None:
        opening = Opening(obj.points, obj.played)
        set_opening_points(obj.season, {obj.player_id: opening}, by=actor(request))
        if not (stored := obj.season.opening_points.filter(player=obj.player).first()):
            raise Refused(_("Type the points. To take away those that a player carried over, delete them."))
        obj.pk = stored.pk

    def delete_model(self, request: HttpRequest, obj: OpeningPoints) -> None:
        set_opening_points(obj.season, {obj.player_id: Opening()}, by=actor(request))
