from typing import Any

from django.contrib import admin
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.translation import gettext_lazy as _

from league.players.admin_base import RoleAdmin, actor
from league.players.club import SETTINGS, change_club, current_club
from league.players.forms import ClubForm
from league.players.logo import set_logo
from league.players.models import Club
from league.players.roles import Role


@admin.register(Club)
class ClubAdmin(RoleAdmin):
    change_roles = [Role.ORGANISER]
    add_roles = []
    form = ClubForm
    fieldsets = [
        (None, {"fields": ["name", "language", "time_zone"]}),
        (_("Who sees what"), {"fields": ["nicknames_only", "members_only"]}),
        (_("New members"), {"fields": ["open_to_requests", "welcome_chips"]}),
        (_("Open tables"), {"fields": ["allows_open_tables"]}),
        (_("Prizes and disputes"), {"fields": ["pay_automatically", "dispute_hours", "referees_may_play"]}),
    ]

    def get_fieldsets(self, request: HttpRequest, obj: Club | None = None) -> Any:
        club, fields = current_club(), ["about", "colour"]
        if self.has_change_permission(request):
            fields += ["usual_colour"] if club.colour else []
            fields += ["logo", "remove_logo"] if club.logo_digest else ["logo"]
        first, *rest = self.fieldsets
        return [first, (_("How the club looks"), {"fields": fields}), *rest]

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not self.has_view_permission(request):
            raise PermissionDenied
        return redirect(self.url("change", current_club().pk))

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        shown = {"title": _("Club settings"), "subtitle": None, "is_tab": True}
        return super().change_view(request, object_id, extra_context=shown)

    def save_model(self, request: HttpRequest, obj: Club, form: ClubForm, change: bool) -> None:
        typed = form.cleaned_data
        values = {name: typed[name] for name in SETTINGS} | ({"colour": ""} if typed["usual_colour"] else {})
        change_club(by=actor(request), **values)
        if typed["logo"] or typed["remove_logo"]:
            set_logo(typed["logo"], by=actor(request))

    def response_change(self, request: HttpRequest, obj: Club) -> HttpResponse:
        self.message_user(request, _("The settings are saved."), "success")
        return redirect(self.url("change", obj.pk))
