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
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from league.concurrent_edits import SHOWN, merge_changes
from league.players.club import lock_club
from league.players.double_submit import act_once
from league.players.models import User
from league.players.roles import Role, has_role
from league.previews import PROMISED, act_as_promised, promise_of
from league.refusals import Refused

View = Callable[..., HttpResponse]
ByRow = Callable[[int], object]
"""Takes the `pk` in a page's address."""

RETRANSLATED = (
    gettext_noop("The {name} “{obj}” was added successfully."),
    gettext_noop("The {name} “{obj}” was added successfully. You may add another {name} below."),
    gettext_noop("The {name} “{obj}” was changed successfully."),
    gettext_noop("The %(name)s “%(obj)s” was deleted successfully."),
)
"""Django's strings that our catalogue overrides: its Russian takes every object for a masculine noun."""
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


def outside_transaction(view: View) -> View:
    """Mark a view whose slow work, such as a search for seating, must not keep other writers waiting.

    A repeat that comes while the first is still at work reaches the view, whose use case must cope with it.
    """
    vars(view)["outside_transaction"] = True
    return view


def role_view(view: View, *roles: Role, lock: ByRow | None = None, first: ByRow | None = None) -> View:
    """An admin page for these roles. A refusal goes back to the page before, as a message.

    A form acts once, in one transaction. `lock` takes the row that the address names, if the club's lock does
    not cover it, and `first` is slow work to be done before the transaction.
    """
    is_atomic = not getattr(view, "outside_transaction", False)

    @wraps(view)
    def guarded(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        if not has_role(request.user, *roles):
            raise PermissionDenied

        def act() -> HttpResponse:
            if is_atomic and request.POST.keys() & {SHOWN, PROMISED}:
                # Lock first, so that the data cannot change between checking the form against it and saving.
                lock_club()
                if lock and "pk" in kwargs:
                    lock(kwargs["pk"])
            return act_as_promised(request, lambda asked: view(asked, *args, **kwargs))

        try:
            if first and request.method == "POST":
                first(kwargs["pk"])
            return act_once(request, act, atomic=is_atomic)
        except Refused as refusal:
            return _show_refusal(request, refusal, reverse("admin:index"))

    return admin.site.admin_view(guarded)


def staff_path(
    route: str, view: Callable[..., Any], name: str, *roles: Role, **arguments: object
) -> URLPattern:
    """The address of a page for these roles. The view is also given `arguments`."""
    return path(route, role_view(view, *roles), arguments, name=name)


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
    figures: Iterable[object] = (),
    template: str = "admin/players/confirm.html",
    **context: object,
) -> TemplateResponse:
    """Say what will happen. The button posts to the same address, where `is_confirmed` is then true.

    It serves a list's action too: the selection is posted again. A template that extends the
    default one can fill its `preview` block, and what that promises goes into `figures`.
    If the page would say something else by the time that it is confirmed, `role_view` asks again.
    """
    consequences = list(consequences)
    if request.method != "POST" or PROMISED in request.POST:
        context[PROMISED] = promise_of(title, *consequences, *figures)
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

    def lock_row(self, pk: int) -> None:
        """Override it where a row can change without the club's lock."""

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

    def get_urls(self) -> list[URLPattern]:
        """Django's history is left out, and not written: it sees only these forms, and the trail sees all."""
        return [url for url in super().get_urls() if not str(url.name).endswith("_history")]

    def _log_nothing(self, *args: Any, **kwargs: Any) -> Any:
        return None

    log_addition = log_change = log_deletions = _log_nothing

    def role_path(
        self, route: str, view: View, name: str, *roles: Role, first: ByRow | None = None
    ) -> URLPattern:
        """For `get_urls`: a page named `admin:<app>_<model>_<name>`, by default for `change_roles`."""
        guarded = role_view(view, *(roles or self.change_roles), lock=self.lock_row, first=first)
        return path(route, guarded, name=f"{self.opts.app_label}_{self.opts.model_name}_{name}")

    def url(self, name: str, *args: object) -> str:
        return reverse(f"admin:{self.opts.app_label}_{self.opts.model_name}_{name}", args=args)

    def changeform_view(
        self, request: HttpRequest, object_id: str | None = None, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        page = partial(super().changeform_view, request, object_id, *args, **kwargs)

        def save() -> HttpResponse:
            if object_id and SHOWN in request.POST and self.has_change_permission(request):
                lock_club()
                edited = self.get_object(request, object_id)
                if edited and not self.has_change_permission(request, edited):
                    messages.error(request, _("This can no longer be changed, so nothing was saved."))
                    return redirect(self.url("change", edited.pk))
                if edited:
                    self.lock_row(edited.pk)
            return page()

        try:
            return act_once(request, save)
        except Refused as refusal:
            # The first pass was rolled back. The second fails validation, and so shows the form again.
            vars(request)["refusal"] = refusal
            return page()

    def get_form(
        self, request: HttpRequest, obj: Model | None = None, change: bool = False, **kwargs: Any
    ) -> type[forms.ModelForm]:
        form = super().get_form(request, obj, change, **kwargs)

        def build(built: forms.ModelForm, *args: Any, **kwargs: Any) -> None:
            form.__init__(built, *args, **kwargs)
            if obj is not None:
                merge_changes(built)
            if refusal := vars(request).get("refusal"):
                built.add_error(None, refusal.message)

        return cast(type[forms.ModelForm], type(form.__name__, (form,), {"__init__": build}))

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
