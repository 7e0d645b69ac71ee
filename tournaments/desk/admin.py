"""The lists of tournaments and of series, and the addresses of the pages that run them."""

from datetime import datetime
from functools import partial

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import Case, F, Model, QuerySet, When
from django.http import HttpRequest
from django.template.loader import render_to_string
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _

from league.players.admin_base import RoleAdmin
from league.players.roles import Role
from tournaments.desk.seasons import views
from tournaments.desk.urls import DIRECTORS, control_room_urls, door_urls
from tournaments.desk.views import control_room, scheduling
from tournaments.desk.views import series as pages
from tournaments.events.advancing import plan_ahead
from tournaments.events.locking import lock_tournament
from tournaments.events.models import Series, Tournament
from tournaments.events.models.tournament import HELD_AT
from tournaments.events.querysets import FIELD_SIZE
from tournaments.events.series.recurrence import rule_in_words


@admin.register(Series)
class SeriesAdmin(RoleAdmin):
    view_roles = change_roles = (Role.ORGANISER,)
    list_display = ["name", "rule"]
    ordering = ["ended", "name"]
    change_list_template = "desk/calendar/series_list.html"

    @admin.display(description=_("how often"))
    def rule(self, series: Series) -> str:
        return str(_("This series has ended.")) if series.ended else rule_in_words(series)

    def get_urls(self) -> list[URLPattern]:
        """Of Django's own pages only the list is kept, so nothing is written but by a use case."""
        return [
            self.role_path("", self.changelist_view, "changelist"),
            self.role_path("add/", pages.settings_page, "add"),
            self.role_path("add/like/<int:like_id>/", pages.settings_page, "like"),
            self.role_path("<int:object_id>/", pages.nights_page, "change"),
            self.role_path("<int:pk>/settings/", pages.settings_page, "settings"),
            self.role_path("<int:pk>/end/", pages.end_page, "end"),
            self.role_path("<int:pk>/<slug:day>/skip/", pages.skip_page, "skip"),
            self.role_path("<int:pk>/<slug:day>/restore/", pages.restore_now, "restore"),
            self.role_path("<int:pk>/<slug:day>/move/", pages.move_page, "move"),
        ]


class TournamentList(ChangeList):
    def url_for_result(self, result: Model) -> str:
        assert isinstance(result, Tournament)
        return control_room.night_url(result)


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
        tournaments = control_room.managed().annotate(field_size=FIELD_SIZE, ahead=ahead)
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
            self.role_path("add/", scheduling.settings_page, "add"),
            self.role_path("<int:pk>/", control_room.night_page, "night", *DIRECTORS),
            self.role_path("<int:pk>/change/", scheduling.settings_page, "change"),
            self.role_path("<int:pk>/season/", views.move_page, "season"),
            self.role_path("<int:pk>/enter/", scheduling.enter_page, "enter"),
            self.role_path("<int:pk>/start/", control_room.start_page, "start", first=plan_seating),
            self.role_path("<int:pk>/pause/", control_room.pause_now, "pause", *DIRECTORS),
            self.role_path("<int:pk>/resume/", control_room.resume_now, "resume", *DIRECTORS),
            self.role_path("<int:pk>/withdraw/<int:entry_id>/", control_room.withdraw_page, "withdraw"),
            self.role_path("<int:pk>/cancel/", control_room.cancel_page, "cancel"),
        ]
