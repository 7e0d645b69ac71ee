"""The lists of tournaments and of series, and the addresses of the pages that run them."""

from datetime import datetime
from functools import partial, wraps
from typing import Any

from django.contrib import admin
from django.contrib.admin.views.main import ChangeList
from django.db.models import Case, F, Model, QuerySet, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.template.loader import render_to_string
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _

from league.players.admin_base import RoleAdmin, View
from league.players.roles import Role
from tournaments.desk.views import (
    chairs,
    clocks,
    control_room,
    entries,
    guests,
    scheduling,
    seasons,
    seating,
    structure,
    undoing,
)
from tournaments.desk.views import series as pages
from tournaments.desk.views.check_in import check_in_page
from tournaments.desk.views.deal import deal_page
from tournaments.desk.views.real_cards import confirm_round_page, scorers_page
from tournaments.desk.views.series import copy_page
from tournaments.desk.views.take_back_start import let_start_stand, take_back_page
from tournaments.desk.views.teams import teams_page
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
        tournaments = Tournament.objects.listed().annotate(field_size=FIELD_SIZE, ahead=ahead)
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

    def tournament_path(self, route: str, view: View, name: str, *roles: Role, **options: Any) -> URLPattern:
        """A page of one tournament. Its view is given the tournament in place of the id."""

        @wraps(view)
        def page(request: HttpRequest, pk: int, **ids: int) -> HttpResponse:
            return view(request, get_object_or_404(Tournament.objects.listed(), pk=pk), **ids)

        return self.role_path(f"<int:pk>/{route}", page, name, *roles, **options)

    def get_urls(self) -> list[URLPattern]:
        """Of Django's own pages only the list is kept, so nothing is written but by a use case."""
        pause, resume = (partial(control_room.set_paused, paused=paused) for paused in (True, False))
        return [
            self.role_path("", self.changelist_view, "changelist", *DIRECTORS),
            self.role_path("add/", scheduling.settings_page, "add"),
            self.tournament_path("", control_room.control_room_page, "night", *DIRECTORS),
            self.tournament_path("change/", scheduling.settings_page, "change"),
            self.tournament_path("season/", seasons.move_page, "season"),
            self.tournament_path("enter/", scheduling.enter_page, "enter"),
            self.tournament_path("start/", control_room.start_page, "start", first=precompute_seating),
            self.tournament_path("take-back-start/", take_back_page, "take_back_start"),
            self.tournament_path("let-start-stand/", let_start_stand, "let_start_stand"),
            self.tournament_path("pause/", pause, "pause", *DIRECTORS),
            self.tournament_path("resume/", resume, "resume", *DIRECTORS),
            self.tournament_path("withdraw/<int:entry_id>/", control_room.withdraw_page, "withdraw"),
            self.tournament_path("cancel/", control_room.cancel_page, "cancel"),
            self.tournament_path("pause/<int:table_id>/", pause, "pause_table", *DIRECTORS),
            self.tournament_path("resume/<int:table_id>/", resume, "resume_table", *DIRECTORS),
            self.tournament_path("present/<int:entry_id>/", control_room.mark_present, "present"),
            self.tournament_path("announce/", control_room.post_announcement, "announce"),
            self.tournament_path("take-down/", control_room.remove_announcement, "take_down"),
            self.tournament_path("add-time/", clocks.add_time_page, "add_time"),
            self.tournament_path("end-round/<int:number>/", clocks.end_round_page, "end_round"),
            self.tournament_path("structure/", structure.structure_page, "structure"),
            self.tournament_path(
                "structure/<int:saved_id>/delete/", structure.delete_structure_page, "delete_structure"
            ),
            self.tournament_path(
                "level/<int:level>/", partial(structure.level_page, on_break=False), "level"
            ),
            self.tournament_path("break/<int:level>/", partial(structure.level_page, on_break=True), "break"),
            self.tournament_path("round-times/", clocks.round_times_page, "round_times"),
            self.tournament_path("move/<int:entry_id>/", entries.move_page, "move_player"),
            self.tournament_path("swap-chairs/<int:entry_id>/", chairs.swap_page, "swap_chairs"),
            self.tournament_path("seat/<int:entry_id>/", chairs.seat_latecomer_page, "seat_latecomer"),
            self.tournament_path("strike-out/<int:entry_id>/", chairs.strike_out_page, "strike_out"),
            self.tournament_path("rebuy/<int:entry_id>/", entries.rebuy_page, "rebuy"),
            self.tournament_path("add-on/<int:entry_id>/", entries.add_on_page, "add_on"),
            self.tournament_path("deal/", deal_page, "deal"),
            self.tournament_path("acts/", undoing.acts_page, "acts"),
            self.tournament_path("acts/<int:act_id>/undo/", undoing.undo_page, "undo"),
            self.tournament_path("plan/", seating.plan_page, "plan"),
            self.tournament_path("plan/fix/", seating.fix_seating, "fix_plan"),
            self.tournament_path("plan/apart/", seating.set_pair_apart, "keep_apart"),
            self.tournament_path("plan/<int:number>/swap/", seating.swap_players, "swap"),
            self.tournament_path("teams/", teams_page, "teams"),
            self.tournament_path("check-in/", check_in_page, "check_in"),
            self.tournament_path("guests/", guests.guests_page, "guests"),
            self.tournament_path("guests/cards/", guests.cards_page, "guest_cards"),
            self.tournament_path("guests/link/", guests.make_link, "open_sign_up"),
            self.tournament_path("guests/link/revoke/", guests.revoke_link_page, "revoke_sign_up"),
            self.tournament_path("import/", guests.upload_page, "import"),
            self.tournament_path("import/<slug:key>/", guests.check_page, "import_preview"),
            self.tournament_path("scorers/", scorers_page, "scorers"),
            self.tournament_path("confirm-round/", confirm_round_page, "confirm_round"),
            self.tournament_path("copy/", copy_page, "copy"),
        ]
