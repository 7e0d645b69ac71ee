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
from tournaments.desk.views import clocks, control_room, entries, scheduling, seasons, seating
from tournaments.desk.views import series as pages
from tournaments.desk.views.check_in import check_in_page
from tournaments.desk.views.real_cards import confirm_round_page, scorers_page
from tournaments.desk.views.series import copy_page
from tournaments.events.advancing import precompute_seating
from tournaments.events.locking import lock_tournament
from tournaments.events.models import Series, Tournament
from tournaments.events.models.tournament import HELD_AT
from tournaments.events.querysets import FIELD_SIZE
from tournaments.events.series.recurrence import describe_recurrence

DIRECTORS = (Role.ORGANISER, Role.REFEREE)


@admin.register(Series)
class SeriesAdmin(RoleAdmin):
    view_roles = change_roles = (Role.ORGANISER,)
    list_display = ["name", "rule"]
    ordering = ["ended", "name"]
    change_list_template = "desk/series/list.html"

    @admin.display(description=_("how often"))
    def rule(self, series: Series) -> str:
        return str(_("This series has ended.")) if series.ended else describe_recurrence(series)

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
            self.role_path("<int:pk>/<slug:day>/restore/", pages.restore_skipped_night, "restore"),
            self.role_path("<int:pk>/<slug:day>/move/", pages.move_page, "move"),
        ]


class TournamentList(ChangeList):
    def url_for_result(self, result: Model) -> str:
        assert isinstance(result, Tournament)
        return control_room.tournament_url(result)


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
        tournaments = control_room.managed_tournaments().annotate(field_size=FIELD_SIZE, ahead=ahead)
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
        pause, resume = (partial(control_room.set_table_paused, paused=paused) for paused in (True, False))
        plan_seating = partial(precompute_seating, due_only=False)
        return [
            self.role_path("", self.changelist_view, "changelist", *DIRECTORS),
            self.role_path("add/", scheduling.settings_page, "add"),
            self.role_path("<int:pk>/", control_room.control_room_page, "night", *DIRECTORS),
            self.role_path("<int:pk>/change/", scheduling.settings_page, "change"),
            self.role_path("<int:pk>/season/", seasons.move_page, "season"),
            self.role_path("<int:pk>/enter/", scheduling.enter_page, "enter"),
            self.role_path("<int:pk>/start/", control_room.start_page, "start", first=plan_seating),
            self.role_path("<int:pk>/pause/", control_room.pause_tournament, "pause", *DIRECTORS),
            self.role_path("<int:pk>/resume/", control_room.resume_tournament, "resume", *DIRECTORS),
            self.role_path("<int:pk>/withdraw/<int:entry_id>/", control_room.withdraw_page, "withdraw"),
            self.role_path("<int:pk>/cancel/", control_room.cancel_page, "cancel"),
            self.role_path("<int:pk>/pause/<int:table_id>/", pause, "pause_table", *DIRECTORS),
            self.role_path("<int:pk>/resume/<int:table_id>/", resume, "resume_table", *DIRECTORS),
            self.role_path("<int:pk>/present/<int:entry_id>/", control_room.mark_present, "present"),
            self.role_path("<int:pk>/announce/", control_room.post_announcement, "announce"),
            self.role_path("<int:pk>/take-down/", control_room.remove_announcement, "take_down"),
            self.role_path("<int:pk>/add-time/", clocks.add_time_page, "add_time"),
            self.role_path("<int:pk>/end-round/<int:number>/", clocks.end_round_page, "end_round"),
            self.role_path("<int:pk>/round-times/", clocks.round_times_page, "round_times"),
            self.role_path("<int:pk>/move/<int:entry_id>/", entries.move_page, "move_player"),
            self.role_path("<int:pk>/rebuy/<int:entry_id>/", entries.rebuy_page, "rebuy"),
            self.role_path("<int:pk>/plan/", seating.plan_page, "plan"),
            self.role_path("<int:pk>/plan/fix/", seating.fix_seating, "fix_plan"),
            self.role_path("<int:pk>/plan/apart/", seating.set_pair_apart, "keep_apart"),
            self.role_path("<int:pk>/plan/<int:number>/swap/", seating.swap_players, "swap"),
            self.role_path("<int:pk>/check-in/", check_in_page, "check_in"),
            self.role_path("<int:pk>/scorers/", scorers_page, "scorers"),
            self.role_path("<int:pk>/confirm-round/", confirm_round_page, "confirm_round"),
            self.role_path("<int:pk>/copy/", copy_page, "copy"),
        ]
