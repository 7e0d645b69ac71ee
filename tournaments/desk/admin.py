"""The list of tournaments, and the addresses of the pages that run one."""

from datetime import datetime
from functools import partial

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import Case, F, Model, QuerySet, When
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _

from league.players.role_admin import RoleAdmin
from league.players.roles import Role
from tournaments.desk import night_page, scheduling_pages
from tournaments.desk.calendar import admin as series_admin  # noqa: F401 - registers its pages
from tournaments.desk.control_room.urls import DIRECTORS, control_room_urls
from tournaments.desk.door.urls import door_urls
from tournaments.desk.seasons import nights
from tournaments.events.advancing import plan_ahead
from tournaments.events.field_size import FIELD_SIZE
from tournaments.events.locking import lock_tournament
from tournaments.events.models import Tournament
from tournaments.events.models.tournament import HELD_AT


class TournamentList(ChangeList):
    def url_for_result(self, result: Model) -> str:
        assert isinstance(result, Tournament)
        return night_page.night_url(result)


@admin.register(Tournament)
class TournamentAdmin(RoleAdmin):
    view_roles = DIRECTORS
    change_roles = (Role.ORGANISER,)
    list_display = ["name", "state", "start", "game", "players"]
    list_filter = ["status", "game", "season"]
    list_per_page = 50
    show_facets = admin.ShowFacets.NEVER
    change_list_template = "desk/tournament_list.html"

    def lock_row(self, pk: int) -> None:
        lock_tournament(pk)

    def get_changelist(self, request: HttpRequest, **kwargs: object) -> type[ChangeList]:
        return TournamentList

    def get_queryset(self, request: HttpRequest) -> QuerySet[Tournament]:
        """What is not over, soonest first, and then the past, latest first."""
        ahead = Case(When(finished_at=None, then=HELD_AT))
        tournaments = night_page.managed().annotate(field_size=FIELD_SIZE, ahead=ahead)
        return tournaments.order_by(F("ahead").asc(nulls_last=True), HELD_AT.desc())

    @admin.display(description=_("status"))
    def state(self, tournament: Tournament) -> str:
        return render_to_string("components/tournament_badge.html", {"tournament": tournament})

    @admin.display(description=_("start time"), ordering=HELD_AT)
    def start(self, tournament: Tournament) -> datetime:
        return tournament.held_at

    @admin.display(description=_("players"))
    def players(self, tournament: Tournament) -> int:
        return int(vars(tournament)["field_size"])

    def get_urls(self) -> list[URLPattern]:
        """Of Django's own pages only the list is kept, so nothing is written but by a use case."""
        plan_seating = partial(plan_ahead, due_only=False)
        return [
            self.role_path("", self.changelist_view, "changelist", *DIRECTORS),
            *control_room_urls(self),
            *door_urls(self),
            self.role_path("add/", scheduling_pages.settings_page, "add"),
            self.role_path("<int:pk>/", night_page.night_page, "night", *DIRECTORS),
            self.role_path("<int:pk>/change/", scheduling_pages.settings_page, "change"),
            self.role_path("<int:pk>/season/", nights.move_page, "season"),
            self.role_path("<int:pk>/enter/", scheduling_pages.enter_page, "enter"),
            self.role_path("<int:pk>/start/", night_page.start_page, "start", first=plan_seating),
            self.role_path("<int:pk>/pause/", night_page.pause_now, "pause", *DIRECTORS),
            self.role_path("<int:pk>/resume/", night_page.resume_now, "resume", *DIRECTORS),
            self.role_path("<int:pk>/withdraw/<int:entry_id>/", night_page.withdraw_page, "withdraw"),
            self.role_path("<int:pk>/cancel/", night_page.cancel_page, "cancel"),
        ]
