"""Django's admin as the staff's desk.

Django loads this module before any model, so whatever reads one is imported where it is used.
"""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop


class DeskSite(admin.AdminSite):
    site_title = site_header = index_title = _("Staff desk")
    index_template = "desk/home.html"
    password_change_template = "desk/password_change.html"

    def __init__(self, name: str = "admin") -> None:
        super().__init__(name)
        self.disable_action("delete_selected")

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        from tournaments.desk.menu import build_menu, link_to

        context = super().each_context(request)
        if request.user.is_authenticated and context["has_permission"]:
            menu = build_menu(request.user, context["available_apps"])
            context |= {"desk_menu": menu, "desk_here": link_to(request.path, menu)}
        return context

    def password_change(
        self, request: HttpRequest, extra_context: dict[str, Any] | None = None
    ) -> TemplateResponse:
        from league.audit.trail import record

        assert request.user.is_authenticated
        response = super().password_change(request, extra_context)
        if response.status_code == 302:
            record(request.user, gettext_noop("Set a new password"), request.user)
        return response

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> TemplateResponse:
        from tournaments.desk.checklist import checklist
        from tournaments.desk.topics import all_topics

        user = request.user
        assert user.is_authenticated
        waiting = [item for topic in all_topics() for item in topic.waiting(user)]
        waiting.sort(key=lambda item: not item.urgent)
        steps = checklist(user)
        next_step = next((step for step in steps if not step.done), None)
        context = {"waiting": waiting, "checklist": steps, "next_step": next_step}
        return super().index(request, context | (extra_context or {}))
