"""Typing in one player's opening points."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import ForeignKey, Model
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from league.players.admin_base import RoleAdmin, actor
from league.players.forms import MemberField
from league.players.models import Player
from league.players.roles import Role
from league.refusals import Refused
from league.seasons.lifecycle import only_open_season
from league.seasons.models import OpeningPoints, Season
from league.seasons.opening_points import Opening, set_opening_points


@admin.register(OpeningPoints)
class OpeningPointsAdmin(RoleAdmin):
    view_roles = change_roles = delete_roles = (Role.ORGANISER,)
    list_display = ["member", "shown_points", "played", "season"]
    list_select_related = ["player", "season"]
    ordering = ["-season__starts_on", "season", "-points"]
    fields = ["season", "player", "points", "played"]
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
            raise Refused(_("Type the points. To take a player's opening points away, delete them."))
        obj.pk = stored.pk

    def delete_model(self, request: HttpRequest, obj: OpeningPoints) -> None:
        set_opening_points(obj.season, {obj.player_id: Opening()}, by=actor(request))
