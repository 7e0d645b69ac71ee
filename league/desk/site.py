"""Django's admin as the staff's desk: its home page and its menu."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from django.contrib import admin
from django.http import HttpRequest
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop, pgettext_lazy

from league import hooks
from league.audit.trail import record
from league.desk.sections import CLUB, all_sections
from league.hooks import Link
from league.live.room import room
from league.live.site_url import outside_visit
from league.players.models import User
from league.players.roles import Role, has_role


class MenuGroup(NamedTuple):
    """A link of the menu. It opens the first of its `links`, and they are one another's tabs."""

    title: str
    links: list[Link]


class DeskSite(admin.AdminSite):
    site_title = site_header = _("Staff desk")
    index_title = pgettext_lazy("the desk's home", "Today")
    index_template = "club_desk/home.html"
    password_change_template = "club_desk/password_change.html"

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        self.disable_action("delete_selected")

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        context = super().each_context(request)
        if request.user.is_authenticated and context["has_permission"]:
            menu = build_menu(request.user, context["available_apps"])
            here = nearest_link(request.path, menu) or nearest_link(parent_of(request.path), menu)
            group = next((group for group in menu if here in group.links), None)
            is_tab = here is not None and here.url == request.path
            context |= {"desk_menu": menu, "desk_here": here, "desk_group": group, "is_tab": is_tab}
        return context

    def password_change(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> TemplateResponse:
        assert request.user.is_authenticated
        response = super().password_change(request, extra_context)
        if response.status_code == 302:
            record(request.user, gettext_noop("Set a new password"), request.user)
        return response

    def app_index(self, request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        """Django needs this address, but its list of an app's models would only repeat the menu."""
        return redirect("admin:index")

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        user = request.user
        assert user.is_authenticated
        sections = [section for section in all_sections() if section.is_for(user)]
        waiting = [item for section in sections for item in section.waiting(user)]
        shortcuts = [Link(label, reverse(name)) for one in sections for name, label in one.shortcuts.items()]
        waiting.sort(key=lambda item: not item.urgent)
        steps = hooks.first_night_checklist(user)
        under_way = any(step.done for step in steps)
        next_step = next((step for step in steps if not (step.done or (step.may_skip and under_way))), None)
        context: dict[str, Any] = {"waiting": waiting, "checklist": steps, "next_step": next_step}
        if room.port and has_role(user, Role.ORGANISER) and not outside_visit(request):
            context["room"] = room
        context |= {"shortcuts": shortcuts, "is_home": True}
        return super().index(request, context | (extra_context or {}))


def build_menu(user: User, apps: Iterable[Mapping[str, Any]]) -> list[MenuGroup]:
    """`apps` is Django's own list, which holds only what this user may view."""
    unplaced = {
        model["model"]._meta.label_lower: Link(model["name"], model["admin_url"])
        for app in apps
        for model in app["models"]
        if model["admin_url"]
    }
    named = {name for section in all_sections() for name in section.models}
    groups: dict[str, list[Link]] = {}
    for section in all_sections():
        links = [
            unplaced.pop(label)
            for name in section.models
            for label in list(unplaced)
            if label == name or (label not in named and label.startswith(f"{name}."))
        ]
        if section.is_for(user):
            links += [Link(label, reverse(name)) for name, label in section.pages.items()]
        groups.setdefault(str(section.title), []).extend(links)
    groups[str(CLUB)] += unplaced.values()
    return [MenuGroup(title, links) for title, links in groups.items() if links]


def parent_of(path: str) -> str:
    """The tab that a page belongs under although its address does not say so, or an empty string."""
    parents = (item for section in all_sections() for item in section.parents.items())
    return next((reverse(name) for prefix, name in parents if path.startswith(prefix)), "")


def nearest_link(path: str, menu: Iterable[MenuGroup]) -> Link | None:
    """The menu's link to this page, or to the closest page above it."""
    above = [link for group in menu for link in group.links if path.startswith(link.url)]
    return max(above, key=lambda link: len(link.url), default=None)
