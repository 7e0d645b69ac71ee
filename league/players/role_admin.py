"""The base of every admin page: roles decide who may do what, and a refusal is shown as a sentence."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial, wraps
from typing import Any, cast

from django import forms
from django.contrib import admin, messages
from django.core.exceptions import PermissionDenied
from django.db.models import Model
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path, reverse
from django.utils.http import url_has_allowed_host_and_scheme

from league.players.models import User
from league.players.roles import Role, has_role
from league.players.sent_forms import act_once
from league.refusals import Refused

View = Callable[..., HttpResponse]
ALL_STAFF = tuple(Role)


def actor(request: HttpRequest) -> User:
    """The signed-in user, to pass to a use case as `by`."""
    if not request.user.is_authenticated:
        raise PermissionDenied
    return request.user


def _show_refusal(request: HttpRequest, refusal: Refused, fallback: str) -> HttpResponse:
    messages.error(request, refusal.message)
    came_from = request.headers.get("Referer", "")
    # A refused GET would be refused again if it were sent back to itself.
    loops = request.method == "GET" and came_from == request.build_absolute_uri()
    safe = url_has_allowed_host_and_scheme(came_from, {request.get_host()})
    return redirect(came_from if safe and not loops else fallback)


def role_view(view: View, *roles: Role) -> View:
    """An admin page for these roles. A refusal goes back to the page before, as a message."""

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not has_role(request.user, *roles):
            raise PermissionDenied
        try:
            return act_once(request, partial(view, request, *args, **kwargs))
        except Refused as refusal:
            return _show_refusal(request, refusal, reverse("admin:index"))

    return admin.site.admin_view(guarded)


def admin_page(request: HttpRequest, template: str, title: object, **context: object) -> TemplateResponse:
    return TemplateResponse(
        request, template, {**admin.site.each_context(request), "title": title, **context}
    )


def is_confirmed(request: HttpRequest) -> bool:
    return request.method == "POST" and "confirmed" in request.POST


def confirmation_page(
    request: HttpRequest,
    *,
    title: object,
    consequences: Iterable[object],
    button: object,
    back: str,
    form: forms.BaseForm | None = None,
    danger: bool = False,
    template: str = "admin/players/confirm.html",
    **context: object,
) -> TemplateResponse:
    """Say what will happen. The button posts to the same address, where `is_confirmed` is then true.

    It serves a list's action too: the selection is posted again. A template that extends the
    default one can fill its `preview` block.
    """
    repeated = ("action", "select_across", "_selected_action")
    carried = [(name, value) for name in repeated for value in request.POST.getlist(name)]
    context |= {"consequences": consequences, "button": button, "back": back, "form": form}
    return admin_page(request, template, title, carried=carried, danger=danger, **context)


class RoleAdmin(admin.ModelAdmin):
    """Django's permission rows and `is_superuser` count for nothing here.

    Override `save_model` to call a use case. If it refuses, the form comes back as it was filled in.
    """

    view_roles: Sequence[Role] = ALL_STAFF
    change_roles: Sequence[Role] = ()
    add_roles: Sequence[Role] | None = None
    """The same as `change_roles` unless given."""
    delete_roles: Sequence[Role] = ()

    def has_module_permission(self, request: HttpRequest) -> bool:
        return self.has_view_permission(request)

    def has_view_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return has_role(request.user, *self.view_roles, *self.change_roles)

    def has_add_permission(self, request: HttpRequest) -> bool:
        return has_role(request.user, *(self.change_roles if self.add_roles is None else self.add_roles))

    def has_change_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return has_role(request.user, *self.change_roles)

    def has_delete_permission(self, request: HttpRequest, obj: Model | None = None) -> bool:
        return has_role(request.user, *self.delete_roles)

    def get_actions(self, request: HttpRequest) -> dict[str, Any]:
        return {name: act for name, act in super().get_actions(request).items() if name != "delete_selected"}

    def role_path(self, route: str, view: View, name: str, *roles: Role) -> URLPattern:
        """For `get_urls`: a page named `admin:<app>_<model>_<name>`, by default for `change_roles`."""
        guarded = role_view(view, *(roles or self.change_roles))
        return path(route, guarded, name=f"{self.opts.app_label}_{self.opts.model_name}_{name}")

    def url(self, name: str, *args: object) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_{name}", args=args)

    def changeform_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        page = partial(super().changeform_view, request, *args, **kwargs)
        try:
            return act_once(request, page)
        except Refused as refusal:
            # The first pass was rolled back. The second fails validation, and so shows the form again.
            vars(request)["refusal"] = refusal
            return page()

    def get_form(
        self, request: HttpRequest, obj: Model | None = None, change: bool = False, **kwargs: Any
    ) -> type[forms.ModelForm]:
        form = super().get_form(request, obj, change, **kwargs)
        if not (refusal := vars(request).get("refusal")):
            return form

        def clean(_form: forms.ModelForm) -> None:
            raise forms.ValidationError(refusal.message)

        return cast(type[forms.ModelForm], type(form.__name__, (form,), {"clean": clean}))

    def changelist_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().changelist_view(request, *args, **kwargs)
        except Refused as refusal:
            return _show_refusal(request, refusal, reverse("admin:index"))

    def delete_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        try:
            return super().delete_view(request, *args, **kwargs)
        except Refused as refusal:
            return _show_refusal(request, refusal, self.url("changelist"))
