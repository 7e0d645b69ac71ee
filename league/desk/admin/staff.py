from importlib import import_module
from typing import Any

from django import forms
from django.contrib import admin
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.models import Group
from django.db.models import Model, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern
from django.utils.html import format_html
from django.utils.translation import gettext_lazy as _

from league.players.admin_base import RoleAdmin, actor, confirmation_page, is_confirmed
from league.players.forms import NewPasswordForm, NewStaffForm, StaffForm
from league.players.models import User
from league.players.roles import Role
from league.players.staff import add_staff, change_staff, set_staff_password
from league.refusals import refusal_on

# The three roles are fixed, and permission rows count for nothing. Django registers groups on import.
import_module("django.contrib.auth.admin")
admin.site.unregister(Group)


@admin.register(User)
class StaffAdmin(RoleAdmin):
    view_roles = change_roles = [Role.ORGANISER]
    form = StaffForm
    list_display = ["sign_in_name", "role_names", "plays_as", "switched_on", "last_login"]
    change_list_template = "admin/players/staff_list.html"
    change_form_template = "admin/players/staff_form.html"
    readonly_fields = ["new_password"]
    ordering = ["-is_active", "username"]
    actions = None

    def get_queryset(self, request: HttpRequest) -> QuerySet[User]:
        return User.objects.filter(is_staff=True).select_related("player").prefetch_related("groups")

    def get_fields(self, request: HttpRequest, obj: User | None = None) -> list[Any]:
        if obj is None:
            return ["username", "password", "password_again", "roles", "player"]
        return ["username", "roles", "player", "is_active", "new_password"]

    def get_form(
        self, request: HttpRequest, obj: Model | None = None, change: bool = False, **kwargs: Any
    ) -> type[forms.ModelForm]:
        return super().get_form(request, obj, change, form=StaffForm if obj else NewStaffForm, **kwargs)

    def save_model(self, request: HttpRequest, obj: User, form: StaffForm, change: bool) -> None:
        answers = form.cleaned_data
        shared = {name: answers[name] for name in ("username", "roles", "player")}
        if change:
            change_staff(obj, **shared, is_active=answers["is_active"], by=actor(request))
        else:
            obj.pk = add_staff(**shared, password=answers["password"], by=actor(request)).pk

    def response_post_save_change(self, request: HttpRequest, obj: User) -> Any:
        # An organiser may have just given up the role that this list needs.
        return redirect("admin:index" if obj == request.user else self.url("changelist"))

    def get_urls(self) -> list[URLPattern]:
        return [self.role_path("<int:pk>/password/", self.password_view, "password"), *super().get_urls()]

    def password_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        user = get_object_or_404(self.get_queryset(request), pk=pk)
        form = NewPasswordForm(request.POST if is_confirmed(request) else None)
        if form.is_valid():
            with refusal_on(form, "password"):
                user = set_staff_password(user, form.cleaned_data["password"], by=actor(request))
                if user == request.user:
                    update_session_auth_hash(request, user)
                self.message_user(request, _("The new password is set."), "success")
                return redirect(self.url("changelist"))
        return confirmation_page(
            request,
            title=_("A new password for %(name)s") % {"name": user.username},
            consequences=[_("The old password stops working, and other devices are signed out.")],
            button=_("Set the password"),
            back=self.url("change", pk),
            form=form,
        )

    @admin.display(description=_("Sign-in name"), ordering="username")
    def sign_in_name(self, user: User) -> str:
        return user.username

    @admin.display(description=_("Roles"))
    def role_names(self, user: User) -> str:
        held = {group.name for group in user.groups.all()}
        return ", ".join(str(role.label) for role in Role if role in held)

    @admin.display(description=_("Plays as"))
    def plays_as(self, user: User) -> str | None:
        return user.player.full_label if user.player else None

    @admin.display(description=_("Switched on"), ordering="is_active")
    def switched_on(self, user: User) -> str:
        return str(_("Yes") if user.is_active else _("No"))

    @admin.display(description=_("Password"))
    def new_password(self, user: User) -> str:
        return format_html('<a href="{}">{}</a>', self.url("password", user.pk), _("Set a new one"))
